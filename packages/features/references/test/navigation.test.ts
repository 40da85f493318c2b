import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";

const root = makeTree();
const dowse = createDowse({ root, env: { ...process.env, DOWSE_INDEX: "off" } });
afterAll(() => dowse.close());

function project(files) {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
  writeFiles(root, files);
}

async function definition(locator) {
  const [{ id, path, target }] = (await dowse.read({ locators: [locator] })).items;
  return [target, id ?? path].filter(Boolean).join(" ");
}

describe("go to definition", () => {
  test("follows imports, aliases and types, past namesakes", async () => {
    project({
      "a.py": "from b import parse as load\nimport c\ndef go(x):\n    return load(1) + c.parse(x)\n",
      "b.py": "def parse(x):\n    return x + 41\n",
      "c.py": "def parse(x):\n    return 0\n",
      "cart.ts": "export class Cart {\n  add() {}\n}\nexport class Bag {\n  add() {}\n}\n",
      "use.ts":
        'import { Bag, Cart } from "./cart";\nnew Bag().add();\nnew Cart().add(); new Bag().add();\nexport const f = (x) => x.add();\n',
      "main.c": '#include "sum.h"\nint main(void) { return sum(1); }\n',
      "sum.h": "int sum(int a);\n",
      "sum.c": "int sum(int a) { return a; }\n",
    });
    expect((await dowse.read({ locators: ["a.py:4#load"] })).items[0].text).toContain("x + 41");
    expect(await definition("a.py:1#load")).toBe("b.py#parse");
    expect(await definition("a.py:4#c.parse")).toBe("c.py#parse");
    expect(await definition("a.py:2#c")).toBe("c.py");
    expect(await definition("a.py:3#go")).toBe("a.py#go");
    expect(await definition("use.ts:2#add")).toBe("cart.ts#Bag.add");
    expect(await definition("use.ts:3:12#add")).toBe("cart.ts#Cart.add");
    expect(await definition("main.c:2#sum")).toBe("sum.c#sum");

    await expect(definition("use.ts:3#add")).rejects.toMatchObject({
      code: "ambiguous",
      hint: "Give its column: use.ts:3:12#add, use.ts:3:29#add.",
    });
    await expect(definition("use.ts:4#add")).rejects.toThrow(/not known.*\n.*Cart.add\n.*Bag.add/);
    await expect(definition("a.py:4#x")).rejects.toThrow("a local variable");
    await expect(definition("use.ts:1#add")).rejects.toMatchObject({
      hint: "The nearest is use.ts:2:11#add.",
    });

    expect((await dowse.findReferences({ symbol: "use.ts:2#add" })).definitions[0].id).toBe(
      "cart.ts#Bag.add",
    );
    expect((await dowse.findSymbols({ name: "a.py:4#load" })).symbols.map(({ id }) => id)).toEqual([
      "b.py#parse",
    ]);
    const renamed = await dowse.replace({ query: "a.py:4#parse", replacement: "scan", type: "symbol" });
    expect(renamed.files.map(({ path }) => path).sort()).toEqual(["a.py", "c.py"]);
  });

  test("goes on into an installed dependency, and says where a missing name comes from", async () => {
    project({
      "package.json": '{ "dependencies": { "jar": "1", "absent": "1" } }',
      ".gitignore": "node_modules\n",
      "node_modules/jar/package.json": '{ "name": "jar", "version": "1.2.3", "main": "index.js" }',
      "node_modules/jar/index.js": 'export * from "./lib/jar.js";\n',
      "node_modules/jar/lib/jar.js": "export class Jar {\n  open() {}\n}\nexport function seal() {}\n",
      "barrel.ts": 'export { seal } from "jar";\n',
      "a.ts": [
        'import { Jar } from "jar";',
        'import { seal } from "./barrel";',
        'import { gone } from "absent";',
        "class Shelf {",
        "  jar = new Jar();",
        "  use() { this.jar.open(); seal(); gone(); }",
        "}",
      ].join("\n"),
    });
    expect(await definition("a.ts:1#Jar")).toBe("npm:jar@1.2.3 lib/jar.js#Jar");
    expect(await definition("a.ts:6#open")).toBe("npm:jar@1.2.3 lib/jar.js#Jar.open");
    expect(await definition("a.ts:6#seal")).toBe("npm:jar@1.2.3 lib/jar.js#seal");
    await expect(definition("a.ts:6#gone")).rejects.toThrow("gone at a.ts:6 comes from absent");
    await expect(definition("Jar")).rejects.toMatchObject({
      hint: expect.stringContaining("Jar comes from jar: read a.ts:1#Jar."),
    });
    expect((await dowse.findSymbols({ name: "Jar", exactMatch: true })).warnings).toContain(
      "Jar comes from jar: read a.ts:1#Jar.",
    );
    expect((await dowse.findReferences({ symbol: "a.ts:6#seal", relation: "callers" })).total).toBe(1);
    await expect(
      dowse.replace({ query: "a.ts:6#seal", replacement: "shut", type: "symbol" }),
    ).rejects.toThrow("it is lib/jar.js#seal in npm:jar@1.2.3");
  });
});
