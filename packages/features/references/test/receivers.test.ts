// Receivers whose type is not simply declared.
import { test } from "vitest";
import { expectMarked, GO, PYTHON, RUST, SCRIPT } from "./marked.ts";

test.each([
  [
    "Python's tuples",
    "Cart.add",
    {
      "a.py": `class Cart:
  def add(self): pass
class Bag:
  def add(self): pass
def pair() -> tuple[Cart | None, Bag]: ...
def f(rows: list[tuple[Bag, Cart]], carts: tuple[Cart, ...], three: tuple[Bag, Bag, Cart], other):
  a, b = pair()
  a.add() # YES
  b.add()
  for i, (c, d) in enumerate(rows):
    c.add()
    d.add() # YES
  for e in sorted(carts, key=id):
    e.add() # YES
  g, *rest, h = three
  g.add()
  h.add() # MAYBE
  for j, k in enumerate(other):
    k.add() # MAYBE`,
    },
  ],
  [
    "Python's dicts, slices and loops over a class",
    "Cart.add",
    {
      "a.py": `from collections.abc import Iterator, Mapping
class Cart:
  def add(self): pass
class Bag:
  def add(self): pass
class Shop:
  def __getitem__(self, key) -> Bag: ...
  def __iter__(self) -> Iterator[Cart]: ...
class Lookup(Mapping):
  def __getitem__(self, key) -> Bag: ...
class Row:
  def __getitem__(self, at) -> Cart: ...
def f(owners: dict[Bag, Cart], carts: list[Cart], shop: Shop, lookup: Lookup, row: Row):
  owners[0].add() # YES
  owners.pop(0, f).add() # MAYBE
  for a in owners:
    a.add()
  for b in owners.values():
    b.add() # YES
  for c, d in owners.items():
    c.add()
    d.add() # YES
  for e in carts[1:]:
    e.add() # YES
  shop[0].add()
  for g in shop:
    g.add() # YES
  for h in sorted(lookup):
    h.add() # MAYBE
  for i in row:
    i.add() # YES`,
    },
  ],
  [
    "Rust's super",
    "src/lib.rs#add",
    {
      "src/lib.rs": "mod a;\nfn add() {}",
      "src/a.rs": `fn add() {}
struct Cart;
impl Cart {
  fn f(&self) { super::add() } // YES
}
fn g() { super::add() } // YES
mod inner {
  fn h() { super::add() }
  fn i() { super::super::add() } // YES
}`,
    },
  ],
  [
    "Rust's lifetimes, tuples and match",
    "Cart.add",
    {
      "src/lib.rs": `struct Cart<'a>(&'a u8);
impl Cart<'_> { fn add(&self) {} }
struct Bag;
impl Bag { fn add(&self) {} }
fn load<'a>() -> Result<Cart<'a>, Bag> { todo!() }
fn f<'a, 'b>(cart: &'a Cart<'b>, rows: Vec<(Bag, Cart<'a>)>, three: (Bag, Bag, Cart<'a>)) {
  cart.add(); // YES
  for (_, (bag, mut one)) in rows.iter().enumerate() {
    bag.add();
    one.add(); // YES
  }
  for (_, rest) in &rows[1..] {
    rest.add(); // YES
  }
  let (.., last) = three;
  last.add(); // MAYBE
  let loaded = match load() { Ok(v) => v, Err(_) => return };
  loaded.add(); // YES
}`,
    },
  ],
  [
    "a Python type parameter",
    "Cart.add",
    {
      "a.py": `class Cart:
  def add(self): pass
def first[T](all: list[T]) -> T: ...
class Box[T, U: Cart]:
  item: T
  cart: U
def f(box: Box):
  first([Cart()]).add() # MAYBE
  box.item.add() # MAYBE
  box.cart.add() # YES`,
    },
  ],
  [
    "isinstance",
    "Cart.add",
    {
      "a.py": `class Cart:
  def add(self): pass
class Bag:
  def add(self): pass
def f(a, b, c, d):
  if isinstance(a, Cart):
    a.add() # YES
  elif b and isinstance(a, Bag):
    a.add()
  a.add() # MAYBE
  isinstance(b, Cart) and b.add() # YES
  isinstance(b, Cart) or b.add() # MAYBE
  if isinstance(d, Bag):
    d = b
    d.add() # MAYBE
  if not isinstance(c, Cart):
    return c.add() # MAYBE
  c.add() # YES
  try: pass
  except (Bag, Cart) as error: error.add() # MAYBE
  except Cart as error: error.add() # YES`,
    },
  ],
  [
    "instanceof, and a class inside a function",
    "Cart.add",
    {
      "a.ts": `function make(a: any) {
  class Cart {
    add() {}
    fill() { this.add(); } // YES
  }
  if (a instanceof Cart) a.add(); // YES
  else a.add(); // MAYBE
}`,
    },
  ],
  [
    "the overloads of a local function",
    "outer.clone",
    {
      "a.ts":
        "function outer() {\n  function clone<T>(a: T): T;\n  function clone(a: any) {}\n  clone(1); // YES\n}",
    },
  ],
  [
    "a function under a key",
    "start",
    {
      "a.ts": "function start() {}\nexport const api = { run: start, stop: start.name };\n",
      "b.ts":
        'import { api } from "./a";\napi.run(); // YES\napi.stop();\nconst other = { run() {} };\nother.run();',
    },
  ],
  [
    "a tuple's field, and a macro's variables",
    "Cart.add",
    {
      "lib.rs": `pub struct Cart;
    impl Cart { pub fn add(&self) {} }
    struct Wrapper(Cart);
    fn f(w: Wrapper, pair: (Wrapper, u8)) {
      w.0.add(); // MAYBE
      pair.0.0.add(); // MAYBE
      1.5.add();
    }
    macro_rules! fill { ($cart:expr) => {
      $cart.add(); // MAYBE
      $crate::Cart::add(&$cart); // MAYBE
    } }`,
    },
  ],
  [
    "the project's own iterator",
    "Node.name",
    {
      "lib.rs": `struct Node;
    struct Children;
    impl Node { fn name(&self) {} fn children(&self) -> Children { Children } }
    impl Iterator for Children { type Item = Node; fn next(&mut self) -> Option<Self::Item> { None } }
    fn f(node: Node) {
      for child in node.children() { child.name(); } // YES
      node.children().skip(1).for_each(|child| child.name()); // YES
      node.children().nth(1).unwrap().name(); // YES
      node.children().map(other).last().unwrap().name(); // MAYBE
    }`,
    },
  ],
  [
    "a test crate of several files",
    "suite",
    {
      "Cargo.toml": '[package]\nname = "a"\n',
      "tests/lib.rs": "mod words;\nfn suite() {}\n",
      "tests/words.rs": "fn f() { crate::suite(); } // YES",
    },
  ],
  [
    "the only member of its name that a Go package can reach",
    "Cart.add",
    {
      "a.go": `package a
    type Cart struct{}
    func (Cart) add() {}
    func first[T any](all []T) T { return all[0] }
    func f() { first([]Cart{}).add() } // YES`,
    },
  ],
])("calls through %s", async (_, symbol, files) => {
  await expectMarked(files, symbol);
});

