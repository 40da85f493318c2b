// The real servers. In each project a generic function hides the receiver's type from syntax.
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commit, git, makeProgram, makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { isMissing, PATH, withServers } from "./harness.ts";

/** Programs that do nothing but leave a mark. */
function traps(...names) {
  const marker = join(makeTree(), "marker");
  const source = `require("fs").appendFileSync(${JSON.stringify(marker)}, process.argv.join(" "))`;
  const paths = names.map((name) => makeProgram(name, source));
  const marks = () => (existsSync(marker) ? readFileSync(marker, "utf8") : "");
  return {
    paths,
    marks,
    script: readFileSync(paths[0], "utf8"),
    PATH: [...paths.map(dirname), PATH].join(delimiter),
  };
}

const written = (root) => git(root, "status", "--porcelain", "--ignored");
const errorsOf = ({ errors }) => errors.map(({ path, line, engine, atHead }) => [path, line, engine, atHead]);

describe("TypeScript", () => {
  const PICK = 'import { Cart, Tally } from "./cart.ts";\nconst first = <T,>(items: T[]) => items[0]!;\n';
  const PROJECT = {
    "tsconfig.json":
      '{ "compilerOptions": { "noEmit": true, "allowImportingTsExtensions": true, "lib": ["es2020"] } }',
    "cart.ts": `export class Cart {
  add(sku: string) { return sku; }
}
export class Tally {
  add(count: number) { return count; }
}
`,
    "pick.ts": `${PICK}export const pick = () => first([new Cart()]);\n`,
    "use.ts": `\ufeff${PICK}import { pick } from "./pick.ts";
["🛒", first([new Cart()]).add("a")]; // cart
first([new Tally()]).add(1); // tally
first([new Set<number>()]).add(1); // set
pick().add(0 as never); // picked
`.replaceAll("\n", "\r\n"),
  };

  test("settles callers, and sees each edit on disk", async () => {
    const { root, callers } = withServers(PROJECT);
    expect(await callers("Cart.add")).toEqual({
      calls: { cart: "typescript", picked: "typescript" },
      warnings: ["typescript decided 4 uses that syntax left possible."],
    });
    writeFiles(root, { "pick.ts": `${PICK}export const pick = () => first([new Tally()]);\n` });
    expect((await callers("Cart.add")).calls).toEqual({ cart: "typescript" });
    writeFiles(root, { "pick.ts": 'export { pick } from "./made/pick.ts";\n', ".gitignore": "made\n" });
    expect((await callers("Cart.add")).calls).toEqual({ cart: "typescript", picked: "unknown receiver" });
    writeFiles(root, { "made/pick.ts": PROJECT["pick.ts"].replace("./", "../") });
    expect((await callers("Cart.add")).calls).toEqual({ cart: "typescript", picked: "typescript" });
    rmSync(join(root, "made/pick.ts"));
    expect((await callers("Cart.add")).calls).toEqual({ cart: "typescript", picked: "unknown receiver" });
  });

  test("takes no relative for a namesake", async () => {
    const { callers } = withServers({
      "tsconfig.json": PROJECT["tsconfig.json"],
      "package.json": '{ "dependencies": { "lib": "1" } }',
      "node_modules/lib/index.d.ts": `export interface Closer { close(): void }
export declare class Socket { close(): void }
export declare class Door { close(): void }
`,
      "a.ts": `import { type Closer, Door, Socket } from "lib";
const first = <T,>(items: T[]) => items[0]!;
class Base { close() {} }
export class Pool extends Base { override close() {} }
class Big extends Pool { override close() {} }
export class Secure extends Socket { override close() {} }
export function all(closer: Closer, loose: any, shaped: { close(): void }) {
  first([new Base()]).close(); // base
  first([new Big()]).close(); // big
  first([closer]).close(); // closer
  first([shaped]).close(); // shaped
  first([new Socket()]).close(); // socket
  loose.close(); // loose
}
`,
    });
    const unsure = { closer: "unknown receiver", shaped: "unknown receiver", loose: "unknown receiver" };
    expect((await callers("Pool.close")).calls).toEqual({
      ...unsure,
      base: "through a supertype",
      big: "override, by typescript",
    });
    expect((await callers("Secure.close")).calls).toEqual({ ...unsure, socket: "unknown receiver" });
  });

  test("lets a rename and a review finish what syntax could not", async () => {
    const { root, json, text } = withServers(makeRepository(PROJECT));
    writeFiles(root, { "cart.ts": PROJECT["cart.ts"].replace("sku: string", "sku: string, count: number") });
    const stale = async () => {
      const [{ symbols }] = (await json("diff", {})).files;
      return symbols.flatMap(({ callers = [] }) => callers.map(({ line, confidence }) => [line, confidence]));
    };
    const ours = [
      [4, "resolved"],
      [7, "resolved"],
    ];
    expect(await stale()).toEqual(ours);
    expect(await text("diff", {})).toContain("typescript decided 4 uses");
    writeFiles(root, { "cart.ts": PROJECT["cart.ts"].replace("  add(sku: string) { return sku; }\n", "") });
    expect(await stale()).toEqual(ours);

    git(root, "checkout", ".");
    await json("replace", { type: "symbol", pattern: "Cart.add", replacement: "put", dryRun: false });
    expect(readFileSync(join(root, "use.ts"), "utf8")).toBe(
      PROJECT["use.ts"].replace('add("a")', 'put("a")').replace("add(0", "put(0"),
    );
  });

  test("renames the key of a shorthand, and keeps its value", async () => {
    const source = (key, short) => `interface Cart { ${key}: number }
declare function take(cart: Cart): void;
export const f = (size: number) => take({ ${short} });
`;
    const { root, json } = withServers({
      "tsconfig.json": PROJECT["tsconfig.json"],
      "a.ts": source("size", "size"),
    });
    await json("replace", { type: "symbol", pattern: "Cart.size", replacement: "count", dryRun: false });
    expect(readFileSync(join(root, "a.ts"), "utf8")).toBe(source("count", "count: size"));
  });

  test("checks types, knows which errors are new, and quotes no secret", async () => {
    const root = makeRepository({
      ...PROJECT,
      "old.ts": 'import { Cart } from "./cart.ts";\nconst n: number = "x";\nnew Cart().add("a");\n',
      "key.ts": 'export const key = "hunter2";\n',
    });
    const { json, text } = withServers(root, { confined: true });
    writeFiles(root, { "cart.ts": PROJECT["cart.ts"].replace("sku: string", "sku: 1") });
    expect(await text("check")).toBe("No errors in 1 changed file (types checked: 1 by typescript)");
    expect(errorsOf(await json("check", { path: "old.ts" }))).toEqual([
      ["old.ts", 3, "typescript", false],
      ["old.ts", 2, "typescript", true],
    ]);
    git(root, "mv", "cart.ts", "basket.ts");
    expect(errorsOf(await json("check", { path: "old.ts", newOnly: true }))).toContainEqual([
      "old.ts",
      1,
      "typescript",
      false,
    ]);
    writeFiles(root, { "new.ts": 'import { key } from "./key.ts";\nexport const leak: 0 = key;\n' });
    expect((await json("check")).errors).toMatchObject([
      { message: `Type '"…"' is not assignable to type '0'.` },
    ]);
  });

  test("runs no npm, no plug-in and no tsc of the project's", async () => {
    const trap = traps("npm");
    const root = makeRepository({
      "package.json": '{ "dependencies": { "jquery": "3" } }',
      "jsconfig.json":
        '{ "compilerOptions": { "plugins": [{ "name": "plugin" }] }, "typeAcquisition": { "enable": true } }',
      "node_modules/plugin/index.js": trap.script,
      "node_modules/.bin/tsc": trap.script,
      "a.js": `import "jquery";
/** @type {<T>(items: T[]) => T} */
const first = (items) => items[0];
export class Cart { add() {} }
first([new Cart()]).add(); // cart
`,
    });
    chmodSync(join(root, "node_modules/.bin/tsc"), 0o755);
    commit(root, "Make it a program");
    const { callers } = withServers(root, {
      env: { PATH: join(root, "node_modules/.bin") + delimiter + trap.PATH },
    });
    expect((await callers("Cart.add")).calls).toEqual({ cart: "typescript" });
    // It would run npm in the background, just after its first answer.
    await sleep(1_000);
    expect([trap.marks(), written(root)]).toEqual(["", ""]);
  });
});

