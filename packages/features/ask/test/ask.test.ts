import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tokensOf } from "@dowse/core";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse, invoke, open, operations, replyText, Workspace } from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";

const steps = (name, count) =>
  Array.from({ length: count }, (_, n) => `  ${name}[${n}] = step(${n});`).join("\n");
const FILES = {
  "src/cache.ts": `import { tick } from "./clock";

/** A cached response expires once it is older than its limit. */
export function isExpired(response, limit) {
  return tick() - response.storedAt > limit;
}
`,
  "src/clock.ts": "export function tick() {\n  return Date.now();\n}\n",
  "src/serve.ts":
    'import * as c from "./cache";\nexport function serve(hit) {\n  return c.isExpired(hit, 5);\n}\n',
  "src/index.ts": 'export { lookupPrice } from "./shop";\n',
  "src/shop.ts": `export function lookupPrice(sku) {\n  return PRICES[sku];\n}\nexport class Basket {\n  total = 0;\n}\n`,
  "src/boot.ts": `export function boot(config) {\n${steps("a", 200)}\n  rotateSigningKeys();\n${steps("b", 200)}\n}\n`,
  "src/mail.py":
    'def send_invoice(user):\n    """Deliver it by post."""\n    return smtp.push(user.address)\n',
  "test/cache.test.ts":
    "// A cached response expires.\nexport function expiresCachedResponse() {\n  return 1;\n}\n",
  "README.md":
    "# Shop\n\nHello.\n\n## Licence terms\n\nAnyone may redistribute it.\n\n## Other\n\nNothing.\n",
  "node_modules/walrus/index.js": "export function walrusTusk() {}\n",
  "pnpm-lock.yaml": "walrusTusk: 1\n",
  "src/bundle.js": `${"walrusTusk();".repeat(500)}\n`,
  "prod.env": "ZEBRA_PASSWORD=hunter2\n",
  "config/credentials.json": '{ "zebraPassword": "hunter2" }\n',
};
const root = makeTree(FILES);
symlinkSync(join(root, "prod.env"), join(root, "src/notes.txt"));
const dowse = createDowse({ root });
afterAll(() => dowse.close());
const pathsOf = ({ passages }) => passages.map(({ path }) => path);
const QUESTION = "when does a cached response expire?";