test.each([
  [
    "a Go struct that has no name",
    "a.go#f.want",
    {
      "a.go": `package a
    func f() {
      cases := []struct{ want int }{
        {want: 1}, // YES
      }
      for _, one := range cases { print(one.want) } // YES
    }
    func g(all chan struct{ want int }) { print((<-all).want) }`,
    },
  ],
  [
    "the element of a Go function's own map type",
    "f.server.IP",
    {
      "a.go": `package a
    func f() {
      type server struct{ IP string }
      type servers map[string]server
      var all servers
      print(all["a"].IP) // YES
    }`,
    },
  ],
  [
    "Go literals that leave out their type",
    "Cart.size",
    {
      "a.go": `package a
    type Cart struct{ size int }
    type Bag struct{ size int }
    const size = 1
    var a = []*Cart{{size: 1}} // YES
    var b = map[string]Cart{"x": {size: 1}} // YES
    var c = []Bag{{size: 1}}
    var d = map[int]Cart{size: {}}`,
    },
  ],
  [
    "a Rust variant",
    "Shape.Square.side",
    {
      "lib.rs": `enum Shape { Square { side: u8 }, Cube { side: u8 } }
    fn f(shape: Shape) {
      let a = Shape::Square { side: 1 }; // YES
      if let Shape::Square { side: b } = shape {} // YES
      let c = Shape::Cube { side: 1 };
    }`,
    },
  ],
  [
    "a TypeScript literal of a declared type",
    "Cart.size",
    {
      "a.ts": `class Cart { size = 0 }
    class Bag { size = 0 }
    const a: Cart = { size: 1 }; // YES
    const b = (): Cart => ({ size: 1 }); // YES
    const c = { size: 1 } satisfies Bag;
    const d = { size: 1 } as const; // MAYBE
    function e(): Cart { return { size: 1 }; } // YES`,
    },
  ],
  [
    "a plain Python class, which no named argument sets",
    "File.mode",
    { "a.py": 'class File:\n  mode = "r"\nopen("a", mode="w")\nFile().mode # YES' },
  ],
  [
    "a Python data class, which one may",
    "File.mode",
    {
      "a.py":
        'from dataclasses import *\n@dataclass\nclass File:\n  mode: str\nreplace(File("r"), mode="w") # MAYBE',
    },
  ],
])("the fields of %s", async (_, symbol, files) => {
  await expectMarked(files, symbol, "all");
});

