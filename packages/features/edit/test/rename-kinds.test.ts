// Renames that need no type checker, and names that are not the project's to change.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dowse, expectFiles, lay, rename, root, undecidedIn } from "./renaming.ts";

const SWITCHES = `import javax.lang.model.type.TypeKind;
class A {
  static final A «kiwi» = new A();
  A of(TypeKind kind) {
    switch (kind) { case kiwi: return A.«kiwi»; default: return null; }
  }
}`;

test.each([
  ["a Java field, but not a library's variant of that name in a case", "A.kiwi", { "A.java": SWITCHES }],
  [
    "a C++ template with all its specialisations",
    "a.cc#A.kiwi~2",
    {
      "a.h":
        "struct A {\n  template <typename T> T «kiwi»(int n);\n  template <typename T> T «kiwi»(char c);\n};\n",
      "a.cc":
        '#include "a.h"\ntemplate<> double A::«kiwi»<double>(int n) { return n; }\ntemplate<> float A::«kiwi»<float>(int n) { return n; }\n',
    },
  ],
  [
    "a Java constant in a case",
    "A.kiwi",
    {
      "A.java":
        "class A {\n  static final int «kiwi» = 1;\n  void f(int n) { switch (n) { case «kiwi»: break; } }\n}",
    },
  ],
  [
    "a function in a Python function",
    "outer.kiwi",
    {
      "a.py":
        "def outer():\n    def «kiwi»(n):\n        return «kiwi»(n - 1)\n    «kiwi» = wrap(«kiwi»)\n    def other(kiwi=«kiwi»):\n        return kiwi\n    return «kiwi»\ndef kiwi(): pass\nkiwi()\n",
    },
  ],
  [
    "a function in a TypeScript function",
    "outer.kiwi",
    {
      "a.ts":
        "export function outer() {\n  const «kiwi» = () => 1;\n  { let kiwi = 2; kiwi++; }\n  return [«kiwi»(), { «kiwi|kiwi: fig» }];\n}",
    },
  ],
  [
    "a function in a Rust function",
    "outer.kiwi",
    {
      "src/lib.rs":
        "fn outer() { fn «kiwi»() -> u8 { 1 } assert_eq!(«kiwi»(), 1); let kiwi = «kiwi»(); drop(kiwi); }\n",
    },
  ],
  [
    "a class in a Java method",
    "Kiwi",
    {
      "A.java": "class A { Object f() { class «Kiwi» { «Kiwi»() {} } «Kiwi» k = new «Kiwi»(); return k; } }",
    },
  ],
  [
    "a C++ class, with its constructors, destructor and qualifiers",
    "Kiwi",
    {
      "a.hpp":
        "class «Kiwi» {\n public:\n  «Kiwi»();\n  explicit «Kiwi»(const «Kiwi»& other);\n  virtual ~«Kiwi»();\n  static «Kiwi»* make();\n  static int count;\n};\nstruct Gold : «Kiwi» {\n  using «Kiwi»::«Kiwi»;\n  Gold() : «Kiwi»() {}\n};\n",
      "a.cpp":
        '#include "a.hpp"\nclass «Kiwi»;\n«Kiwi»::«Kiwi»() {}\n«Kiwi»::~«Kiwi»() {}\nint «Kiwi»::count = 0;\ntemplate <> int «Kiwi»::as<int>() { return 1; }\n«Kiwi»* «Kiwi»::make() { return new ::«Kiwi»(); }\nvoid end(«Kiwi»* k) { k->~«Kiwi»(); «Kiwi»::make(); }\n',
    },
  ],
  [
    "a C++ field that a parameter of its name initialises",
    "a.h#A.kiwi",
    {
      "a.h":
        "class A {\n public:\n  A(int kiwi) : «kiwi»(kiwi) {}\n  int get() { return «kiwi»; }\n  int «kiwi»;\n};\n",
    },
  ],
  [
    "a C++ override, past a class that does not mention it",
    "A.kiwi",
    {
      "a.hpp": "struct A { virtual void «kiwi»() {} };\n",
      "b.hpp": "struct B : A {};\n",
      "c.hpp": "struct C : B { void «kiwi»() override {} };\n",
    },
  ],
  [
    "a C struct that is announced in another file, and a variable of its name",
    "b.h#kiwi",
    {
      "a.h": "typedef struct «kiwi» «kiwi»;\nint weigh(int kiwi);\n«kiwi» *make(void);\n",
      "b.h": "struct «kiwi» { int n; };\n",
      "b.c":
        '#define LABEL "a kiwi here"\nint f(struct «kiwi» *kiwi) { return kiwi->n + sizeof(struct «kiwi»); }\n',
    },
  ],
  ["a C macro", "KIWI", { "a.c": "#define «KIWI» 1\n#if «KIWI»\nint n = «KIWI»;\n#endif\n#undef «KIWI»\n" }],
  [
    "a C macro that each branch defines",
    "KIWI",
    { "a.c": "#ifdef A\n#define «KIWI» 1\n#else\n#define «KIWI» 2\n#endif\nint n = «KIWI»;\n" },
  ],
  [
    "a partial class",
    "Win.cs#Kiwi",
    {
      "Win.cs": "namespace Ui;\npublic partial class «Kiwi» { public «Kiwi»() { Wire(); } }\n",
      "Win.Designer.cs": "namespace Ui;\npartial class «Kiwi» { void Wire() { } }\n",
    },
  ],
  [
    "a Ruby class that is reopened",
    "a.rb#Kiwi",
    { "a.rb": "class «Kiwi»\nend\n", "b.rb": "class «Kiwi»\nend\n«Kiwi».new\n" },
  ],
  [
    "a TypeScript interface that another file adds to",
    "a.ts#Kiwi",
    {
      "a.ts": "export interface «Kiwi» { a: 1 }",
      "b.ts": 'import "./a";\ndeclare module "./a" { interface «Kiwi» { b: 1 } }',
      "c.ts": "export interface Kiwi { c: 1 }",
    },
  ],
  [
    "a Python function with a stub",
    "a.py#kiwi",
    { "a.py": "def «kiwi»(): pass\n", "a.pyi": "def «kiwi»() -> None: ...\n" },
  ],
  [
    "a Go type that is embedded",
    "a.go#Kiwi",
    {
      "go.mod": "module ex\n",
      "a.go":
        "package main\n\ntype «Kiwi» struct{}\n\nfunc (*«Kiwi») Say() {}\n\ntype Server struct {\n\t*«Kiwi»\n}\n\ntype Outer struct{ Server }\n\ntype Other struct{ Kiwi int }\n\nfunc main() {\n\ts := Server{«Kiwi»: nil}\n\ts.«Kiwi» = &«Kiwi»{}\n\ts.«Kiwi».Say()\n\t_ = Outer{}.«Kiwi»\n\t_ = Other{Kiwi: 1}.Kiwi\n}\n",
    },
  ],
  [
    "a Go type and a parameter of its name",
    "kiwi",
    { "a.go": "package a\ntype «kiwi» struct{}\nfunc f(kiwi *«kiwi», b «kiwi») *«kiwi» { return kiwi }\n" },
  ],
  [
    "a Go method that fits an interface only through the types that embed it",
    "Fruit.Kiwi",
    {
      "a.go":
        "package a\ntype Fruit interface {\n\t«Kiwi»()\n\tPeel()\n}\ntype Base struct{}\nfunc (Base) «Kiwi»() {}\n",
      "b.go": "package a\ntype Middle struct{ Base }\n",
      "c.go": "package a\ntype Gold struct{ Middle }\nfunc (Gold) Peel() {}\n",
    },
  ],
  [
    "a parameter property",
    "A.kiwi",
    {
      "a.ts":
        "class A {\n  #kiwi = 1;\n  constructor(private readonly «kiwi»: number, n = «kiwi») { log(«kiwi», { «kiwi|kiwi: fig» }, this.«kiwi»); }\n  f(kiwi: number) { return this.«kiwi» + this.#kiwi + kiwi + this['«kiwi»']; }\n}",
    },
  ],
  [
    "a dataclass's field, in calls and in patterns",
    "Move.kiwi",
    {
      "m.py":
        "@dataclass\nclass Move:\n    «kiwi»: int\ndef go(m):\n    match m:\n        case Move(«kiwi»=n):\n            return n\ngo(Move(«kiwi»=2))\n",
    },
  ],
  [
    "a Python field, but not the parameter that fills it",
    "A.kiwi",
    {
      "a.py":
        'class A:\n    __slots__ = ("«kiwi»",)\n    def __init__(self, kiwi):\n        self.«kiwi» = kiwi\n        getattr(self, "«kiwi»")\nA(kiwi=1).«kiwi»\nprint("kiwi")\n',
    },
  ],
  [
    "a Python class in quoted annotations",
    "Kiwi",
    {
      "a.py":
        'class «Kiwi»:\n    def f(self, a: "list[«Kiwi»]", b: Literal["Kiwi"]) -> "«Kiwi»":\n        return cast("«Kiwi»", "Kiwi")\nT = TypeVar("T", bound="«Kiwi»")\n',
      "b.py":
        'import a\nx: "a.«Kiwi» | None"\ntry:\n    from a import «Kiwi»\nexcept ImportError:\n    pass\n',
    },
  ],
  [
    "a Rust field, and not the method of its name",
    "src/lib.rs#P.kiwi~1",
    {
      "src/lib.rs":
        "struct P { «kiwi»: u8,\n}\nimpl P { fn kiwi(&self) -> u8 { self.«kiwi» } fn f(&self) -> u8 { self.kiwi() } }\n",
    },
  ],
  [
    "a Rust enum that starts an import",
    "Kiwi",
    { "src/lib.rs": "enum «Kiwi» { Gold, Green }\nuse «Kiwi»::*;\nfn f() { use «Kiwi»::Gold; }\n" },
  ],
  [
    "a Rust constant in a format string",
    "KIWI",
    { "src/lib.rs": 'const «KIWI»: u8 = 1;\nfn f() { println!("{«KIWI»:?} KIWI {{KIWI}}"); }\n' },
  ],
  [
    "a Java method that an enum's constant overrides",
    "E.kiwi",
    { "E.java": "enum E { A { @Override void «kiwi»() {} }; void «kiwi»() {} }" },
  ],
  [
    "a Java method that a subclass uses to implement an interface",
    "Base.kiwi",
    {
      "Base.java": "class Base { public void «kiwi»() {} }",
      "I.java": "interface I { void «kiwi»(); }",
      "Both.java": "class Both extends Base implements I {}",
    },
  ],
  [
    "a method that a well-known base does not have",
    "E.kiwi",
    { "a.py": "class E(Exception):\n    def «kiwi»(self): pass\nE().«kiwi»()\n" },
  ],
])("%s", async (_title, query, files) => {
  await rename(files, query, /[#.]K|^K/.test(query) ? "Fig" : "fig");
});

test("a Java class takes its file along, and undo brings it back", async () => {
  const files = {
    "p/Spot.java": "package p;\npublic class «Spot» {}\n",
    "p/A.java": "package p;\nclass A { «Spot» s; }\n",
  };
  lay(files);
  await dowse.replace({ query: "Spot", replacement: "Place", type: "symbol", dryRun: false });
  expectFiles({ "p/Place.java": files["p/Spot.java"], "p/A.java": files["p/A.java"] }, "Place");
  expect(existsSync(join(root, "p/Spot.java"))).toBe(false);
  await dowse.undo({});
  expectFiles(files);
  expect(existsSync(join(root, "p/Place.java"))).toBe(false);
});

test.each([
  [
    "src/lib.rs",
    "use std::fmt;\nstruct T;\nimpl fmt::Display for T { fn fmt(&self) {} }\n",
    "T.fmt",
    "implements a member of Display",
  ],
  [
    "A.java",
    "import x.Base;\nclass A extends Base { @Override void go() {} }",
    "A.go",
    "overrides a member of Base",
  ],
  [
    "A.java",
    "class A implements Runnable { public void run() {} }",
    "A.run",
    "overrides a member of Runnable",
  ],
  ["A.java", "class A { public String toString() { return null; } }", "A.toString", "is called by that name"],
  [
    "a.ts",
    'import { B } from "b";\nclass A extends B { override go() {} }',
    "A.go",
    "overrides a member of B",
  ],
  [
    "a.py",
    "import lib\nclass A(lib.B):\n    def go(self): super().go()\n",
    "A.go",
    "overrides a member of B",
  ],
  ["a.py", "class A:\n    def __len__(self): return 0\n", "A.__len__", "is called by that name"],
  ["a.cpp", "struct A : lib::B { void go() override {} };\n", "A.go", "overrides a member of B"],
  [
    "a.go",
    'package a\ntype T struct{}\nfunc (t T) String() string { return "" }\n',
    "T.String",
    "implements fmt.Stringer",
  ],
])("a name that is fixed outside the project is refused: %s %j", async (path, text, query, reason) => {
  await expect(rename({ [path]: text }, query, "Fig", { undecided: ["rename"] })).rejects.toMatchObject({
    code: "refused",
    message: expect.stringContaining(`${query} cannot be renamed: it ${reason}`),
  });
  expectFiles({ [path]: text });
});

test("a member that may override an unknown base's is renamed only if the caller says so", async () => {
  const files = { "a.py": "import lib\nclass A(lib.B):\n    def «go»(self): pass\nA().«go»()\n" };
  expect(await undecidedIn(files, "A.go")).toEqual(["a.py:3 may override a member of B"]);
  await expect(rename(files, "A.go", "fig", { undecided: ["skip"] })).rejects.toThrow(
    "a declaration cannot be skipped",
  );
  await rename(files, "A.go", "fig", { undecided: ["a.py:3"] });
});

test("a nested function may not take over a name that its function uses", async () => {
  const files = { "a.py": "def outer():\n    def kiwi(): pass\n    return len(kiwi())\n" };
  await expect(rename(files, "outer.kiwi", "len")).rejects.toThrow("the len used at a.py:3");
});

test.each([
  [
    "C++ trailing return types",
    {
      "a.cpp":
        "template<class T> struct «Box» { «Box»(T); };\nauto f() -> «Box»<int>;\nauto g() -> «Box»<int> { return []() -> «Box»<int> { return 1; }(); }\ntemplate<class T> «Box»(T) -> «Box»<T>;\n",
    },
  ],
  ["a C# finalizer", { "a.cs": "class «Box» { public «Box»() {} ~«Box»() {} }\n" }],
])("a type is renamed in %s", async (_, files) => {
  expect(await rename(files, "Box", "Fig")).toEqual([]);
});

test.each([
  [
    "AuditAttribute",
    "LogAttribute",
    {
      "a.cs": "class «AuditAttribute» : System.Attribute {}\n",
      "b.cs": "// [Audit]\n[Obsolete, «Audit|Log»(1)] class U { void M() { x.Audit(); } }\n",
    },
    ["b.cs:2 other spelling"],
  ],
  [
    "Cart.total",
    "fig",
    {
      "a.php":
        '<?php\nclass Cart { function «total»() {}\nfunction m($Total) { $this->«TOTAL»(); $this->«total»();\nrun([$this, "«total»"], ["a", "total"]); } }\n',
    },
    ["a.php:4 string that may be code"],
  ],
  [
    "kiwi",
    "fig",
    { "a.php": "<?php\nfunction «kiwi»($x) {}\narray_map('«kiwi»', []); print_r('kiwi');\n" },
    ["a.php:3 string that may be code"],
  ],
  [
    "Cart.total",
    "fig",
    {
      "a.rb":
        'class Cart\n  def «total»; end\n  private :«total»\n  def m(h)\n    [self].map(&:«total»); send(:«total»)\n    h[:«total»]\n    send("«total»")\n  end\nend\n',
    },
    ["a.rb:6 macro argument", "a.rb:7 string that may be code"],
  ],
  [
    "Tag.value",
    "fig",
    { "A.java": '@interface Tag { String «value»(); }\n@Tag("x") class A {}\n' },
    ["A.java:1 may be used by syntax that does not name it"],
  ],
  [
    "V.begin",
    "fig",
    { "a.cpp": "struct V { int* «begin»() { return 0; } };\n" },
    ["a.cpp:1 may be used by syntax that does not name it"],
  ],
])("a use of %s that does not spell it as code is undecided", async (query, newName, files, undecided) => {
  expect(await undecidedIn(files, query)).toEqual(undecided);
  await rename(files, query, newName, { undecided: ["rename"] });
});

test("where a member has the name of a type, a bare use is not taken for either", async () => {
  const code = (type, member) => ({
    "a.cs": `class ${type} {}\n`,
    "b.cs": `class U {\n  public ${type} ${member} { get; set; }\n  void M(${type} c) { ${member} = c; }\n}\n`,
  });
  const places = ["b.cs:2 several definitions", "b.cs:3 several definitions"];
  expect(await undecidedIn(code("Color", "Color"), "a.cs#Color")).toEqual(places);
  expect(await undecidedIn(code("Color", "Color"), "U.Color")).toEqual(places);
  await rename(code("«Color»", "Color"), "a.cs#Color", "Fig", { undecided: ["rename"] });
  await rename(code("Color", "«Color»"), "U.Color", "Fig", { undecided: ["skip"] });
});