describe("ask", () => {
  test("puts the implementation first, verbatim, and follows it to code with no keyword", async () => {
    const answer = await dowse.ask({ question: QUESTION });
    expect(answer.passages[0]).toMatchObject({
      line: 1,
      scope: "src/cache.ts#isExpired",
      text: FILES["src/cache.ts"].trimEnd(),
    });
    expect(answer.passages).toContainEqual(
      expect.objectContaining({ path: "src/clock.ts", lead: "used by isExpired" }),
    );
    expect(pathsOf(answer)).toContain("src/serve.ts");
    expect(answer.evidence).toBeGreaterThan(0.7);
  });

  test("puts tests first when asked for them", async () => {
    expect(pathsOf(await dowse.ask({ question: "which tests cover an expired response?" }))[0]).toBe(
      "test/cache.test.ts",
    );
  });

  test.each(["lookup_price", "LOOKUP_PRICE", "lookupprice", "looking up prices", "lookupPirce"])(
    "%s finds the definition",
    async (question) => {
      expect(pathsOf(await dowse.ask({ question }))[0]).toBe("src/shop.ts");
    },
  );

  test.each([
    ["how is an invoice delivered?", "send_invoice", "print_invoice"],
    ["how do I add a bespoke rule?", "add_rule", "drop_rule"],
    ["store creation", "create_store", "clear_store"],
    ["where is the ETag made?", "make_etag", "make_tag"],
    ["where is HTTPS forced?", "force_https", "force_http"],
  ])("%s prefers %s to %s", async (question, right, wrong) => {
    const define = (name) => `def ${name}(x):\n    return ${name}(x.next)\n`;
    const small = createDowse({
      root: makeTree({ "a.py": define(wrong), "b.py": define(right), "c.py": `${right}(1)\n` }),
    });
    const { passages } = await small.ask({ question }).finally(() => small.close());
    expect(passages[0].scope).toBe(`b.py#${right}`);
  });

  test("a lower limit gives the start of the usual answer", async () => {
    const define = (name) => `def ${name}(x):\n    return x\n${"\n".repeat(60)}`;
    const files = {
      "a.py": ["retry_delay", "retry_delay_of", "retry_delay_max"].map(define).join(""),
      "b.py": define("next_retry_delay_for_host"),
    };
    const small = createDowse({ root: makeTree(files) });
    const usual = pathsOf(await small.ask({ question: "retry delay" }));
    const two = pathsOf(await small.ask({ question: "retry delay", limit: 2 }));
    await small.close();
    expect(usual).toEqual(["a.py", "b.py", "a.py", "a.py"]);
    expect(two).toEqual(["a.py", "b.py"]);
  });

  test("shows a method's body rather than its long comment, or a constructor named after the class", async () => {
    const comment = `  /**\n${"   * The capacity of the list grows when it is asked to grow.\n".repeat(60)}   */\n`;
    const method = "  void grow() {\n    size *= 2;\n  }";
    const source = `class WordList {\n  WordList(int capacity) {\n    size = capacity;\n  }\n${comment}${method}\n}\n`;
    const small = createDowse({ root: makeTree({ "WordList.java": source }) });
    const { passages } = await small.ask({ question: "how does a WordList grow its capacity?", budget: 600 });
    await small.close();
    expect(passages.find(({ scope }) => scope.includes("#WordList."))).toMatchObject({ text: method });
  });

  test("cuts a very long line around its match", async () => {
    const line = `limits = ${"1, ".repeat(300)}narwhal_quota`;
    const small = createDowse({ root: makeTree({ "a.cfg": line }) });
    const { passages } = await small.ask({ question: "narwhal quota" }).finally(() => small.close());
    expect(passages[0].text).toMatch(/^….*narwhal_quota$/);
  });

  test("cuts a long function around its matches and keeps its signature", async () => {
    const [passage] = (await dowse.ask({ question: "where are signing keys rotated", budget: 1000 }))
      .passages;
    expect(passage).toMatchObject({
      signature: { line: 1, text: "export function boot(config) {" },
      scopeLines: [1, 403],
    });
    expect(passage.text).toContain("rotateSigningKeys");
    expect(passage.text).toBe(
      FILES["src/boot.ts"]
        .split("\n")
        .slice(passage.line - 1, passage.endLine)
        .join("\n"),
    );
  });

  test("cuts a long function at its rare word, and not where the project's common ones crowd", async () => {
    const common = "  log(proxy, upstream);\n".repeat(3);
    const others = Array.from({ length: 30 }, (_, n) => [
      `src/m${n}.ts`,
      `export function m${n}() {\n${common}}\n`,
    ]);
    const long = `export function serve() {\n${common}${steps("a", 200)}\n  retry();\n${steps("b", 200)}\n}\n`;
    const { json } = open({ ...Object.fromEntries(others), "src/serve.ts": long });
    const [passage] = (await json("ask", { question: "proxy upstream retry", budget: 1000 })).passages;
    expect(passage.line).toBeLessThan(200);
    expect(passage.endLine).toBeGreaterThan(210);
    expect(passage.text).toContain("retry()");
  });

  test("covers and marks each sub-question, or says that it could not", async () => {
    const answer = await dowse.ask({
      question: QUESTION,
      subQuestions: ["how is an invoice sent", "quantum gravity", "licence terms"],
      limit: 3,
    });
    const marks = Object.fromEntries(answer.passages.map(({ path, subQuestions }) => [path, subQuestions]));
    expect(marks).toEqual({ "src/cache.ts": undefined, "src/mail.py": [1], "README.md": [3] });
    expect(answer.unanswered).toEqual([2]);
    const { warnings } = await dowse.ask({ question: "quantum gravity", subQuestions: ["licence terms"] });
    expect(warnings).toEqual([expect.stringContaining("Nothing was found for the question itself")]);
  });

  test("widens a lookFirst that matches too little, and says so", async () => {
    const answer = await dowse.ask({ question: QUESTION, lookFirst: ["src/shop.ts", "gone"] });
    expect(pathsOf(answer)[0]).toBe("src/cache.ts");
    expect(answer.warnings.join()).toMatch(/gone does not exist.*widened/);
  });

  test("finds nothing rather than filler, and names what is close to a keyword", async () => {
    expect(
      await dowse.ask({ question: "how does the volcano simulator render a lava response?" }),
    ).toMatchObject({ passages: [], evidence: 0, complete: true });
    const long =
      "how does the volcano simulator blend magma, ash and pumice when a crater wall sends a response?";
    expect((await dowse.ask({ question: long })).passages).toEqual([]);
    const answer = await dowse.ask({ question: QUESTION, keywords: ["isExpiredYet,limit"] });
    expect(answer).toMatchObject({
      unmatchedKeywords: ["isExpiredYet"],
      nearestNames: { isExpiredYet: ["isExpired"] },
    });
    await expect(dowse.ask({ question: "what is it?" })).rejects.toMatchObject({ code: "bad_input" });
  });

  test("leaves out dependencies, lockfiles and minified files unless path names them", async () => {
    expect(pathsOf(await dowse.ask({ question: "walrusTusk" }))).toEqual([]);
    for (const path of ["node_modules/walrus", "pnpm-lock.yaml", "src/bundle.js"])
      expect(pathsOf(await dowse.ask({ question: "walrusTusk", path }))).toHaveLength(1);
  });

  test("never shows a secret file, by name or through a link", async () => {
    expect(JSON.stringify(await dowse.ask({ question: "zebra password credentials" }))).not.toMatch(
      /hunter2|prod\.env|credentials\.json/,
    );
    expect((await dowse.ask({ question: "zebra" })).warnings).toContain(
      "Left out 2 files that may hold secrets.",
    );
    for (const path of ["prod.env", "src/notes.txt", "config/credentials.json"]) {
      await expect(dowse.ask({ question: "zebra", path })).rejects.toMatchObject({ code: "secret_file" });
      await expect(dowse.ask({ question: "zebra", lookFirst: [path] })).rejects.toMatchObject({
        code: "secret_file",
      });
    }
  });

  test("keeps the whole reply within any budget", async () => {
    const workspace = new Workspace({ roots: [root] });
    for (const budget of [200, 333, 700, 2000, 16_000]) {
      for (const outputFormat of ["text", "json"]) {
        const answer = await invoke(workspace, operations.ask, {
          question: "boot step, cached response",
          budget,
          outputFormat,
        });
        expect(answer.output.passages.length).toBeGreaterThan(0);
        expect(tokensOf(replyText(answer))).toBeLessThanOrEqual(budget);
      }
    }
    await workspace.close();
  });

  test("answers alike with the index off, warm or stored, and sees an edit", async () => {
    const words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf"];
    const files = Array.from({ length: 450 }, (_, n) => [
      `d${n % 9}/f${n}.cfg`,
      `${words[n % 7]} ${words[n % 5]} item${n}\n${"filler text here\n".repeat(700)}`,
    ]);
    const big = makeTree(Object.fromEntries(files));
    const ask = async (options, question) => {
      const workspace = new Workspace({ roots: [big], ...options });
      if (options.longLived) await invoke(workspace, operations.reindex, {});
      const { output } = await invoke(workspace, operations.ask, { question });
      await workspace.close();
      return output;
    };
    const off = await ask({ env: { ...process.env, DOWSE_INDEX: "off" } }, "bravo delta filler");
    expect(off.caps.join()).toMatch(/likeliest \d+ of 450/);
    expect(await ask({ longLived: true }, "bravo delta filler")).toEqual(off);
    expect(await ask({}, "bravo delta filler")).toEqual(off);
    writeFiles(big, { "d3/f3.cfg": "narwhal\n", "d4/f4.cfg": "jwt\n" });
    expect(pathsOf(await ask({}, "narwhal"))).toEqual(["d3/f3.cfg"]);
    // Too short for the text filter, and in a file that holds none of the other words.
    const short = await ask({}, "jwt filler xqz");
    expect(short.unmatchedKeywords).toEqual(["xqz"]);
  });
});