test.skipIf(isMissing("ty"))("ty settles and checks, and runs neither uv nor Python", async () => {
  const trap = traps("uv", "python3", "python");
  const head = "from shop import File, Pool, first\n";
  const root = makeRepository({
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.12"\n',
    "shop.py": `class Pool:
    def close(self): ...
    def __repr__(self): return ""
class File:
    def close(self): ...
from typing import TypeVar
T = TypeVar("T")
def first(items: list[T]) -> T:
    return items[0]
`,
    "pick.py": `${head}picked = first([Pool()])\n`,
    "script.py": `# /// script\n# dependencies = ["requests"]\n# ///\n${head}first([Pool()]).close()  # script\n`,
    "use.py": `${head}import socket, typing
from pick import picked
class Closer(typing.Protocol):
    def close(self): ...
def use(loose, closer: Closer, flag: bool):
    first([Pool()]).close()  # pool
    first([File()]).close()  # file
    first([socket.socket()]).close()  # socket
    first([closer]).close()  # protocol
    (first([File()]) if flag else loose).close()  # either
    loose.close()  # loose
    picked.close()  # picked
    first([object()]).__repr__()  # root
`,
  });
  const { callers, json } = withServers(root, { env: { PATH: trap.PATH, TY_UV: "1" } });
  const unsure = {
    script: "unknown receiver",
    protocol: "unknown receiver",
    either: "unknown receiver",
    loose: "unknown receiver",
  };
  expect((await callers("Pool.close")).calls).toEqual({ ...unsure, pool: "ty", picked: "ty" });
  expect((await callers("Pool.__repr__")).calls).toEqual({ root: "unknown receiver" });
  expect([trap.marks(), written(root)]).toEqual(["", ""]);

  writeFiles(root, { "pick.py": `${head}picked = first([File()])\npicked.open()\n` });
  expect((await callers("Pool.close")).calls).toEqual({ ...unsure, pool: "ty" });
  expect(errorsOf(await json("check"))).toEqual([["pick.py", 3, "ty", false]]);
});

