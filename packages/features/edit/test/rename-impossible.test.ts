// Uses on a receiver of unknown type, of which some would be an error if they meant the symbol.
import { expect, test } from "vitest";
import { undecidedIn } from "./renaming.ts";

test.each([
  [
    "a Python call with the wrong number of arguments",
    "Cart.add",
    {
      "a.py": `class Cart:
  def add(self, item, count=1): pass
def f(x):
  x.add()
  x.add(1, 2, 3, 4)
  x.add(item=1,) # ASKED
  x.add(Cart(), 1, 2) # ASKED
  x.add(*x, 1, 2, 3) # ASKED
  x.add(lambda a, b, c, d: 1) # ASKED`,
    },
  ],
  [
    "no call of a decorated method",
    "Cart.add",
    {
      "a.py": `class Cart:
  @inject
  def add(self, item): pass
def f(x): x.add() # ASKED`,
    },
  ],
  [
    "no call of a method whose defaults hold commas",
    "Cart.add",
    {
      "a.py": `class Cart:
  def add(self, gap=', '): pass
def f(x): x.add() # ASKED`,
    },
  ],
  [
    "a Go call with too few",
    "Cart.Add",
    {
      "a.go": `package a
type Cart struct{}
func (c Cart) Add(done <-chan int, a, b int) {}
func f() {
  g().Add(1, 2)
  g().Add(nil, 1, 2,) // ASKED
  g().Add(three()) // ASKED
}`,
    },
  ],
  [
    "a Rust call with too many",
    "Cart.add",
    {
      "a.rs": `struct Cart;
impl Cart { pub fn add(&self, each: impl Fn(u8, u8) -> u8) {} }
fn f() {
  g().add(1, 2);
  g().add(|a, b| a); // ASKED
}`,
    },
  ],
  [
    "a Rust method call, if the function takes no self",
    "Cart.parse",
    {
      "a.rs": `struct Cart;
impl Cart { pub fn parse(text: &str) {} }
fn f() { g().parse::<u8>(); }`,
    },
  ],
  [
    "a private Rust member outside its module",
    "Cart.size",
    {
      "src/lib.rs": "mod cart;\nfn f() { g().size; }\nmacro_rules! m { ($x:expr) => { g().size } } // ASKED",
      "src/cart.rs": "mod inner;\npub struct Cart { size: u8 }",
      "src/cart/inner.rs": "fn f() { g().size; } // ASKED",
    },
  ],
  [
    "a private Java member outside its file",
    "Cart.size",
    {
      "Cart.java": "class Cart { private int size;\n int f() { return g().size; } } // ASKED",
      "Use.java": "class Use { int f() { return g().size; } }",
    },
  ],
])("a rename passes over %s", async (_, symbol, files: Record<string, string>) => {
  const asked = Object.entries(files).flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, index) => (line.endsWith("ASKED") ? `${path}:${index + 1} unknown receiver` : [])),
  );
  expect((await undecidedIn(files, symbol)).sort()).toEqual(asked.sort());
});
