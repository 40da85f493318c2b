// Programs that look like real ones, and patterns that name only part of what they match.
import fc from "fast-check";

// In a statement `‹` and `›` enclose a line's further indentation, `…` is a list of statements and `¤` an expression.
const braces = (statements) => [
  "if (¤) {‹…›}",
  "if (¤) {‹…›} else {‹…›}",
  "if (¤) { // why‹…›} else if (¤) {‹…›}",
  "while (¤) {‹…›}",
  "call(¤, /* why */ ¤);",
  "call(‹¤, // first\n¤›);",
  "return ¤;",
  "// note\ncall(¤, ¤);",
  ...statements,
];
const bracePatterns = [
  "if ($A) { $$$B }",
  "if ($A) {\n  $$$B\n}",
  "if ($A) { $B }",
  "while ($A) { $$$B }",
  "call($A, $B)",
  "call($$$A)",
  "return $A",
];
const scripts = [
  "call(‹¤,\n¤,›);",
  "const a = ¤, b = ¤;",
  "for await (const x of ¤) {‹…›}",
  "async function load(a) {‹…›}",
  "try {‹…›} catch (e) {‹…›} finally {‹…›}",
  "class A {‹@traced\nstatic async make(a) {‹…›}\nget size() {‹…›}\nstatic *make(a) {‹…›}›}",
];
const scriptPatterns = [
  ...bracePatterns,
  "const $A = $B",
  "for (const $X of $Y) { $$$B }",
  "function $F($$$A) { $$$B }",
  "make($A) { $$$B }",
  "try { $$$A } catch ($E) { $$$B }",
];
const values = ["a", "a + b", '"x, y"', "call(a, b)"];

export const LANGUAGES = {
  js: {
    file: "async function f() {‹…›}",
    statements: braces(scripts),
    patterns: scriptPatterns,
    values: [...values, "a?.b", "`x\u2028  y`"],
  },
  ts: {
    file: "async function f<T>(): Promise<T> {‹…›}",
    statements: braces([...scripts, "call<T>(¤, ¤);", "function typed(a: T): T {‹…›}"]),
    patterns: scriptPatterns,
    values: [...values, "a!", "a as T"],
  },
  py: {
    file: "async def f():‹…›",
    statements: [
      "if ¤:‹…›",
      "if ¤:  # why‹…›elif ¤:‹…›else:‹…›",
      "async with ¤:‹…›",
      "@traced\nasync def load(a):‹…›",
      "for x in ¤:‹…›else:‹…›",
      "call(¤, ¤)  # why",
      "call(‹¤,  # first\n¤,›)",
      "raise call(¤, ¤) from e",
      "if ¤: call(¤, ¤)",
    ],
    patterns: [
      "if $A: $$$B",
      "if $A:\n    $$$B",
      "if $A:\n  call($B, $C)",
      "with $A: $$$B",
      "def $F($X): $$$B",
      "for $X in $Y:\n\t$$$B",
      "call($A, $B)",
      "call($$$A)",
      "raise $A",
    ],
    values: [...values, "a < b < c", '"""x\u2028  y"""'],
  },
  rb: {
    file: "def f‹…›end",
    statements: [
      "if ¤‹…›end",
      "if ¤ then‹…›else‹…›end",
      "def load(a)‹…›rescue E‹…›end",
      "call(¤, ¤) do |x|‹…›end",
      "call(‹¤, # first\n¤,›)",
      "call(¤, ¤) # why",
    ],
    patterns: [
      "if $A\n  $B\nend",
      "if $A\n  $$$B\nend",
      "def $F($X)\n  $$$B\nend",
      "call($A, $B)",
      "call($$$A)",
    ],
    values,
  },
  go: {
    file: "package a\nfunc f() {‹…›}",
    statements: [
      "if ¤ {‹…›}",
      "if ¤ { // why‹…›} else {‹…›}",
      "call(¤, ¤)",
      "call(‹¤, // first\n¤,›)",
      "call(¤, xs...)",
      "return ¤, ¤, nil",
      "go func() {‹…›}()",
    ],
    patterns: [
      "if $A { $$$B }",
      "if $A {\n\t$$$B\n}",
      "call($A, $B)",
      "call($$$A)",
      "return $A, $B",
      "func() { $$$B }",
    ],
    values,
  },
  rs: {
    file: "fn f() {‹…›}",
    statements: [
      "if ¤ {‹…›}",
      "if ¤ { // why‹…›} else {‹…›}",
      "call(¤, ¤)?;",
      "call(‹¤, // first\n¤,›);",
      "let Some(x) = ¤ else {‹…›};",
      "#[inline]\npub async fn load(a: T) -> T {‹…›}",
    ],
    patterns: [
      "if $A { $$$B }",
      "if $A {\n    $$$B\n}",
      "call($A, $B)",
      "call($$$A)",
      "let $A = $B",
      "pub async fn $F($$$A) -> $T { $$$B }",
    ],
    values,
  },
  java: {
    file: "class A {‹public static synchronized void f() {‹…›}›}",
    statements: braces(["try {‹…›} catch (E e) {‹…›} finally {‹…›}"]),
    patterns: [...bracePatterns, "public void $F() { $$$B }", "try { $$$A } catch (E $E) { $$$B }"],
    values,
  },
  c: {
    file: "int f() {‹…›}",
    statements: braces(["int a = ¤, b;"]),
    patterns: [...bracePatterns, "int $A = $B"],
    values,
  },
  cpp: {
    file: "int f() {‹…›}",
    statements: braces(["try {‹…›} catch (E e) {‹…›} catch (F f) {‹…›}"]),
    patterns: [...bracePatterns, "try { $$$A } catch (E $E) { $$$B }"],
    values,
  },
  cs: {
    file: "class A {‹int F() {‹…›}›}",
    statements: braces(["try {‹…›} catch (E e) {‹…›} finally {‹…›}"]),
    // Its grammar has no way to read a variable as one statement.
    patterns: [
      ...bracePatterns.filter((one) => !one.includes("{ $B }")),
      "try { $$$A } catch (E $E) { $$$B }",
    ],
    values,
  },
  php: {
    file: "<?php\nfunction f() {‹…›}",
    statements: braces(["call(‹¤,\n¤,›);"]),
    patterns: bracePatterns,
    values: ["$a", "$a + $b", "call($a, $b)"],
  },
};

export function programs({ file, statements, values: expressions }) {
  const styles = [fc.constantFrom("\t", "  ", "    "), fc.constantFrom("\n", "\r\n")];
  return fc.tuple(fc.infiniteStream(fc.nat()), ...styles).map(([choices, unit, lineEnd]) => {
    const pick = (items) => items[choices.next().value % items.length];
    const simple = statements.filter((one) => !one.includes("…"));
    const expand = (code, depth) =>
      code
        .replaceAll("¤", () => pick(expressions))
        .replaceAll("…", () =>
          Array.from({ length: depth === 0 ? 8 : pick([1, 2, 3]) }, () =>
            expand(pick(depth < 2 ? statements : simple), depth + 1),
          ).join("\n"),
        );
    let level = 0;
    const indented = expand(file, 0).replace(/›\n|[‹›\n]/g, (mark) => {
      level += mark === "‹" ? 1 : mark === "\n" ? 0 : -1;
      return `\n${unit.repeat(level)}`;
    });
    // A line separator stands for a line end inside a string, which is not indented.
    return `${indented
      .replace(/\n[ \t]*(?=\n)/g, "")
      .replaceAll("\u2028", "\n")
      .trimEnd()}\n`.replaceAll("\n", lineEnd);
  });
}