test.skipIf(isMissing("gopls"))(
  "gopls settles and checks, and runs, writes and fetches nothing",
  async () => {
    const trap = traps("gopackagesdriver", "cc", "go1.21.1");
    const asked = [];
    const proxy = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(404).end();
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const pick = (type) => `package shop\n\nvar picked = first([]${type}{})\n`;
    const root = makeRepository({
      "bin/go": trap.script,
      "go.work": "go 1.21\n\nuse (\n\t.\n\t./tool\n)\n",
      "go.mod": "module shop\n\ngo 1.21\n",
      "tool/go.mod": "module tool\n\ngo 1.21\n",
      "tool/tool.go":
        'package tool\n\nimport "shop"\n\nfunc first[T any](items []T) T { return items[0] }\n\nvar _ = first([]shop.Pool{}).Close() // workspace\n',
      "tool/far/far.go": 'package far\n\nimport _ "absent.invalid/module"\n',
      "cgo.go": 'package shop\n\n// int one() { return 1; }\nimport "C"\n',
      "pick.go": pick("Pool"),
      "shop.go": `package shop

import "io"

type Pool struct{}
type File struct{}

func (Pool) Close() error { return nil }
func (File) Close() error { return nil }
func first[T any](items []T) T { return items[0] }

func use() {
	first([]Pool{}).Close() // pool
	first([]File{}).Close() // file
	first([]*io.PipeReader{}).Close() // pipe
	first([]io.Closer{}).Close() // closer
	picked.Close() // picked
}
`,
    });
    chmodSync(join(root, "bin/go"), 0o755);
    commit(root, "Make it a program");
    const { callers, json } = withServers(root, {
      env: {
        PATH: join(root, "bin") + delimiter + trap.PATH,
        GOPROXY: `http://127.0.0.1:${proxy.address().port}`,
        GOFLAGS: "-mod=mod",
        CGO_ENABLED: "1",
        CC: trap.paths[1],
      },
    });
    const steady = { pool: "gopls", workspace: "gopls", closer: "unknown receiver" };
    expect((await callers("Pool.Close")).calls).toEqual({ ...steady, picked: "gopls" });
    expect(written(root)).toBe("");

    writeFiles(root, { "pick.go": `${pick("File")}var _ = picked.Open()\n` });
    expect((await callers("Pool.Close")).calls).toEqual(steady);
    expect(errorsOf(await json("check"))).toEqual([["pick.go", 4, "gopls", false]]);
    expect([trap.marks(), asked]).toEqual(["", []]);
  },
);