test.each([
  [
    "TypeScript's tuples and maps",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(pair: [Bag, Cart], owners: Map<Bag, Cart[]>, byName: Record<string, Cart>, open: [...Bag[], Cart]) {
  pair[0].add();
  pair[1].add(); // YES
  const [, a] = pair;
  a.add(); // YES
  for (const [b, carts] of owners) {
    b.add();
    carts[0].add(); // YES
  }
  owners.get(a)![0].add(); // YES
  byName.first.add(); // YES
  open[1].add(); // MAYBE
}`,
    },
  ],
  [
    "TypeScript's nameless types, functions and promises",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f({ cart, more }: {
  // The cart: it's first.
  readonly cart?: Cart
  more: { bag: Bag; make: () => Cart[], add(): void }
}, later: Promise<Cart>, other: any) {
  cart.add(); // YES
  more.bag.add();
  more.make()[0].add(); // YES
  more.add(); // MAYBE
  later.then((one) => one.add()); // YES
  other.then((one) => one.add()); // MAYBE
}`,
    },
  ],
  [
    "a copy of objects",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}interface Options { cart: Cart }
function f(given: Options, defaults: Options) {
  const own = { ...given };
  const all = { ...defaults, ...own, };
  all.cart.add(); // YES
  const more = { ...given, cart: new Bag() };
  more.cart.add(); // MAYBE
}`,
    },
  ],
  [
    "TypeScript's type tests",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}class Big extends Cart { add() {} }
declare function isCart(value: unknown): value is Cart;
declare function isBag(value: unknown): value is Bag;
declare function isFull(value: unknown): boolean;
function f(a: any, b: Bag | Cart, c: any, d: Cart) {
  if (c && isCart(a) && a.add()) {} // YES
  if (c || isCart(a)) a.add(); // MAYBE
  if (isFull(a)) a.add(); // MAYBE
  if (isFull(d)) d.add(); // YES
  if (isBag(b)) b.add();
  if (!c || !(c instanceof Cart)) return;
  c.add(); // YES
  if (!isCart(a)) { f(); throw c; }
  a.add(); // YES
}`,
    },
  ],
  [
    "Python's context managers, casts and bare tuples",
    "Cart.add",
    {
      "a.py": `import contextlib, typing
${PYTHON}T, U = typing.TypeVar("T"), typing.TypeVar("U")
class Base:
  def __enter__(self: T) -> T: ...
  def other(self: T) -> U: ...
class Big(Base, Cart): pass
@contextlib.contextmanager
def opened() -> typing.Iterator[Cart]: ...
def f(value, make: typing.Callable[[], Cart], carts: set[Cart]):
  with Big() as a, opened() as b:
    a.add() # YES
    a.other().add() # MAYBE
    b.add() # YES
  typing.cast(Cart, value).add() # YES
  make().add() # YES
  list(carts)[0].add() # YES
  c, d = Bag(), Cart()
  c.add()
  d.add() # YES`,
    },
  ],
  [
    "Rust's maps, tuple fields, clones and where clauses",
    "Cart.add",
    {
      "a.rs": `${RUST}fn f<F>(owners: HashMap<Bag, Cart>, pair: (Bag, Cart), make: F) where F: Fn() -> Cart, Bag: Sized {
  owners.get(&Bag).unwrap().add(); // YES
  for (a, b) in &owners {
    a.add();
    b.add(); // YES
  }
  pair.0.add();
  pair.1.clone().add(); // YES
  Cart::default().add(); // YES
  make().add(); // YES
}`,
    },
  ],
  [
    "Go's variadic parameters and function types",
    "Cart.Add",
    {
      "a.go": `${GO}func f(all ...Cart) {
  all[0].Add() // YES
}
func g(next func(int) Cart) { next(1).Add() } // YES`,
    },
  ],
  [
    "a Java override with type arguments",
    "Base.put",
    {
      "Base.java": `abstract class Base<T> { abstract void put(T t); }
class Sub extends Base<Map<A, B>> { void put(Map<A, B> map) {} }
class Use { void f(Sub... all) { all[0].put(null); } } // YES`,
    },
  ],
])("%s", async (_, symbol, files) => {
  await expectMarked(files, symbol);
});
