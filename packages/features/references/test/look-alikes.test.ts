// Receivers that seem at first sight to have one type, and have another. Taking the first would leave a use out.
import { test } from "vitest";
import { expectMarked, GO, PYTHON, RUST, SCRIPT } from "./marked.ts";

test.each([
  [
    "a Go slice",
    "Cart.Add",
    {
      "a.go": `${GO}type Carts []Cart
func (c Carts) Add() {}
func f(all []Cart, named Carts) {
  all[1:][0].Add() // YES
  named[1:].Add()
  named[:2:3][0].Add() // YES
}`,
    },
  ],
  [
    "a Go function's later results",
    "Cart.Add",
    {
      "a.go": `${GO}func pair() (Bag, Cart)
func three() (a, b Bag, c Cart)
var A, B = pair()
var C, D = Bag{}, Cart{}
func f() {
  a, b := pair()
  _, c, d := three()
  a.Add(); c.Add(); A.Add(); C.Add()
  b.Add() // YES
  d.Add() // YES
  B.Add() // YES
  D.Add() // YES
}`,
    },
  ],
  [
    "a Go receiver's type parameter",
    "Cart.Add",
    {
      "a.go": `${GO}type Stack[T any] struct{}
func (s Stack[T]) Top() T
func (s *Stack[T]) Pop() T
func f(s Stack[Cart]) {
  s.Top().Add() // MAYBE
  s.Pop().Add() // MAYBE
}`,
    },
  ],
  [
    "the least deep of a Go struct's embedded methods",
    "Bag.Add",
    {
      "a.go": `${GO}type Inner struct{ Cart }
type Outer struct { Inner; Bag }
func f(o Outer) { o.Add() } // YES`,
    },
  ],
  [
    "a Rust index that may be a range",
    "Cart.len",
    {
      "a.rs": `${RUST}fn f(all: Vec<Cart>, grid: Vec<Vec<Cart>>, range: Range<usize>, at: usize) {
  all[range].len(); // MAYBE
  grid[range][0].len(); // MAYBE
  all[1..].len();
  all[at].len(); // YES
  all[g() + 1].len(); // YES
}`,
    },
  ],
  [
    "a Rust wrapper, or a type left to the compiler",
    "Cart.add",
    {
      "a.rs": `${RUST}fn f(lazy: other::Lazy<Cart>, out: other::Out<'_, u8>, all: Vec<Cart>) {
  lazy.add(); // MAYBE
  out.add();
  all[g()].add(); // YES
  let some: Vec<_> = g();
  some[0].add(); // MAYBE
}`,
    },
  ],
  [
    "a Python slice with only a step",
    "Cart.add",
    {
      "a.py": `${PYTHON}def f(all: list[Cart]):
  all[::-1][0].add() # YES
  return {Bag: Cart()}[Bag].add() # MAYBE`,
    },
  ],
  [
    "what a Python pattern captures",
    "Cart.add",
    {
      "a.py": `${PYTHON}def f(value):
  match value:
    case [a, *b]:
      a.add() # MAYBE
      b.add() # MAYBE
    case Bag(inner=c):
      c.add() # MAYBE
    case Cart() as d:
      d.add() # YES`,
    },
  ],
  [
    "a Python variable that another function sets",
    "Cart.add",
    {
      "a.py": `${PYTHON}shared = Bag()
def f():
  own = Bag()
  def g():
    global shared
    nonlocal own
    shared = Cart()
    own = Cart()
  own.add() # MAYBE
shared.add() # MAYBE`,
    },
  ],
  [
    "an override on the second side of a diamond",
    "Right.add",
    {
      "a.py": `${PYTHON}class Left(Cart): pass
class Right(Cart):
  def add(self): pass
class Both(Left, Right): pass
Both().add() # YES`,
    },
  ],
  [
    "a JavaScript variable that is given another value",
    "Cart.add",
    {
      "a.js": `${SCRIPT}let shared = new Bag();
function f(other, all) {
  shared = new Cart();
  shared.add(); // MAYBE
  let [a, b, c] = [new Bag()];
  a = new Cart(); ({ b } = other); for (c of all);
  a.add(); // MAYBE
  b.add(); // MAYBE
  c.add(); // MAYBE
  if (other) { var d = new Cart(); }
  d.add(); // YES
}`,
    },
  ],
  [
    "a TypeScript variable that is given another value",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(other: any) {
  let a = new Cart(), b;
  a = other; b = new Cart();
  a.add(); // YES
  b.add(); // MAYBE
  if (other instanceof Bag) { other = a; other.add(); } // MAYBE
}`,
    },
  ],
  [
    "brackets after a postfix operator",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(bag: Bag, all?: Cart[], make?: (bag: Bag) => Cart) {
  all![0].add(); // YES
  all?.[0].add(); // YES
  make?.(bag).add(); // YES
  make!(bag).add(); // YES
}`,
    },
  ],
  [
    "brackets after a question mark or a macro's name",
    "Cart.add",
    {
      "a.rs": `${RUST}fn f(bag: Bag, all: Option<Vec<Cart>>) {
  convert!(bag).add(); // MAYBE
  all?[0].add(); // YES
}`,
    },
  ],
  [
    "a union with an alias that cannot be followed",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}type Held<T> = T extends string ? Cart : never;
function f(one: Bag | Held<string>) { one.add(); } // MAYBE`,
    },
  ],
  [
    "a field of a library's object or of the global one",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(event: CustomEvent, form: FormData) {
  form.add();
  event.detail.cart.add(); // MAYBE
  window.cart.add(); // MAYBE
  document.body.classList.add();
}`,
    },
  ],
  [
    "a variable that only an assignment declares",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f() {
  using cart = new Cart();
  cart.add(); // MAYBE
}`,
    },
  ],
  [
    "a Rust method that hands on to another trait's of its name",
    "Plain.on",
    {
      "a.rs": `trait Plain { fn on(&self); }
trait Marked { fn on(&self, mark: u8); }
impl<R: Plain> Marked for R { fn on(&self, mark: u8) { self.on() } } // MAYBE
impl<R: Plain> Plain for &R { fn on(&self) { (**self).on() } } // YES`,
    },
  ],
  [
    "a project's own cast, sorted or logger",
    "Cart.add",
    {
      "a.py": `${PYTHON}def cast(kind): return Cart()
cast(Bag).add() # YES`,
      "b.py": `import logging
from a import Bag, cast
from lib import sorted
def f(bags: list[Bag]):
  cast(Bag).add() # YES
  sorted(bags)[0].add() # MAYBE
  logging.getLogger("a").add() # MAYBE`,
    },
  ],
  [
    "a project's own Record or Map",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}class Record<K, V> { constructor(public key: K) {} }