describe("ranked search", () => {
  const places = async (query) =>
    (await dowse.search({ query, type: "ranked" })).matches.map(({ path }) => path);

  test.each([
    ["lookup price", ["src/shop.ts", "src/index.ts"]],
    ["price kind:function", ["src/shop.ts"]],
    ["price invoice", []],
    ["(sku OR invoice) -smtp", ["src/shop.ts"]],
    ['"older than its"', ["src/cache.ts"]],
    ['"than older"', []],
    ["category:type", ["src/shop.ts"]],
    ["name:send* lang:python", ["src/mail.py"]],
    ["expired intent:test", ["test/cache.test.ts"]],
    ["tick path:clock", ["src/clock.ts"]],
    ["tick source:symbol", ["src/clock.ts"]],
    ["deliver source:docs", ["src/mail.py"]],
    ["deliver source:code", []],
    ["walrus intent:vendor", ["node_modules/walrus/index.js"]],
  ])("%s", async (query, expected) => {
    expect(await places(query)).toEqual(expected);
  });

  test.each([
    ["a (b c", 3],
    ["a b)", 4],
    ['a "b', 3],
    ["a OR", 5],
    ["a knd:x", 3],
    ["a category:fish", 12],
    ["a kind:", 8],
  ])("%s is an error at column %i", async (query, column) => {
    const message = expect.stringContaining(`column ${column}:\n${query}\n${" ".repeat(column - 1)}^`);
    await expect(places(query)).rejects.toMatchObject({ code: "bad_pattern", message });
  });
});
