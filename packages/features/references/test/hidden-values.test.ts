// Values that are not what they were first written as. Taking them for that would leave a use out.
import { test } from "vitest";
import { expectMarked, GO, PYTHON, SCRIPT } from "./marked.ts";

test.each([
  [
    "a field that each type of a copy or a union has",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}class A { x = new Bag(); y = new Cart() }
class B { x = new Cart(); y = new Cart() }
function f(a: A, b: B, either: A | B) {
  ({ ...a, ...b }).x.add(); // MAYBE
  ({ ...b, ...a }).x.add(); // MAYBE
  either.x.add(); // MAYBE
  either.y.add(); // YES
}`,
    },
  ],
  [
    "a tuple whose parts have moved, and joined lists",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(pair: [Bag, Cart], bags: Bag[], carts: Cart[]) {
  pair[0].add();
  pair.slice(1)[0].add(); // MAYBE
  pair.reverse()[0].add(); // MAYBE
  bags.concat(carts)[0].add(); // MAYBE
}`,
    },
  ],
  [
    "a default in a pattern, and a logical assignment",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(options: { x?: Bag }, bags: Bag[]) {
  const { x = new Cart() } = options;
  const [y = new Cart()] = bags;
  let z = null;
  z = bags[0];
  z ??= new Cart();
  x.add(); // MAYBE
  y.add(); // MAYBE
  z.add(); // MAYBE
}
class Shop {
  open() { this.held = new Bag(); }
  use() { this.held ||= new Cart(); this.held.add(); } // MAYBE
}`,
    },
  ],
  [
    "a guard that is itself a branch",
    "Cart.add",
    {
      "a.ts": `${SCRIPT}function f(x: Cart | Bag, strict: boolean) {
  if (strict) if (!(x instanceof Bag)) return; else {}
  else x.add(); // MAYBE
}`,
    },
  ],
  [
    "a list that is given other elements",
    "Cart.add",
    {
      "a.js": `${SCRIPT}const all = [new Bag()];
all.push(new Cart());
all[1].add(); // MAYBE`,
    },
  ],
  [
    "a Python list that is given other elements, and a sum",
    "Cart.add",
    {
      "a.py": `${PYTHON}def f(cart):
  a = [Bag()]; a.append(cart); a[1].add() # MAYBE
  b = [Bag()]; b += [cart]; b[1].add() # MAYBE
  c = [0]; c[0] = cart; c[0].add() # MAYBE
  d = [Bag()]; d[0].add()
  total = 0; total += cart; total.add() # MAYBE`,
    },
  ],
  [
    "a decorated function's result",
    "Cart.add",
    {
      "a.py": `import functools
${PYTHON}def as_cart(f): return lambda: Cart()
@as_cart
def changed() -> Bag: pass
@functools.lru_cache(maxsize=1)
def kept() -> Cart: pass
changed().add() # MAYBE
kept().add() # YES`,
    },
  ],
  [
    "a descriptor, and what is awaited",
    "Cart.add",
    {
      "a.py": `import asyncio
${PYTHON}class Lazy(Bag):
  def __get__(self, owner, kind): return Cart()
class Shop:
  cart = Lazy()
async def f(shop: Shop, task: asyncio.Task[Cart], queue: asyncio.Queue[Cart]):
  shop.cart.add() # MAYBE
  Lazy().add()
  (await task).add() # MAYBE
  queue.add()`,
    },
  ],
  [
    "what a Go dependency's constructor holds",
    "Cart.Add",
    {
      "go.mod": "module shop\nrequire example.org/lib v1.0.0\n",
      "a.go": `${GO.replace("\n", '\nimport ("example.org/lib"; "time")\n')}func f(cart Cart) {
  lib.New(cart).Get().Add() // MAYBE
  lib.New(cart).Value.Add() // MAYBE
  lib.New(cart).Add()
  time.Now().UTC().Add()
}`,
    },
  ],
  [
    "a C++ wrapper with a member of the same name",
    "Cart.add",
    {
      "a.cpp": `struct Cart { void add() {} };
struct Handle { void add() {} Cart* operator->(); Cart& operator*(); void own() { this->add(); } };
void f(Handle handle) {
  handle->add(); // MAYBE
  (*handle).add(); // MAYBE
  handle.add();
}`,
    },
  ],
])("%s", async (_name, symbol, files) => {
  await expectMarked(files, symbol);
});
