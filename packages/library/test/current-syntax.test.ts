// Valid code that a grammar cannot read by itself, and code that no repair makes readable.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, describe, expect, test } from "vitest";

const root = makeTree();
const dowse = createDowse({ root, env: { ...process.env, PATH: "" } });
afterAll(() => dowse.close());

function folderOf(files) {
  rmSync(join(root, "src"), { recursive: true, force: true });
  writeFiles(join(root, "src"), files);
}
const read = (path) => readFileSync(join(root, "src", path), "utf8");
const ast = (query) => dowse.search({ query, type: "ast" });
const found = async (query) => {
  const { matches, complete } = await ast(query);
  return [matches.map(({ text }) => text), complete];
};
const symbols = async () =>
  (await dowse.findSymbols({ path: "src" })).symbols
    .map(({ kind, id }) => `${kind} ${id.split("#")[1]}`)
    .sort();

const VALID = {
  tsx: [
    'const a = <a href="/t?a=1&b=2">Salt & pepper</a>;',
    'export type * from "a"; x = <p>Q&A {a && b} R&D &amp; more</p>;',
  ],
  jsx: ['const a = <a href="/t?a=1&b=2">Salt & pepper &amp; R&D && x</a>;'],
  vue: ['<script lang="ts">export type * from "a";</script>'],
  ts: [
    'export type * from "a"; export type * as b from "b";',
    'const a = await load<typeof import("a")>();\nconst b = load<import("b").B>();',
    'let a: import("a").B<string>[]; let b: keyof import("a").B;',
    'import defer * as a from "a"; export { b } from "b" with { type: "json" };',
    "for (using a of b) {} for (await using a of b) {}",
    "abstract class A { static accessor #a = 1; abstract accessor b: 1; }",
    "type A<in out t> = 1; interface B<\n  /** Why. */\n  out T,\n> {}",
    "export default function (a: A): { b: () => 1; };",
    "type A = [symbol: string, any?: 1];",
    "interface A { abstract: boolean }",
    'declare module "a" { global { interface B {} } }',
  ],
  js: [
    'export { a as null, b as void }; import { null as c } from "a";',
    'import source a from "a"; import b from "b" assert { type: "json" }; class A { accessor x = 1; }',
  ],
  go: [
    'package a\nvar _ = []any{new("a"), new(-3), new(a + b), new(g(x)), new(T{A: 1}), new([]int{}), new([]int), new(struct{})}',
    "package a\nvar _ = []any{make(8), make(n - 1), make(xs...), make([]int, 1)}",
    "package a\nfunc (s S[P]) M[Q any](q Q) {}",
  ],
  cs: [
    'static class E {\n  extension(string s)\n  {\n    public bool Empty => s == "}";\n  }\n}',
    "static class E { extension<T>(IEnumerable<T> s) where T : class { public T F() => s.First(); } extension(int) { public static int Z => 0; } }",
    "class A { void F() { a?.b = 1; a?[0] += 2; x = c ? [] : [1]; } }",
    "class A<T> where T : allows ref struct { void F(params ReadOnlySpan<int> a) {} }",
    "class A { public void operator +=(int x) {} }",
    "class A { G g = (a, out b) => 1; }",
    "class A { List<int> a = []; int?[] b; int[] F() { G([], b: []); x = *(uint*)&y; return []; } }",
    "class A { void F() { G(\n#if A\n  a,\n#else\n  b,\n#endif\n  c); } }",
    "#:package A@1.0\nRun();",
    "class A { void F() { x = a\n#if DEBUG\n  .B()\n#endif\n  .C(); } }",
  ],
  py: [
    "type A[T = int, *Ts = *tuple[int], **P = [int]] = list[T]",
    "def f[T: int = str](a: T = 1): pass",
    "if a:\n    lazy import b\n    lazy from c import d",
  ],
  rs: [
    "const impl<T: [const] A> B<T> {} impl<T> const A for B<T> {} pub const trait C: [const] A {}",
    'unsafe extern "C" { pub safe fn f(); pub unsafe static A: u8; }',
    "fn f<const N: usize = 1>() { let c = async || 1; g(&raw); match x { ..5 => 1, _ => 2 } }",
    "fn f() { let S { #[cfg(a)] x, .. } = s; try!(a); }",
    "macro_rules! m { ($a:tt ~ $b:tt) => { $ } }",
  ],
  java: [
    "import module java.base;",
    "class A { A() { int x = 1; super(x); } void f(String @N ... a) {} }",
    "class A { void f() { switch (o) { case A _, B _ -> {} case final C c -> {} case a.P(int x) -> {} } if (o instanceof a.P(int x)) {} } }",
  ],
  php: [
    '<?php $c = clone($d, ["a" => 1]); (void) f();',
    "<?php class A { function __construct(final public int $a) {} }",
  ],
  c: ["void f() { switch (a) { case 1 ... 3: break; } char *s = va_arg(ap, char *); }"],
  cpp: [
    "export module a;\nimport std;\nexport int f();",
    "struct A { void f(this A& self, B b = {}) { if consteval {} (a->*p)(1); } };",
  ],
};

test("current syntax has no errors", async () => {
  const files = Object.entries(VALID).flatMap(([extension, all]) =>
    all.map((code, index) => [`${index}.${extension}`, `${code}\n`]),
  );
  folderOf(Object.fromEntries(files));
  expect(await dowse.check({ path: "src" })).toMatchObject({
    errors: [],
    total: 0,
    filesChecked: files.length,
  });
});

