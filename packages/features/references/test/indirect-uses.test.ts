// Uses that do not simply spell a name after a receiver of a known type.
import { expect, test } from "vitest";
import { dowse, expectMarked, project } from "./marked.ts";

test.each([
  [
    "Rust macro arguments and format strings",
    "CAP",
    "all",
    {
      "main.rs": `const CAP: usize = 3;
    fn main() {
      println!("cap {CAP}"); // YES
      assert_eq!(vec![CAP], [3]); // YES
      println!("{{CAP}} CAP");
      query!(select * where size < CAP); // MAYBE
    }`,
    },
  ],
  [
    "a Rust import that only some builds have",
    "lib.rs#real.req",
    "callers",
    {
      "lib.rs": `mod real { pub fn req() {} }
    mod fake { pub fn req() {} }
    use real::*;
    #[cfg(offline)]
    use fake::req;
    fn f() { req(); } // MAYBE`,
    },
  ],
  [
    "a local function whose name is assigned to",
    "outer.log",
    "callers",
    {
      "a.py":
        "def outer(given):\n  if given:\n    log = given\n  else:\n    def log(): pass\n  log() # MAYBE",
    },
  ],
  [
    "what a library's generic type holds",
    "Bag.size",
    "callers",
    {
      "a.cpp": `struct Bag { int size() { return 1; } };
    void f(std::pair<Bag, int> both, intrusive_ptr<Bag> pointer) {
      both.first.size(); // MAYBE
      pointer->size(); // MAYBE
    }`,
    },
  ],
  [
    "a type that has a collection's name",
    "Entry.touch",
    "callers",
    {
      "Entry.java": "class Entry<K, V> { void touch() {}\n void f(Entry<K, V> e) { e.touch(); } // YES\n}",
      "A.java": "class A { void f(Entry<K, V> e) { e.touch(); } } // MAYBE",
    },
  ],
  [
    "a Rust closure inside a macro",
    "A.size",
    "callers",
    {
      "lib.rs": `struct A; struct B;
    impl A { fn size(&self) -> u8 { 1 } }
    impl B { fn size(&self) -> u8 { 2 } }
    enum Either { Left(A), Right(B) }
    fn f(x: A, all: Vec<B>, e: Either) {
      assert!(x.size() > 0); // YES
      assert!(all.iter().all(|x| x.size() > 0));
      match e {
        Either::Left(a) => a.size(), // YES
        Either::Right(b) => b.size(),
      };
    }`,
    },
  ],
  [
    "C fields through typedefs, pointers and initialisers",
    "reader_s.offset",
    "all",
    {
      "a.h": "typedef struct reader_s { int offset; } reader_t;\ntypedef struct { int offset; } other_t;",
      "job.h": "typedef struct { reader_t *input; } job_t;",
      "a.c": `int at(reader_t *r, other_t *o, job_t *job) {
      reader_t made = { .offset = 1 }; // YES
      r->offset; // YES
      r[1].offset; // YES
      job->input->offset; // YES
      o->offset;
    }
    #define OFFSET(p) (((reader_t *)p)->offset) // YES
    #define ANY(p) ((p)->offset) // MAYBE`,
    },
  ],
  [
    "a C function in a macro's body",
    "grow",
    "callers",
    { "a.c": "int grow(int n) { return n; }\n#define GROW(n) grow(n) // YES" },
  ],
  [
    "C++ members inside their class, and the standard library's",
    "Bag.size",
    "callers",
    {
      "bag.hpp":
        "namespace shop { struct Bag {\n int size() const;\n bool empty() { return size() == 0; } // YES\n}; }",
      "bag.cpp": `int shop::Bag::size() const { return 1; }
      template <class T> int f(shop::Bag b, std::string s, T t) {
        b.size(); // YES
        s.size();
        t.size(); // MAYBE
      }`,
    },
  ],
  [
    "super and inherited constructors",
    "Shape.constructor",
    "callers",
    {
      "b.ts": `export class Shape { constructor(n: number) {} }
    export class Disc extends Shape {
      constructor() { super(1); } // YES
    }
    class Dot extends Shape {}
    new Dot(1); // YES
    new Disc();
    class Ring extends Disc { constructor() { super(); } }`,
    },
  ],
  [
    "this and base in C#",
    "Shape.Shape",
    "callers",
    {
      "a.cs": `class Shape {
      public Shape(int n) {}
      public Shape() : this(1) {} // YES
    }
    class Disc : Shape {
      Disc() : base(2) {} // YES
      Disc(int n) : this() {}
    }`,
    },
  ],
  [
    "named arguments, initialisers and patterns in C#",
    "Seat.Row",
    "all",
    {
      "a.cs": `record Seat(int Row);
    class Hall {
      void Book(int Row) {}
      void F(object o) {
        new Seat(Row: 1); // YES
        new Seat(0) { Row = 2 }; // YES
        if (o is Seat { Row: 3 }) {} // YES
        Book(Row: 4);
      }
    }`,
    },
  ],
  [
    "a Java enum's case labels",
    "Kind.SPACE",
    "all",
    {
      "A.java": `enum Kind { SPACE } enum Key { SPACE }
    class A { void f(Kind kind, Key key) {
      switch (kind) { case SPACE: break; } // YES
      switch (key) { case SPACE: break; }
    } }`,
    },
  ],
  [
    "one overload, by its number of arguments",
    "A.java#A.put~2",
    "callers",
    {
      "A.java": `class A {
      void put(int a) {}
      void put(int a, int b) {}
      void f() {
        put(1);
        put(1, g(2, 3)); // YES
      }
    }`,
    },
  ],
  [
    "calls through variables",
    "weighParcel",
    "callers",
    {
      "impl.ts": "export function weighParcel() {}",
      "facade.ts":
        'import { weighParcel } from "./impl";\nexport const weigh = weighParcel;\nfunction f() {\n  const g = weighParcel;\n  g(); // YES\n}',
      "use.ts": 'import { weigh } from "./facade";\nweigh(); // YES',
    },
  ],
  [
    "a C# extension method",
    "Totals.Sum",
    "callers",
    {
      "a.cs": `class Cart {} class Gift : Cart {} class Bill { public int Sum() => 1; }
    static class Totals { public static int Sum(this Cart cart) => 0; }
    class Use { void F(Gift gift, Bill bill, dynamic any) {
      gift.Sum(); // YES
      Totals.Sum(gift); // YES
      bill.Sum();
      any.Sum(); // MAYBE
    } }`,
    },
  ],
  [
    "a Go receiver from outside the project",
    "Bag.Set",
    "callers",
    {
      "go.mod": "module a\n",
      "a.go": `package a
    import ("reflect"; "sync/atomic")
    type Bag struct{}
    type Bags []*Bag
    func (b *Bag) Set(k string) {}
    func f(all Bags, v reflect.Value, p atomic.Pointer[Bag]) {
      all[0].Set("k") // YES
      v.Set(v)
      v.Field(0).Set(v)
      p.Load().Set("k") // MAYBE
    }`,
    },
  ],
  [
    "Python's with, except and reassignment",
    "Link.close",
    "callers",
    {
      "a.py": `class Link(Exception):
    next: "Link"
    async def __aenter__(self) -> "Link": ...
    def close(self): ...
async def f(first: Link):
    async with Link() as link:
        link.close() # YES
    try: pass
    except Link as error:
        error.close() # YES
    node = first
    node = node.next
    node.close() # YES
    getattr(first, "close")() # YES
    open("f").close()`,
    },
  ],
  [
    "a module that is loaded at run time",
    "add",
    "callers",
    {
      "m.py": "def add(): pass",
      "u.py":
        'import importlib\nx = importlib.import_module("m")\nx.add() # YES\ndef f(any):\n    any.add() # MAYBE',
    },
  ],
  [
    "a member that is named by a string",
    "C.add",
    "callers",
    { "a.ts": 'class C { add() {} }\nnew C()["add"](); // YES\nlog("add");' },
  ],
  [
    "JSDoc's types",
    "Option.name",
    "callers",
    {
      "a.js": `class Option { name() {} }
    /** @param {Option} option
     *  @param {Unheard} other */
    function f(option, other) {
      option.name(); // YES
      other.name(); // MAYBE
    }`,
    },
  ],
  [
    "a C# attribute's short name",
    "AuditedAttribute",
    "all",
    {
      "A.cs": "public class AuditedAttribute : Attribute { }",
      "B.cs": "[Audited] // YES\npublic class Ledger { bool Audited;\n bool F() => Audited; }",
    },
  ],
  [
    "any case in PHP",
    "slugify",
    "callers",
    { "a.php": "<?php\nfunction slugify() {}", "b.php": "<?php\nSlugIfy(); // YES" },
  ],
  [
    "a Svelte store",
    "count",
    "all",
    {
      "store.ts": "export const count = writable(0);",
      "A.svelte": '<script>\nimport { count } from "./store"; // YES\nlog($count); // YES\n</script>',
    },
  ],
  [
    "a Vue tag in kebab case",
    "PriceTag",
    "all",
    {
      "ui.ts": "export const PriceTag = {};",
      "A.vue": "<template>\n<price-tag /> MAYBE\n<price-tag-list />\n</template>",
    },
  ],
  [
    "an anonymous subclass",
    "Base",
    "implementations",
    { "a.ts": "class Base {}\nregister(class extends Base {}); // YES\nnew Base();" },
  ],
])("%s", async (_, symbol, relation, files) => {
  await expectMarked(files, symbol, relation);
});

test("a chain of assignments declares siblings", async () => {
  project({ "a.py": "A = B = 1\n" });
  expect((await dowse.findSymbols({ path: "a.py" })).symbols.map(({ id }) => id)).toEqual([
    "a.py#A",
    "a.py#B",
  ]);
});

test("a rename writes another spelling where it is resolved, and asks where it is not", async () => {
  project({ "A.cs": "class AuditedAttribute { }\n", "B.cs": "[Audited]\nclass Ledger { }\n" });
  const rename = (query, replacement, more) =>
    dowse.replace({ type: "symbol", query, replacement, dryRun: false, ...more });
  const textOf = async (path) => (await dowse.read({ locators: [path] })).items[0].text;
  await rename("AuditedAttribute", "TrackedAttribute");
  expect(await textOf("B.cs")).toBe("[Tracked]\nclass Ledger { }");

  project({ "ui.ts": "export const PriceTag = {};\n", "A.vue": "<template><price-tag /></template>\n" });
  await expect(rename("PriceTag", "CostTag")).rejects.toMatchObject({ code: "undecided" });
  await rename("PriceTag", "CostTag", { undecided: ["rename"] });
  expect(await textOf("A.vue")).toBe("<template><cost-tag /></template>");
});
