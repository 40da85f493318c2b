import {
  appendFileSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { makeRepository, makeTree, savedForms, writeFiles } from "@dowse/testkit";
import { open, places } from "@dowse/testkit/dowse";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

/** The same folder through a complete live index, and through a plain walk that prefilters nothing. */
async function pairIn(mode, root) {
  // The marker file goes there.
  mkdirSync(`${root}/.git`, { recursive: true });
  const live = open(root, { longLived: true, env: { DOWSE_WATCH: mode } });
  expect((await live.json("reindex")).roots[0].watchMode).toBe(mode);
  const slow = open(root, { env: { DOWSE_INDEX: "off", DOWSE_ENGINES: "builtin" } });
  const indexed = async (method, input) => {
    const { output, plan } = await live.answer(method, input, { explain: true, all: true });
    return { output, usedIndex: plan.some((step) => step.startsWith("the index kept")) };
  };
  return { live, slow, indexed };
}

const WORDS = ["kiwi", "Kiwi_fruit", "\u212aiwi", "pear tree", "café", "CAFÉ au lait", "plum(1)", "x"];
const text = fc
  .array(
    fc.array(fc.constantFrom(...WORDS), { maxLength: 3 }).map((words) => words.join(" ")),
    { maxLength: 4 },
  )
  .map((lines) => `${lines.join("\n")}\n`);
const content = fc
  .tuple(text, fc.constantFrom("utf8", "utf8", "crlf", "bom", "utf16le", "cr"))
  .map(([written, form]) => savedForms(written)[form]);
const atom = fc.constantFrom(
  "kiwi",
  "Kiwi",
  "_fruit",
  "pear",
  " tree",
  "café",
  "CAFÉ",
  "caf.",
  "[kp]lum",
  "\\(1\\)",
  "\\w+",
  "\\s",
  "x",
  "^",
  "$",
  "\\b",
);
const { regex } = fc.letrec((tie) => ({
  regex: fc.oneof(
    { maxDepth: 3 },
    atom,
    fc.array(tie("regex"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")),
    fc.tuple(tie("regex"), tie("regex")).map(([a, b]) => `(${a}|${b})`),
    fc.tuple(atom, fc.constantFrom("?", "*", "+", "{2}")).map(([body, count]) => `(${body})${count}`),
  ),
}));
const query = fc.record({
  query: regex,
  caseSensitive: fc.boolean(),
  wordMatch: fc.boolean(),
  includeHidden: fc.boolean(),
});

const MODES = { linux: ["events", "marker", "stamps"], win32: ["marker", "stamps"] }[process.platform] ?? [
  "stamps",
];

describe.each(MODES)("the live index, by %s", (mode) => {
  const pair = (root) => pairIn(mode, root);
  // For what does not depend on how changes are learnt of.
  const once = test.runIf(mode === MODES[0]);

  once("on random patterns, the indexed and prefiltered paths equal a full scan", async () => {
    const root = makeTree(
      Object.fromEntries(
        fc.sample(content, 60).map((bytes, index) => [`${index % 7 ? "" : "."}f${index}`, bytes]),
      ),
    );
    const { slow, indexed } = await pair(root);
    const prefiltered = open(root);
    await fc.assert(
      fc.asyncProperty(query, async (input) => {
        // A branch that matches nothing and needs no text takes the needles away.
        const { matches } = await slow.json(
          "search",
          { ...input, query: `${input.query}|[^\\s\\S]` },
          { all: true },
        );
        expect(await indexed("search", input)).toMatchObject({ usedIndex: true, output: { matches } });
        expect((await prefiltered.json("search", input, { all: true })).matches).toEqual(matches);
      }),
      { numRuns: 80 },
    );
  });

  test("after random edits, renames, deletions and ignore changes, it equals a full scan", async () => {
    const root = makeRepository({ "a/f.txt": "kiwi\n" });
    const { live, slow, indexed } = await pair(root);
    const folder = fc.constantFrom("", "a", "b", "a/b", ".h", "a/b/c");
    const file = fc
      .tuple(folder, fc.constantFrom("f.txt", "g.log", ".dot", "b"))
      .map((parts) => join(root, ...parts));
    const entry = fc.oneof(
      file,
      folder.filter(Boolean).map((path) => join(root, path)),
    );
    const rules = fc.array(fc.constantFrom("*.log", "!g.log", "b/", "/a", "!b", "!.dot", "a/b/*", "f.*"), {
      maxLength: 3,
    });
    const ruleFile = fc.oneof(
      fc.tuple(folder, fc.constantFrom(".gitignore", ".ignore")).map((parts) => join(root, ...parts)),
      fc.constant(join(root, ".git/info/exclude")),
    );
    const write = (path, bytes) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytes);
    };
    const change = fc.oneof(
      { weight: 4, arbitrary: fc.tuple(fc.constant(write), file, content) },
      fc.tuple(fc.constant(renameSync), entry, entry),
      fc.tuple(fc.constant(rmSync), fc.oneof(entry, ruleFile), fc.constant({ recursive: true })),
      fc.tuple(
        fc.constant(write),
        ruleFile,
        rules.map((lines) => lines.join("\n")),
      ),
      fc.tuple(fc.constant(symlinkSync), fc.constant("missing"), file),
    );

    let usedIndex = 0;
    const rounds = fc.sample(fc.tuple(fc.array(change, { minLength: 1, maxLength: 4 }), query), 120);
    for (const [round, [changes, input]] of rounds.entries()) {
      for (const [apply, ...args] of changes) {
        // Many random changes are impossible, such as renaming what is not there.
        await Promise.resolve()
          .then(() => apply(...args))
          .catch((error) => expect(error.syscall).toBeDefined());
      }
      const found = await indexed("search", input);
      usedIndex += Number(found.usedIndex);
      expect(found.output.matches).toEqual((await slow.json("search", input, { all: true })).matches);
      const listing = { includeHidden: input.includeHidden };
      expect((await indexed("listFiles", listing)).output.files).toEqual(
        (await slow.json("listFiles", listing)).files,
      );
      if (round % 10 === 0) await live.json("reindex");
    }
    expect(usedIndex).toBeGreaterThan(rounds.length / 2);
  });

  test("an edit that keeps the size and the time is seen, at once and by the next process", async () => {
    const root = makeTree({ "a.txt": "kiwi\n" });
    const { indexed } = await pair(root);
    const { atime, mtime } = statSync(`${root}/a.txt`);
    writeFileSync(`${root}/a.txt`, "pear\n");
    utimesSync(`${root}/a.txt`, atime, mtime);
    expect((await indexed("search", { query: "pear" })).output.total).toBe(1);
    const next = open(root, { longLived: true, env: { DOWSE_WATCH: mode } });
    await next.json("indexStatus");
    expect((await next.json("search", { query: "pear" })).total).toBe(1);
  });

  test("a write through another hard link is seen", async () => {
    const [root, outside] = [makeTree({ "a.txt": "kiwi\n", "b.txt": "kiwi\n" }), makeTree()];
    linkSync(`${root}/a.txt`, `${outside}/link`);
    const { indexed } = await pair(root);
    appendFileSync(`${outside}/link`, "pear\n");
    expect(places((await indexed("search", { query: "pear" })).output)).toEqual(["a.txt:2"]);
    linkSync(`${root}/b.txt`, `${root}/c.txt`);
    appendFileSync(`${root}/c.txt`, "plum\n");
    expect(places((await indexed("search", { query: "plum" })).output)).toEqual(["b.txt:2", "c.txt:2"]);
  });

  test("a burst that overflows the kernel's event queue loses nothing", async () => {
    const root = makeTree({ "busy/a": "", "busy/b": "", "quiet/a.txt": "kiwi\n" });
    const { indexed } = await pair(root);
    for (let index = 0; index < (mode === "stamps" ? 2 : 20_000); index++)
      utimesSync(`${root}/busy/${index % 2 ? "a" : "b"}`, index, index);
    writeFiles(root, { "quiet/a.txt": "pear\n" });
    expect(places((await indexed("search", { query: "pear" })).output)).toEqual(["quiet/a.txt:1"]);
  });

  test("a root that is replaced is read afresh", async () => {
    const root = makeTree({ "a.txt": "kiwi\n" });
    const { indexed } = await pair(root);
    renameSync(root, `${root}-old`);
    writeFiles(root, { "b.txt": "kiwi\n" });
    expect(places((await indexed("search", { query: "kiwi" })).output)).toEqual(["b.txt:1"]);
  });

  test("a tree with more files than one thread checks is followed, by folder and as a whole", async () => {
    const root = makeTree(
      Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`d${index % 2}/f${index}`, "kiwi\n"])),
    );
    const { indexed } = await pair(root);
    const pears = async (path) => {
      const { output, usedIndex } = await indexed("search", { query: "pear", path });
      return usedIndex ? places(output) : pears(path);
    };
    writeFiles(root, { "d0/f0": "pear\n", "d1/f599": "pear\n", "d1/new/f": "pear\n" });
    expect(await pears("d0")).toEqual(["d0/f0:1"]);
    expect(await pears()).toEqual(["d0/f0:1", "d1/f599:1", "d1/new/f:1"]);
  });

  test("an ignore file that ignores itself is followed when it is edited in place", async () => {
    const root = makeTree({ "a/.gitignore": ".gitignore\nb\n", "a/b/f": "kiwi\n", "a/c/f": "kiwi\n" });
    const { indexed } = await pair(root);
    writeFileSync(`${root}/a/.gitignore`, ".gitignore\nc\n");
    expect(places((await indexed("search", { query: "kiwi" })).output)).toEqual(["a/b/f:1"]);
  });

  once("a large index verifies in process, with the engine's answer", async () => {
    const root = makeTree(
      Object.fromEntries(Array.from({ length: 2_000 }, (_, index) => [`f${index}`, `é item_${index} x\n`])),
    );
    const { indexed } = await pair(root);
    const input = { query: "item_1\\d9\\b" };
    const { matches, engine } = await open(root).json("search", input);
    expect([matches.length, engine]).toEqual([10, "ripgrep"]);
    expect((await indexed("search", input)).output).toMatchObject({ matches, engine: "builtin" });
  });
});