test("a repair hides no real error", async () => {
  folderOf({
    "a.tsx": "const a = <p>R&D</p>;\nf(&b);\n",
    "b.ts": 'export type * from "a";\nlet = = 1;\n',
    "c.go": "package a\nvar _ = new(1 1)\n",
    "d.cs": "static class E { extension(string s) {\npublic int = 1; } }\n",
  });
  const { errors } = await dowse.check({ path: "src" });
  expect([...new Set(errors.map(({ path, line }) => `${path}:${line}`))]).toEqual([
    "src/a.tsx:2",
    "src/b.ts:2",
    "src/c.go:2",
    "src/d.cs:2",
  ]);
});

test("respelled code is searched and rewritten as it is written", async () => {
  folderOf({ "a.go": 'package a\n\nfunc f() { _ = ptr("a"); _ = new(T); _ = new(ptr(1 + 2)) }\n' });
  await dowse.replace({ query: "ptr($A)", replacement: "new($A)", dryRun: false });
  expect(read("a.go")).toBe('package a\n\nfunc f() { _ = new("a"); _ = new(T); _ = new(new(1 + 2)) }\n');
  expect(await found("new($A)")).toEqual([['new("a")', "new(T)", "new(new(1 + 2))", "new(1 + 2)"], true]);

  folderOf({ "a.tsx": 'x = show(<a href="?a&b">R&D {kiwi(1)} & more</a>);\n' });
  expect(await found("kiwi($A)")).toEqual([["kiwi(1)"], true]);
  await dowse.replace({ query: "show($A)", replacement: "render($A, root)", dryRun: false });
  expect(read("a.tsx")).toBe('x = render(<a href="?a&b">R&D {kiwi(1)} & more</a>, root);\n');
});

describe("definitions", () => {
  test("in a C# extension block", async () => {
    folderOf({
      "a.cs":
        "static class E {\n  extension<T>(List<T> s) {\n    public bool Empty => true;\n    public T Top() => s[0];\n  }\n  static void After() {}\n}\n",
    });
    expect(await symbols()).toEqual(["class E", "property E.Empty", "method E.Top", "method E.After"].sort());
  });

  test("in Rust's item macros, but not in a macro's definition or in code that a function quotes", async () => {
    folderOf({
      "a.rs": `macro_rules! on_unix { ($($i:item)*) => { $($i)* fn template() {} } }
on_unix! {
    /// Opens it.
    pub fn open_port() -> u8 { 1 }
    pub struct Port;
    inner! { const NESTED: u8 = 1; }
}
thread_local!(static DEPTH: u8 = 0);
lazy_static::lazy_static! { pub static ref NAMES: Vec<u8> = vec![]; }
cfg_if! { if #[cfg(unix)] { fn unix() {} } else if #[cfg(any(a, b))] { fn other() {} } else { mod rest {} } }
impl Port { forward! { fn close(&self) {} } }
fn main() { quote! { fn generated() {} }; open_port(); }
`,
    });
    expect(await symbols()).toEqual(
      [
        "macro on_unix",
        "function open_port",
        "struct Port",
        "constant NESTED",
        "variable DEPTH",
        "variable NAMES",
        "function unix",
        "function other",
        "module rest",
        "impl Port~2",
        "method Port.close",
        "function main",
      ].sort(),
    );
  });

  test("assigned to `this` in a function", async () => {
    folderOf({
      "a.js":
        "function Dao() { this.addRow = () => 1; this.addRow = null; }\nDao.prototype.open = function () { this.handle = 1; };\nconst Cart = function () { this.items = []; };\nthis.loose = 1;\n",
    });
    expect(await symbols()).toEqual([
      "function Cart",
      "function Dao",
      "method Dao.open",
      "property Cart.items",
      "property Dao.addRow",
      "property Dao.handle",
    ]);
  });
});

test("calls in the arguments of a Rust macro, and in the body of one, are matched", async () => {
  folderOf({
    "a.rs":
      'macro_rules! m { ($($a:expr),*) => { $(kiwi($a);)* }; }\nfn f() { assert!(kiwi(1), "kiwi(0)"); kiwi(2); v = vec![format!("{}", kiwi(3))]; }\n',
  });
  expect(await found("kiwi($A)")).toEqual([["kiwi($a)", "kiwi(1)", "kiwi(2)", "kiwi(3)"], true]);
  expect(await found("assert!($$$A)")).toEqual([['assert!(kiwi(1), "kiwi(0)")'], true]);
});

test.each([
  ["a.ts", "kiwi(1);\nkiwi(\n  2 2, 3);\n", 3],
  ["a.py", "kiwi(1)\nx = kiwi(2, $ 3)\n", 2],
  ["a.c", "void f() { kiwi(1);\nkiwi(2, struct s *); }\n", 2],
])(
  "an error over the text that a query requires makes the answer incomplete: %s",
  async (path, code, line) => {
    folderOf({ [path]: code, "b.ts": "kiwi(4);\nfunction g() { kiwi(5, 6);\n1 1; kiwifruit(); }\n" });
    const { matches, complete, warnings } = await ast("kiwi($A)");
    expect([matches.map(({ text }) => text), complete]).toEqual([["kiwi(1)", "kiwi(4)"], false]);
    expect(warnings).toEqual([
      expect.stringContaining(`the parser cannot read line ${line}, which may hold a match`),
    ]);
    expect(warnings[0]).not.toContain("b.ts");
  },
);

test("a macro in the head of a C function does not put the calls of that function in doubt", async () => {
  folderOf({
    "a.c":
      "static int __init kiwi(int a);\nAPI(int)\nkiwi(int a);\nstatic int __init kiwi(int a) { return kiwi(1); }\n",
  });
  expect(await found("kiwi($A)")).toEqual([["kiwi(1)"], true]);
});
