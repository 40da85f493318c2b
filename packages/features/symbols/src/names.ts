import { allOf, type Needles, wordNeedle } from "@dowse/engine";

/** `Cart::add`, `Cart#add`, `Cart->add`, `(*Cart).add` and `add()` as ids write them. `Cart.#store` keeps its private name. */
export function dottedName(written: string): string {
  return written
    .trim()
    .replace(/(?<=^|\.)\(\*(\w+)\)(?=\.)/, "$1")
    .replace(/(?<=[\w?!])\(\)$/, (call, at, all) => (all.slice(0, at).endsWith("operator") ? call : ""))
    .replace(/(?<=[\w$])(?:::|->|[#:\\])(?=[\p{L}_$~])/gu, ".");
}

/** The runs of letters, digits and underscores in a name. A file that defines it holds each as written. */
export function runsOf(name: string): string[] {
  return name.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

export function needlesOf(texts: readonly string[], ignoreCase: boolean, whole = false): Needles {
  return allOf(texts.map((text) => (whole ? wordNeedle({ text, ignoreCase }) : { text, ignoreCase })));
}

export function patternOf(run: string, ignoreCase: boolean, whole: boolean): RegExp {
  return new RegExp(
    whole ? `(?<!\\w)${run}(?!\\w)` : run,
    ignoreCase ? (/^\w+$/.test(run) ? "i" : "iu") : "",
  );
}

/** Tests that a text holds all of these runs; with `whole`, not just as parts of longer ones. */
export function holdsAll(
  runs: readonly string[],
  ignoreCase: boolean,
  whole = false,
): (text: string) => boolean {
  const patterns = runs.map((run) => patternOf(run, ignoreCase, whole));
  // `includes` is many times quicker than a regex, and most files fail it.
  return (text) =>
    (ignoreCase || runs.every((run) => text.includes(run))) &&
    patterns.every((pattern) => pattern.test(text));
}

/** `parseHTTPHeader2` and `parse_http_header2` are both "parse", "http", "header", "2". */
export function wordsOf(name: string): string[] {
  const words = name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu) ?? [];
  return words.map((word) => word.toLowerCase());
}

/** Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`; any number above `max` if more. */
export function editDistance(a: string, b: string, max: number): number {
  if (Math.abs(a.length - b.length) > max) return max + 1;
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const isSwap = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1] && row > 1 && column > 1;
      current[column] = Math.min(
        (above[column] as number) + 1,
        (current[column - 1] as number) + 1,
        (above[column - 1] as number) + (a[row - 1] === b[column - 1] ? 0 : 1),
        isSwap ? (older[column - 2] as number) + 1 : max + 1,
      );
    }
    if (Math.min(...current) > max) return max + 1;
    [older, above] = [above, current];
  }
  return above[b.length] as number;
}
