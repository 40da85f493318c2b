import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { dowse, expectMarked, places, project, root } from "./marked.ts";

test("TypeScript: imports, aliases, re-exports, tsconfig paths and workspace packages", async () => {
  const { namesakes } = await expectMarked(
    {
      "package.json": '{ "dependencies": { "lodash": "4" } }',
      "tsconfig.base.json": '{ // shared\n "compilerOptions": { "paths": { "@/*": ["./lib/src/*"], }, } }',
      "app/tsconfig.json": '{ "extends": "../tsconfig.base" }',
      "lib/package.json": '{ "name": "@shop/lib", "exports": { ".": { "import": "./dist/index.js" } } }',
      "lib/src/price.ts": "export function price() {}\nprice(); // YES\nexport default price;",
      "lib/src/index.ts": 'export * from "./all.js";\nexport { price as cost } from "./price";',
      "lib/src/all.ts":
        'export * from "./price";\nexport * from "./index";\nexport * as prices from "./price";',
      "app/a.ts": 'import { price as p } from "@/price";\np(); // YES\nfunction f(p) {\n p();\n}',
      "app/b.ts": 'import { cost } from "@shop/lib";\ncost(); // YES',
      "app/c.tsx":
        'import * as lib from "@shop/lib";\nlib.prices.price(); // YES\n<b>price() {"price()"}</b>; // price()',
      "app/d.ts": 'import anything from "../lib/src/price";\nanything(); // YES',
      "app/e.ts": 'const { price: q } = await import("@/price");\nq(); // YES',
      "app/f.ts": 'import { price } from "lodash";\nprice();',
      "app/g.ts": "function price() {}\nprice();",
      "app/h.ts": 'import { price } from "~/nowhere";\nprice(); // MAYBE',
      ".config/i.mjs": 'import { price } from "../lib/src/price.js";\nprice(); // YES',
    },
    "lib/src/price.ts#price",
  );
  expect(namesakes).toBe(2);
});

test("TypeScript: receivers that are declared, constructed, returned or inherited", async () => {
  await expectMarked(
    {
      "cart.ts": `export interface Adder { add(): void }
        export class Cart implements Adder {
          add() {}
          fill() {
            this.add(); // YES
            run(function () { this.add(); }); // MAYBE
          }
        }
        export class Gift extends Cart {}
        export class Bag extends Cart {
          add() { super.add(); } // YES
        }
        export const open = async (): Promise<Cart | undefined> => new Cart();`,
      "use.ts": `import { type Adder, Bag, Cart, Gift, open } from "./cart";
        class Sum { add() {} }
        function each<T>(limit: T, visit?: (this: Sum, index: T, cart: Cart) => void) {}
        class Shop {
          constructor(private carts: Cart[]) {}
          async run(cart: Cart, adder: Adder, bag: Bag, thing: any, sum: Sum) {
            cart.add(); // YES
            new Gift().add(); // YES
            (await open())?.add(); // YES
            for (const one of this.carts) one.add(); // YES
            this.carts.find(Boolean)!.add(); // YES
            this.carts.forEach((one) => one.add()); // YES
            each(1, async (index, one) => one.add()); // YES
            adder.add(); // YES
            bag.add(); // YES
            thing.add(); // MAYBE
            sum.add();
            new Set().add();
          }
        }`,
    },
    "Cart.add",
  );
});

test("a call through a base or an override says so, and a sibling's is never resolved", async () => {
  const { references } = await expectMarked(
    {
      "a.ts": `interface Animal { speak(): void }
        class Dog implements Animal { speak() {} }
        class Pup extends Dog { speak() {} }
        class Cat implements Animal { speak() {} }
        function run(animal: Animal, dog: Dog, pup: Pup, cat: Cat) {
          pup.speak(); // YES
          animal.speak(); // YES
          dog.speak(); // YES
          cat.speak(); // MAYBE
        }`,
    },
    "Dog.speak",
  );
  expect(references.map(({ via }) => via)).toEqual([undefined, "base", "override", undefined]);
});

test("a call that reaches the base but cannot reach this override is not resolved", async () => {
  await expectMarked(
    {
      "a.py": `class Animal:
    def speak(self): pass
    def greet(self): self.speak()  # YES
class Dog(Animal):
    def speak(self): super().speak()  # MAYBE
class Cat(Animal):
    def purr(self): self.speak()  # MAYBE`,
    },
    "Dog.speak",
  );
});

