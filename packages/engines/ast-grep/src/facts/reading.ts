import type { Chain, ReferenceKind, ReferenceSite } from "@dowse/engine";
import type { FactRules } from "@dowse/languages/facts";
import { Lines } from "@dowse/sources";
import { Chains } from "./chains.ts";
import { type Binding, Frames } from "./frames.ts";
import type { Tokens } from "./tokens.ts";
import { Variables } from "./variables.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** What the tree says about one name, where the tokens around it would mislead. */
export interface Mark {
  /** It declares something, or refers to nothing. */
  ignore?: boolean;
  /** It starts the name of a symbol. */
  startsSymbol?: boolean;
  /** The local variable that it declares. */
  binding?: Binding;
  kind?: ReferenceKind;
  site?: ReferenceSite;
  /** `undefined` from it makes the name a bare one. */
  receiver?: () => Chain | undefined;
}

/** What the parts of the extractor share while they read one file. */
export interface Reading {
  text: string;
  rules: FactRules;
  words: Vocabulary;
  lines: Lines;
  tokens: Tokens;
  frames: Frames;
  variables: Variables;
  chains: Chains;
  /** By token index. */
  marks: Map<number, Mark>;
  /** Values that are given to variables declared elsewhere, perhaps further on. */
  assignments: (() => void)[];
  /** What is assigned to each name that is no local variable. */
  globalValues: Map<string, Binding["chain"][]>;
  /** Work that needs every binding of the file to be known. */
  deferred: (() => void)[];
}

export const IGNORE: Mark = { ignore: true };

export function startReading(text: string, rules: FactRules, shared: Vocabulary, tokens: Tokens): Reading {
  const words: Vocabulary = { ...shared, own: new Map() };
  const lines = new Lines(text);
  const frames = new Frames(text.length);
  const variables = new Variables(tokens, frames, words);
  const chains = new Chains(text, tokens, frames, words, variables);
  const pending = { assignments: [], globalValues: new Map(), deferred: [] };
  return { text, rules, words, lines, tokens, frames, variables, chains, marks: new Map(), ...pending };
}
