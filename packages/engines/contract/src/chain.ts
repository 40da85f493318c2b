/**
 * How a value is reached, as steps joined by spaces: `this .cart .items []`. Local variables are already
 * replaced by what they hold, so a chain means the same anywhere in its enclosing symbol.
 *
 * It starts with a name, `this`, `super`, `@3` (that symbol of the file), `"path` (a module, URI-encoded),
 * `this@3` (`this` inside that symbol), `( a | b )` (one of these chains), `( a | b ) ,` (a tuple of them),
 * `( a | b ) :` (a mapping from one to the other), `( a | b ) ;` (a function's results, which stand for the first),
 * `( a | b ) {x,y}` (an object whose members `x` and `y` are those, where `*` is any other),
 * `( a | b ) if` (`a`, where the call `b` has given true), `#` (a built-in value) or `?` (unknown).
 * It goes on with these steps:
 *
 * | Step | Leads to |
 * | --- | --- |
 * | `.name` `()` `<>` | a member; what a call gives; the type with arguments |
 * | `!` `{}` | an instance of this type; a value of a nameless type that is written inside this symbol |
 * | `*` | a collection or wrapper of these |
 * | `[]` `[*]` `[:]` `[?]` | an element; what a loop gives, where that may differ; a slice; an element or a slice |
 * | `[1]` `[#1]` | that place of a tuple, or that result; the same, or any element, where a number is the index |
 * | `=>` `is` | a function that gives this; a truth value which shows that its argument is this |
 * | `%1.0` | what this function gives as parameter 0 to the callback that is its argument 1 |
 */
export type Chain = string;

export function splitChain(chain: Chain): { head: string; alternatives?: Chain[]; steps: string[] } {
  const [head = "?", ...steps] = chain.split(" ");
  if (head !== "(") return { head, steps };
  const alternatives: Chain[] = [];
  for (let at = 0, start = 0, depth = 1; at < steps.length; at++) {
    depth += Number(steps[at] === "(") - Number(steps[at] === ")");
    if (depth > 1 || (depth === 1 && steps[at] !== "|")) continue;
    alternatives.push(steps.slice(start, at).join(" "));
    if (depth === 0) return { head, alternatives, steps: steps.slice(at + 1) };
    start = at + 1;
  }
  return { head: "?", steps: [] };
}

/** The chain without a function's later results, or what a test has shown. */
export function plainChain(chain: Chain): Chain {
  const {
    alternatives: [first] = [],
    steps: [form, ...rest],
  } = splitChain(chain);
  return first && (form === ";" || form === "if") ? plainChain([first, ...rest].join(" ")) : chain;
}
