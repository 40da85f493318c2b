// Cut off at any point, or denied any file, a reading operation gives the full answer or says that it has not.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { DowseError } from "@dowse/base";
import { commit, git, makeRepository, writeFiles } from "@dowse/testkit";
import { operations, replyText } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { invoke } from "../src/invoke.ts";
import { Workspace } from "../src/workspace.ts";

// No permission stops root. Each test file has a process of its own.
if (process.getuid?.() === 0) {
  const nobody = 65534;
  execFileSync("chown", ["-R", String(nobody), process.env.DOWSE_TEST_SCRATCH]);
  process.setuid(nobody);
}

const FILES = {
  "src/price.ts": "export function price(item) {\n  return item.cost;\n}\n",
  "src/index.ts": 'export { price as quote } from "./price";\n',
  "src/cart.ts":
    'import { quote } from "./index";\nexport class Cart {\n  total(item) {\n    return quote(item);\n  }\n}\n',
  "src/till.ts": 'import { price } from "./price";\nexport function ring(item) {\n  return price(item);\n}\n',
  "test/till.test.ts": 'import { ring } from "../src/till";\nring({});\n',
  "tools/report.py": "def price_report(item):\n    return item.price\n",
  "README.md": "# Shop\n\nThe price of an item is its cost.\n",
};
const root = makeRepository(FILES);
commit(root, "Round the price", { "src/price.ts": FILES["src/price.ts"].replace("cost", "cost | 0") });
writeFiles(root, { "README.md": `${FILES["README.md"]}It is rounded.\n` });
git(root, "add", "README.md");
writeFiles(root, {
  "src/price.ts": "export function price(item, tax) {\n  return item.cost * tax;\n}\n",
  "tools/report.py": "def price_report(item:\n    return item.price\n",
});

const CALLS = [
  ["search", { query: "price", context: 1 }],
  ["search", { query: "$F(item)", type: "ast", language: "ts" }],
  ["search", { query: "price", type: "symbol" }],
  ["search", { query: "price item", type: "ranked" }],
  ["count", { query: "item", perFile: true }],
  ["listFiles", { recursive: true }],
  ["dumpTree", { code: "price(item)", language: "ts" }],
  ["findSymbols", { name: "price" }],
  ["outline", { path: "src" }],
  ["outline", { path: "src/cart.ts" }],
  ["read", { locators: ["Cart.total", "src/till.ts:3"] }],
  ["read", { locators: ["ring"] }],
  ["findReferences", { symbol: "price" }],
  ["findReferences", { symbol: "src/price.ts#price", relation: "callers", depth: 2 }],
  ["findReferences", { symbol: "Cart.total", relation: "callees" }],
  ["ask", { question: "what is the price of an item?" }],
  ["diff", {}],
  ["diff", { view: "patch" }],
  ["check", {}],
  ["history", { locator: "src/price.ts#price" }],
  ["history", { query: "cost" }],
  ["gitStatus", {}],
  ["gitDiffUnstaged", {}],
  ["gitDiffStaged", {}],
  ["gitDiff", { target: "HEAD~1" }],
  ["gitLog", {}],
  ["gitShow", { revision: "HEAD" }],
  ["gitBranch", { branch_type: "local" }],
  ["gitRemote", {}],
];

const workspace = new Workspace({ roots: [root] });
afterAll(() => workspace.close());
afterEach(() => vi.restoreAllMocks());

const call = (method, input, options = {}) => invoke(workspace, operations[method], input, options);
const contentOf = ({ warnings, notices, engine, ...content }) => content;
const rowsOf = (output) =>
  (output.matches ?? output.symbols ?? output.references ?? output.files).map(
    ({ path, line, column }) => `${path}:${line}:${column}`,
  );

/** Time runs out as the call looks at a signal for the `last` time. It looks on every turn of a loop, since the clock leaps. */
async function cutOff(method, input, last) {
  const stop = new AbortController();
  let [looks, now] = [0, performance.now()];
  const look = () => {
    if (looks++ === last) stop.abort(new DowseError("timeout", "The call ran out of time", "Try again."));
  };
  const { throwIfAborted, addEventListener } = AbortSignal.prototype;
  const spies = [
    vi.spyOn(performance, "now").mockImplementation(() => (now += 10)),
    vi.spyOn(AbortSignal.prototype, "throwIfAborted").mockImplementation(function () {
      look();
      throwIfAborted.call(this);
    }),
    vi.spyOn(AbortSignal.prototype, "addEventListener").mockImplementation(function (...listener) {
      addEventListener.apply(this, listener);
      queueMicrotask(look);
    }),
  ];
  const answer = await call(method, input, { signal: stop.signal }).catch((error) => error);
  for (const spy of spies) spy.mockRestore();
  return { answer, looks };
}

test("every reading operation is tried", () => {
  const reading = Object.keys(operations).filter((method) => operations[method].effect === "read");
  // These are about the index and the caches, and give no answer about the files.
  expect(reading.filter((method) => !CALLS.some(([tried]) => tried === method))).toEqual([
    "indexStatus",
    "reindex",
    "clean",
  ]);
});

describe.each(CALLS)("%s %j", (method, input) => {
  const some = (choices) =>
    fc
      .sample(fc.shuffledSubarray(choices, { minLength: choices.length }), { numRuns: 1 })[0]
      .slice(0, Number(process.env.DOWSE_TEST_RUNS ?? 3));

  test("cut off, it says so first, and its next page has the rest", async () => {
    const full = (await call(method, input)).output;
    const { looks } = await cutOff(method, input, -1);
    for (const last of some([...Array(looks).keys()])) {
      const { answer } = await cutOff(method, input, last);
      if (answer instanceof Error) expect(answer, `at ${last}`).toMatchObject({ code: "timeout" });
      else if (answer.output.complete)
        expect(contentOf(answer.output), `at ${last}`).toEqual(contentOf(full));
      else {
        expect(replyText(answer), `at ${last}`).toMatch(/^Incomplete: The call ran out of time/);
        const { searchId, nextOffset } = answer.output;
        if (searchId === undefined) continue;
        const next = (await call(method, { searchId, offset: nextOffset })).output;
        expect(next.complete).toBe(full.complete);
        expect([...rowsOf(answer.output), ...rowsOf(next)].sort(), `at ${last}`).toEqual(rowsOf(full).sort());
      }
    }
  });

  test.skipIf(process.platform === "win32")(
    "denied a file or folder, it says so or does not need it",
    async () => {
      const full = (await call(method, input)).output;
      for (const path of some([...Object.keys(FILES), "src", "tools"])) {
        chmodSync(join(root, path), 0);
        const answer = await call(method, input).catch((error) => error);
        chmodSync(join(root, path), path in FILES ? 0o644 : 0o755);
        if (answer instanceof Error)
          expect(`${answer.message} ${answer.hint}`, path).toMatch(/permission denied/i);
        else if (answer.output.complete) expect(contentOf(answer.output), path).toEqual(contentOf(full));
      }
    },
  );
});