class Map<K, V> { get(value: V): K {} }
export { Cart, Bag, Map };
function f(record: Record<Cart, Bag>, map: Map<Cart, Bag>) {
  record.key.add(); // MAYBE
  map.get(new Bag()).add(); // MAYBE
}`,
      "b.ts": `import { Cart, Bag, Map } from "./a";
function f(map: Map<Cart, Bag>) { map.get(new Bag()).add(); } // MAYBE`,
    },
  ],
  [
    "an impl for a type of another module that has a namesake here",
    "src/a.rs#Cart.add",
    {
      "src/lib.rs": "mod a;\nmod b;",
      "src/a.rs": "pub struct Cart;\nimpl Cart { pub fn add(&self) {} }",
      "src/b.rs": `${RUST}impl crate::a::Cart { fn f(&self) { self.add() } } // YES
impl From<super::a::Cart> for Cart { fn g(&self) { self.add() } }`,
    },
  ],
  [
    "a C++ iterator",
    "Cart.add",
    {
      "a.cpp": "struct Cart { void add(); };\nvoid f(std::vector<Cart>::iterator at) { at->add(); } // MAYBE",
    },
  ],
  [
    "a PHP variable that a list sets",
    "Cart.add",
    {
      "a.php": `<?php class Cart { function add() {} }
class Bag { function add() {} }
function f($all) { $one = new Bag(); [$one] = $all; $one->add(); } // MAYBE`,
    },
  ],
  [
    "the type of a TypeScript member",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}interface Shop { carts: Cart[] }
type Carts = Shop["carts"];
function f(all: Carts, one: Carts[number]) {
  all[0].add(); // YES
  one.add(); // YES
}`,
    },
  ],
])("%s", async (_, symbol, files) => {
  await expectMarked(files, symbol);
});