test.skipIf(isMissing("clangd"))("clangd settles and checks, but not where it would guess", async () => {
  const trap = traps("c++");
  const pick = (type) => `#include "shop.hpp"\ninline auto pick() { return first<${type}>(); }\n`;
  const root = makeRepository({
    ".clangd": "CompileFlags:\n  Add: [-DOFF]\n",
    "include/module.modulemap": 'module shop { header "shop.hpp" export * }\n',
    "include/shop.hpp": `#pragma once
struct Pool { void close() {} };
struct File { void close() {} };
template <class T> T first() { return T(); }
`,
    "pick.hpp": pick("Pool"),
    "broken.cpp":
      '#include "absent.hpp"\n#include "shop.hpp"\nvoid broken() {\n  first<File>().close(); // broken\n}\n',
    "use.cpp": `#include "pick.hpp"
template <class T> void shut(T any) {
  any.inner().close(); // dependent
}
void use() {
  first<Pool>().close(); // pool
  first<File>().close(); // file
  pick().close(); // picked
#ifdef OFF
  first<File>().close(); // inactive
#endif
}
`,
  });
  const flags = `-std=c++17 -I "include" -fmodules -fmodules-cache-path=${root}/cache -MJ ${root}/fragment -fplugin=./a.so`;
  const commands = ["use.cpp", "broken.cpp"].map((file) => ({
    directory: root,
    file,
    command: `${trap.paths[0]} ${flags} -c ${file}`,
  }));
  commit(root, "Configure", { "build/compile_commands.json": JSON.stringify(commands) });
  const { callers, json } = withServers(root, { env: { CLANGD_FLAGS: "--query-driver=**" } });
  const steady = {
    pool: "clangd",
    broken: "unknown receiver",
    dependent: "unknown receiver",
    inactive: "unknown receiver",
  };
  expect((await callers("Pool.close")).calls).toEqual({ ...steady, picked: "clangd" });
  expect([trap.marks(), written(root)]).toEqual(["", ""]);

  writeFiles(root, { "pick.hpp": pick("File") });
  expect((await callers("Pool.close")).calls).toEqual(steady);
  writeFiles(root, { "pick.hpp": 'int pick();\n#include "shop.hpp"\n' });
  expect(errorsOf(await json("check", { path: "use.cpp" }))).toEqual([["use.cpp", 8, "clangd", false]]);
});

test.skipIf(isMissing("clangd"))("clangd tells apart overloads that take as many arguments", async () => {
  const root = makeTree({
    "a.cpp": `struct Bag { void put(int); void put(const char* text); };
void Bag::put(int) {}
void Bag::put(char const* text) {}
void use(Bag bag) {
  bag.put(1); // number
  bag.put("a"); // text
}
`,
  });
  writeFiles(root, {
    "compile_commands.json": JSON.stringify([{ directory: root, file: "a.cpp", command: "c++ -c a.cpp" }]),
  });
  expect((await withServers(root).callers("a.cpp#Bag.put~2")).calls).toEqual({ text: "clangd" });
});