test("TypeScript: unions, fallbacks, annotated fields and a borrowed this", async () => {
  await expectMarked(
    {
      "a.ts": `class Gift { wrap() {} }
        class Sum { add() {} }
        class Tax { add() {} }
        class Cart {
          spare: Cart;
          constructor(make: any) { this.spare = make(); }
          add() {}
          run(one: Cart | Gift, two: Cart | Sum, three: Sum | Tax, four: Cart | Set<number>, both: Gift & Cart, given?: Cart) {
            this.spare.add(); // YES
            if (one instanceof Cart) one.add(); // YES
            two.add(); // MAYBE
            three.add();
            both.add(); // YES
            four.add(); // MAYBE
            (given ?? new Cart()).add(); // YES
            (given ? new Cart() : null)?.add(); // YES
            (given ? new Cart() : new Sum()).add(); // MAYBE
            (given ? anything() : new Cart()).add(); // MAYBE
            for (const cart of [new Cart(), new Sum()]) cart.add(); // MAYBE
            for (const cart of [new Cart()]) cart.add(); // YES
            watch({ next: () => this.add() }); // YES
            const self = this;
            return class Inner {
              add() { self.add(); } // YES
              again() { this.add(); }
            };
          }
        }`,
    },
    "Cart.add",
  );
});

test("JavaScript: CommonJS", async () => {
  await expectMarked(
    {
      "price.js": "function price() {}\nmodule.exports = price;",
      "index.js": 'const price = require("./price");\nmodule.exports = { price };',
      "a.js": 'const quote = require("./price");\nquote(); // YES',
      "b.js": 'const { price } = require(".");\nprice(); // YES\nrequire("./index").price(); // YES',
    },
    "price",
  );
});

test("Python: packages, aliases, self and inheritance", async () => {
  const files = {
    "src/shop/__init__.py": "from .cart import Cart as Basket",
    "src/shop/cart.py": `class Cart:
    def add(self): pass
    def fill(self):
        self.add()  # YES
        add()
class Gift(Cart):
    def wrap(self):
        super().add()  # YES`,
    "tests/test_cart.py": `import shop.cart
from shop import Basket, cart as c
class Case:
    def set_up(self):
        self.cart = Basket()
    def test(self, typed: "c.Gift | None", thing):
        self.cart.add()  # YES
        typed.add()  # YES
        shop.cart.Cart().add()  # YES
        thing.add()  # MAYBE
        seen: set[int] = set()
        seen.add()`,
  };
  await expectMarked(files, "Cart.add");
  expect(places(await dowse.findReferences({ symbol: "Cart", relation: "callers" }))).toEqual([
    "tests/test_cart.py:5 resolved",
    "tests/test_cart.py:9 resolved",
  ]);
});

test("Python: every return counts, and so do cls() and __class__", async () => {
  await expectMarked(
    {
      "a.py": `class Sum:
    def add(self): pass
class Cart:
    def add(self): pass
    @classmethod
    def empty(cls): return cls()
    def copy(self): return self.__class__()
    def again(self) -> typing.Self: ...
def pick(flag):
    if flag: return Cart()
    return Sum()
def plain(flag):
    def other(): return Sum()
    if flag: return None
    return Cart()
Cart.empty().copy().again().add()  # YES
pick(1).add()  # MAYBE
plain(1).add()  # YES`,
    },
    "Cart.add",
  );
});

test("a name may start with its module or package, and a slip gets suggestions", async () => {
  project({
    "src/shop/text.py": "def slug(): pass\nslug()",
    "src/shop/tags.py": "def slug(): pass",
    "web/server.go": "package web\ntype Server struct{}\nfunc (s *Server) Serve() { s.Serve() }",
  });
  for (const [name, id] of [
    ["shop.text.slug", "src/shop/text.py#slug"],
    ["web.(*Server).Serve", "web/server.go#Server.Serve"],
  ]) {
    expect((await dowse.findReferences({ symbol: name })).definitions).toMatchObject([{ id }]);
    expect((await dowse.findSymbols({ name })).symbols).toMatchObject([{ id }]);
    expect((await dowse.read({ locators: [name] })).items).toMatchObject([{ id }]);
  }
  await expect(dowse.findReferences({ symbol: "Server.Serv" })).rejects.toMatchObject({
    hint: expect.stringContaining("web/server.go#Server.Serve"),
  });
  expect((await dowse.findReferences({ symbol: "Servre" })).warnings.join()).toContain("#Server.Serve");
});

const GO = {
  "go.mod": "module example.com/shop",
  "v2/cart.go": "package cart\ntype Cart struct{}\nfunc New() (*Cart, error) { return nil, nil }",
  "v2/add.go": "package cart\nfunc (c *Cart) Add() {}\nfunc (c *Cart) fill() {\n c.Add() // YES\n}",
  "main.go": `package main
import "example.com/shop/v2"
type Gift struct{ *cart.Cart }
type Adder interface{ Add() }
type Sum struct{}
func (Sum) Add(n int) {}
func run(gifts []Gift, adder Adder) {
  cart, _ := cart.New()
  cart.Add() // YES
  for _, gift := range gifts {
    gift.Add() // YES
  }
  adder.Add() // YES
  Sum{}.Add(1)
  byName := make(map[string]*Gift, 4)
  byName["a"].Add() // YES
  switch one := adder.(type) {
  case *Gift:
    one.Add() // YES
  case Gift, Other:
    one.Add() // MAYBE
  }
}`,
};

