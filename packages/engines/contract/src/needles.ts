/**
 * Text that a file must hold in order to match a query. It may only ever be weaker than the query: a file
 * that fails it is never searched. No needle holds a line end.
 */
export type Needles = Needle | { all: Needles[] } | { any: Needles[] };

export interface Needle {
  text: string;
  ignoreCase?: boolean;
  /** The text is ASCII letters, digits and underscores, and has none of those beside it. An engine may ignore this. */
  isWord?: boolean;
}

/** For text that must stand with no word character on either side. */
export function wordNeedle(needle: Needle): Needle {
  return /^\w+$/.test(needle.text) ? { ...needle, isWord: true } : needle;
}

/** Requires nothing, so every file passes. */
export const NO_NEEDLES: Needles = { all: [] };

export function requiresNothing(needles: Needles): boolean {
  return "all" in needles && needles.all.length === 0;
}

export function allOf(parts: readonly Needles[]): Needles {
  const all = distinct(parts.flatMap((part) => ("all" in part ? part.all : [part])));
  return all.length === 1 ? (all[0] as Needles) : { all };
}

export function anyOf(parts: readonly Needles[]): Needles {
  if (parts.some(requiresNothing)) return NO_NEEDLES;
  const any = distinct(parts.flatMap((part) => ("any" in part ? part.any : [part])));
  return any.length === 1 ? (any[0] as Needles) : { any };
}

export function mapNeedles(needles: Needles, map: (needle: Needle) => Needles): Needles {
  if ("text" in needles) return map(needles);
  if ("all" in needles) return allOf(needles.all.map((part) => mapNeedles(part, map)));
  return anyOf(needles.any.map((part) => mapNeedles(part, map)));
}

export function satisfies(needles: Needles, holds: (needle: Needle) => boolean): boolean {
  if ("text" in needles) return holds(needles);
  if ("all" in needles) return needles.all.every((part) => satisfies(part, holds));
  return needles.any.some((part) => satisfies(part, holds));
}

export function holdsNeedles(text: string, needles: Needles): boolean {
  return satisfies(needles, (needle) =>
    needle.ignoreCase
      ? new RegExp(needle.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu").test(text)
      : text.includes(needle.text),
  );
}

export function areAscii(needles: Needles): boolean {
  if ("text" in needles) return /^\p{ASCII}*$/u.test(needles.text);
  return ("all" in needles ? needles.all : needles.any).every(areAscii);
}

/** Weakens needles to their printable ASCII runs, whose bytes are the same in nearly every encoding. */
export function asciiNeedles(needles: Needles): Needles {
  return mapNeedles(needles, (needle) =>
    allOf((needle.text.match(/[\t -~]+/g) ?? []).map((text) => ({ ...needle, text }))),
  );
}

/** The needles of which a file must hold at least one, chosen to be as rare as length can promise. */
export function rarestAlternatives(needles: Needles): Needle[] | undefined {
  if ("text" in needles) return [needles];
  if ("any" in needles) {
    const branches = needles.any.map(rarestAlternatives);
    return branches.every((branch) => branch !== undefined) ? branches.flat() : undefined;
  }
  const shortest = (choice: Needle[]): number => Math.min(...choice.map(({ text }) => text.length));
  return needles.all
    .map(rarestAlternatives)
    .filter((choice) => choice !== undefined)
    .sort((a, b) => shortest(b) - shortest(a))[0];
}

export function describeNeedles(needles: Needles): string {
  if ("text" in needles) return JSON.stringify(needles.text);
  if (requiresNothing(needles)) return "nothing";
  const [parts, joiner] = "all" in needles ? [needles.all, " and "] : [needles.any, " or "];
  return parts
    .map((part) => ("text" in part ? describeNeedles(part) : `(${describeNeedles(part)})`))
    .join(joiner);
}

function distinct(parts: Needles[]): Needles[] {
  return [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
}
