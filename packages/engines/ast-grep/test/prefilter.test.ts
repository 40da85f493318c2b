import { Lang, parse } from "@ast-grep/napi";
import { makeTree } from "@dowse/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { signal, startEngine } from "./harness.ts";

const engine = startEngine();

const gap = fc.constantFrom("", "", "", " ", "\n", " /* ) */ ", " // (\n");
const word = fc.constantFrom("foo", "foobar", "bar", "né", "null");
const literal = fc.constantFrom("1", '"a)"', "'b'", "`)`", "/\\)/");

function expressions(atom, space) {
  return fc.letrec((tie) => ({
    call: fc
      .tuple(
        fc.constantFrom("foo", "bar", "x.foo", "new bar"),
        space,
        fc.array(tie("any"), { maxLength: 3 }),
        space,
      )
      .map(([name, a, parts, b]) => `${name}${a.includes("\n") ? "" : a}(${parts.join(`,${b}`)})`),
    any: fc.oneof(
      { maxDepth: 3 },
      atom,
      tie("call"),
      tie("any").map((inner) => `[${inner}]`),
      tie("any").map((inner) => `(await ${inner})`),
    ),
  }));
}

const code = expressions(fc.oneof(word, literal), gap).any;
const pattern = expressions(
  fc.oneof(word, fc.constantFrom("$A", "$B", "$$$", "$$$", "1")),
  fc.constant(""),
).call;
const strictness = fc.constantFrom("cst", "smart", "ast", "relaxed", "signature");
const { rule } = fc.letrec((tie) => ({
  rule: fc.oneof(
    { maxDepth: 2 },
    fc.record({ pattern }),
    fc.record({ pattern: fc.record({ context: pattern, strictness }) }),
    fc.record({ kind: fc.constant("identifier"), regex: fc.constantFrom("^foo", "(?i)BAR$", "n.|o+b") }),
    fc.record({ any: fc.array(tie("rule"), { minLength: 1, maxLength: 2 }) }),
    fc.record({ kind: fc.constant("call_expression"), not: tie("rule") }),
    fc.tuple(fc.constantFrom("has", "inside", "follows"), tie("rule")).map(([relation, inner]) => ({
      kind: "call_expression",
      [relation]: { ...inner, stopBy: "end" },
    })),
  ),
}));

test("the prefiltered search finds all that parsing every file does", async () => {
  const texts = fc
    .sample(fc.array(code, { minLength: 1, maxLength: 2 }), 60)
    .map((parts) => parts.join(";\n"));
  const root = makeTree(Object.fromEntries(texts.map((text, index) => [`${index}.js`, text])));
  const files = texts.map((_, index) => ({ path: `${index}.js`, languages: ["javascript"] }));
  const trees = texts.map((text) => parse(Lang.JavaScript, text).root());
  const search = async (one) => {
    const query = { rule: JSON.stringify({ rule: one }) };
    const { results } = await engine.matchStructure({ root, files, query, signal });
    return files.map(({ path }) => results.get(path)?.map(({ text }) => text) ?? []);
  };
  let total = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.record({ pattern }), rule), async (one) => {
      const found = await search(one);
      const plain = trees.map((tree) => tree.findAll({ rule: one }).map((node) => node.text()));
      // dowse also matches past comments. A branch that no file has, and that needs no text, takes the prefilter away.
      const hasComment = found.flat().some((text) => /\/[/*] /.test(text));
      expect(found).toEqual(
        hasComment ? await search({ any: [one, { kind: "debugger_statement" }] }) : plain,
      );
      expect(found).toEqual(plain.map((texts) => expect.arrayContaining(texts)));
      total += plain.flat().length;
    }),
    { numRuns: 150 },
  );
  expect(total).toBeGreaterThan(200);
});

test.each([
  ["rule: {pattern: 'throw new Oops($A)'}", { all: [{ text: "throw" }, { text: "new" }, { text: "Oops" }] }],
  ["rule: {any: [{pattern: a()}, {pattern: b()}]}", { any: [{ text: "a" }, { text: "b" }] }],
  ["rule: {kind: number, not: {inside: {pattern: a()}}}", { all: [] }],
  ["rule: {pattern: $F()}\nconstraints: {F: {regex: ^use}}", { text: "use", ignoreCase: false }],
  ["rule: {any: [{pattern: $F()}, {kind: number}]}\nconstraints: {F: {regex: ^use}}", { all: [] }],
  ["rule: {matches: call}\nutils: {call: {pattern: a()}}", { text: "a" }],
])("%s requires no more than it must", async (text, needles) => {
  const [prepared] = await engine.prepareStructure({
    query: { rule: text },
    languages: ["typescript"],
    signal,
  });
  expect(prepared.needles).toEqual(needles);
});