test("Go: packages, embedding and interfaces", async () => {
  await expectMarked(GO, "Cart.Add");
  const implementers = await dowse.findReferences({ symbol: "Adder", relation: "implementations" });
  expect(implementers.references.map(({ scope }) => scope)).toContain("v2/cart.go#Cart");
  expect(implementers.references.map(({ scope }) => scope)).not.toContain("main.go#Sum");
});

test("Go: an unexported name is looked for in its own package alone", async () => {
  await expectMarked(
    {
      "a/a.go": "package a\ntype T struct{}\nfunc (T) fill() {}",
      "a/b.go": "package a\nfunc run(t T) {\n t.fill() // YES\n find().fill() // YES\n}",
      "b/b.go": "package b\nfunc run() { find().fill() }",
    },
    "T.fill",
  );
});

test("Go: an implementation is resolved only if its types match", async () => {
  const files = {
    "a.go": `package a
type Mover interface{ Move(int, int, <-chan io.Reader) (any, error) }
type Car struct{} // YES
func (c *Car) Move(x, y int, in <-chan Reader) (out interface{}, err error) {}
type Pen struct{} // MAYBE
func (Pen) Move(x, y int, in <-chan Reader) error {}
type Dot struct{}
func (Dot) Move() {}`,
  };
  await expectMarked(files, "Mover", "implementations");
  const methods = await dowse.findReferences({ symbol: "Mover.Move", relation: "implementations" });
  expect(places(methods)).toEqual(["a.go:4 resolved", "a.go:6 possible"]);
});

test("Rust: modules, impl blocks in other files, and macro arguments", async () => {
  await expectMarked(
    {
      "Cargo.toml": '[package]\nname = "my-shop"',
      "src/lib.rs": "mod cart;\nmod ops;\npub use cart::{Cart as Basket, Sum};",
      "src/cart/mod.rs":
        "pub struct Cart;\npub struct Sum;\nimpl Sum { pub fn add(&self) {} }\nimpl Cart { pub fn open() -> Option<Self> { None } }",
      "src/ops.rs": `use crate::cart::*;
        impl Cart {
          pub fn add(&self) {}
          fn fill(&self, sum: &Sum) {
            self.add(); // YES
            Self::add(self); // YES
            assert!(self.add()); // YES
            sum.add();
          }
        }
        mod tests {
          use super::*;
          fn one(cart: Box<Cart>) { cart.add(); } // YES
        }`,
      "tests/it.rs": "fn it() {\n my_shop::Basket::open().unwrap().add(); // YES\n}",
    },
    "Cart::add",
  );
});

test("Java: packages, static imports and an implicit this", async () => {
  await expectMarked(
    {
      "main/shop/Cart.java":
        "package shop;\npublic class Cart {\n public void add() {}\n void fill() { add(); } // YES\n}",
      "main/shop/Gift.java":
        "package shop;\npublic class Gift extends Cart {\n void wrap(int add) { add(); } // YES\n}",
      "main/other/Cart.java":
        "package other;\npublic class Cart {\n void add() {}\n void fill() { add(); }\n}",
      "test/app/Use.java": `package app;
        import shop.*;
        import java.util.List;
        class Use {
          private List<Gift> gifts;
          void run(other.Cart wrong) {
            gifts.get(0).add(); // YES
            var cart = new shop.Cart();
            cart.add(); // YES
            gifts.forEach(gift -> gift.add()); // YES
            gifts.add();
            wrong.add();
          }
        }`,
    },
    "main/shop/Cart.java#Cart.add",
  );
});

test("C: one global definition, its prototype, and a static namesake", async () => {
  await expectMarked(
    {
      "price.h": "int price(void);",
      "price.c": "int price(void) { return 1; }",
      "a.c": '#include "price.h"\nint a(void) { return price(); } // YES',
      "b.c": "static int price(void) { return 2; }\nint b(void) { return price(); }",
    },
    "price.c#price",
  );
});

const CHAIN = {
  "src/a.ts": "export function a() {}\nexport function b() {\n  a();\n  console.log(x.y());\n}",
  "src/c.ts": 'import { b } from "./a";\nexport const c = () => [1].map(() => b() + c());',
  "test/c.test.ts": 'import { c } from "../src/c";\nit("works", () => c());',
};

