import type { Syntax } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";

const WORD_LISTS = [
  "keywords",
  "softKeywords",
  "members",
  "self",
  "super",
  "constructorCalls",
  "moduleCalls",
  "transparent",
  "transparentTypes",
  "tuples",
  "mappings",
  "functionTypes",
  "casts",
  "redeclared",
  "fillingMethods",
  "slices",
  "unknownTypes",
  "nulls",
] as const;

/** A language's `Syntax`, made quick to consult. */
export type Vocabulary = Record<
  (typeof WORD_LISTS)[number] | "reserved" | "holdsFirst" | "holdsLast" | "iterators",
  ReadonlySet<string>
> & {
  syntax: Syntax;
  /** The names to which one file gives a meaning of its own, which hides any that the lists give them. */
  own: Map<string, "declared" | "imported">;
  /** Both sticky. */
  identifier: RegExp;
  punctuation: RegExp;
};

/** Operators that must not be taken for a member operator or for `=`. Closing angles stay single, for generics. */
const OPERATORS =
  "... ..= .. === !== == != <= => -> := :: += -= *= /= %= |= &= ^= ??= ||= &&= ++ -- && || ??";

export function vocabularyOf(syntax: Syntax): Vocabulary {
  const words = (list = ""): Set<string> => new Set(list.split(/\s+/).filter(Boolean));
  const operators = [...words(`${OPERATORS} ${syntax.members}`)]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegex);
  const lists = Object.fromEntries(WORD_LISTS.map((list) => [list, words(syntax[list])]));
  return {
    ...(lists as Record<(typeof WORD_LISTS)[number], Set<string>>),
    reserved: words([syntax.keywords, syntax.self, syntax.super, syntax.nulls].join(" ")),
    holdsFirst: words(syntax.collections?.first),
    holdsLast: words(syntax.collections?.last),
    iterators: words(Object.values(syntax.iterators ?? {}).join(" ")),
    syntax,
    own: new Map(),
    identifier: new RegExp(syntax.identifier?.source ?? "[\\p{ID_Start}_$][\\p{ID_Continue}$]*", "uy"),
    punctuation: new RegExp(`\\d\\w*|${operators.join("|")}|[^]`, "y"),
  };
}