test("depth follows callers up to the tests, and callees down", async () => {
  project(CHAIN);
  const up = await dowse.findReferences({ symbol: "a", relation: "callers", depth: 3 });
  expect(up.references.map(({ path, depth = 1 }) => `${depth} ${path}`)).toEqual([
    "1 src/a.ts",
    "2 src/c.ts",
    "3 src/c.ts",
    "3 test/c.test.ts",
  ]);
  expect(up.tests).toEqual(["test/c.test.ts"]);
  const down = await dowse.findReferences({ symbol: "c", relation: "callees", depth: 2 });
  expect(down.references.map(({ target }) => target)).toEqual(["src/a.ts#b", "src/c.ts#c", "src/a.ts#a"]);
});

test("an edit shows in the next answer, and pages continue from a searchId", async () => {
  project(CHAIN);
  expect((await dowse.findReferences({ symbol: "a" })).total).toBe(1);
  writeFiles(root, { "src/d.ts": 'import { a } from "./a";\na();' });
  const first = await dowse.findReferences({ symbol: "a", limit: 2 });
  expect(first.references.map(({ kind }) => kind)).toEqual(["call", "import"]);
  const next = await dowse.findReferences({ searchId: first.searchId, offset: first.nextOffset });
  expect(places(next)).toEqual(["src/d.ts:2 resolved"]);
  expect((await dowse.findReferences({ symbol: "a", path: "src/d.ts" })).total).toBe(2);
});

test("implementations of a type and of a method, however indirect", async () => {
  project({
    "a.ts":
      "export interface Shape { area(): number }\nexport class Square implements Shape {\n area() {}\n}",
    "b.ts": 'import { Square as Base } from "./a";\nclass Tile extends Base {\n area() {}\n}',
  });
  const scopes = async (symbol) =>
    (await dowse.findReferences({ symbol, relation: "implementations" })).references.map(
      ({ scope }) => scope,
    );
  expect(await scopes("Shape")).toEqual(["a.ts#Square", "b.ts#Tile"]);
  expect(await scopes("Shape.area")).toEqual(["a.ts#Square.area", "b.ts#Tile.area"]);
  expect(await scopes("area")).toEqual(["a.ts#Square.area", "b.ts#Tile.area"]);
});

test("an ambiguous, missing or undeclared symbol says so", async () => {
  project({ "a.py": "class A:\n  def run(self): open()\nclass B:\n  def run(self): pass" });
  await expect(dowse.findReferences({ symbol: "run" })).rejects.toMatchObject({
    code: "ambiguous",
    message: expect.stringContaining("a.py#B.run"),
  });
  await expect(dowse.findReferences({ symbol: "A.walk" })).rejects.toMatchObject({ code: "not_found" });
  await expect(dowse.findReferences({})).rejects.toMatchObject({ code: "bad_input" });
  const undeclared = await dowse.findReferences({ symbol: "open" });
  expect(places(undeclared)).toEqual(["a.py:2 possible"]);
  expect(undeclared.warnings.join()).toContain("No definition of open");
});

test("no import or config leads out of the root", async () => {
  const outside = makeTree({
    "again.ts": `export * from "${root}/a";export * from "../${root.split("/").at(-1)}/a";`,
  });
  project({
    "a.ts": "export function a() {}",
    "b.ts": `import { a } from "../${outside.split("/").at(-1)}/again";\na();`,
    "c.ts": 'import { a } from "./link/again";\na();',
  });
  symlinkSync(outside, join(root, "link"), "junction");
  expect(places(await dowse.findReferences({ symbol: "a", relation: "callers" }))).toEqual([
    "b.ts:2 possible",
    "c.ts:2 possible",
  ]);
});

test("Ruby, with no imports to go by: what is constructed is resolved, and the rest is possible", async () => {
  await expectMarked(
    {
      "cart.rb":
        "class Cart\n  def add; end\n  def fill; add(); end # YES\nend\nclass Sum\n  def add; end\nend",
      "use.rb": "def run(thing)\n  Cart.new(1).add # YES\n  thing.add # MAYBE\n  Sum.new.add\nend",
    },
    "Cart.add",
  );
});

test("what follows TypeScript that the grammar misreads is still found", async () => {
  await expectMarked(
    {
      "a.ts": `export interface Factory<in out A> {
          <T extends A | null>(fn: T): T
          // named
          <T extends A | null>(name: string, fn: T): T
        }
        export function make() {}`,
      "b.ts": 'import { make } from "./a"\ntype T = `a \\` b`\nclass B extends make<T>(1) {} // YES',
    },
    "make",
  );
  expect((await dowse.check({ path: "." })).errors).toEqual([]);
});

test("of the possible uses, those in code come before mere text", async () => {
  const { json } = open({
    Earthfile: "# ripen it\n",
    "z.py": "class Kiwi:\n    def ripen(self): pass\ndef f(x):\n    x.ripen()\n",
  });
  const { references } = await json("findReferences", { symbol: "Kiwi.ripen" });
  expect(references.map(({ path }) => path)).toEqual(["z.py", "Earthfile"]);
});
