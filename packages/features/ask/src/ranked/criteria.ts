// What a ranked query asks of a file and of a passage. Pure.

import { DowseError } from "@dowse/base";
import {
  allOf,
  anyOf,
  CALLABLE_KINDS,
  NAMESPACE_KINDS,
  type Needles,
  NO_NEEDLES,
  type SymbolFact,
  TYPE_KINDS,
} from "@dowse/engine";
import { compileFilters, type FileTest, type SourceFile } from "@dowse/sources";
import { runsOf, wordsOf } from "@dowse/symbols";
import type { Document, Passage } from "../rank/passages.ts";
import { SURE, type TermScanner } from "../words/scanner.ts";
import { type Wording, wordingOf } from "../words/wording.ts";
import { evaluate, type Leaf, leavesOf, type RankedQuery } from "./query.ts";

const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |#|$)|-- )/;

export class Criteria {
  readonly wording: Wording;
  /** What a file must hold. */
  readonly needles: Needles;
  /** It chooses kinds of file itself, so none should be left out beforehand. */
  readonly namesIntent: boolean;
  private readonly choosesSymbols: boolean;
  private readonly fileTests = new Map<Leaf, FileTest>();
  /** Where words are looked for. Empty for everywhere. */
  private readonly sources: ReadonlySet<string>;

  constructor(private readonly expression: RankedQuery) {
    const leaves = leavesOf(expression);
    const texts = (wanted: boolean): string[] =>
      leaves.flatMap(({ leaf, isWanted }) =>
        isWanted === wanted && ["word", "phrase", "name"].includes(leaf.field) ? leaf.value : [],
      );
    const ranking = wordingOf("", texts(true));
    const { terms, keywords, dropped } = wordingOf("", [...texts(true), ...texts(false)]);
    if (dropped > 0)
      throw new DowseError(
        "over_limit",
        `The query has over ${terms.length} different words`,
        "Use fewer, or ask.",
      );
    this.wording = {
      ...ranking,
      keywords,
      // A search finds the words that were asked for, not their synonyms. An excluded word does not rank.
      terms: terms.map((term, index) => ({
        ...term,
        related: new Map(),
        weight: Number(index < ranking.terms.length),
      })),
    };
    this.needles = this.needlesOf(expression);
    const asksFor = (...fields: string[]): boolean =>
      leaves.some(({ leaf, isWanted }) => isWanted && fields.includes(leaf.field));
    this.namesIntent = asksFor("intent");
    this.choosesSymbols = asksFor("name", "kind", "category");
    this.sources = new Set(
      leaves.flatMap(({ leaf: { field, value }, isWanted }) =>
        field !== "source" ? [] : isWanted ? value : ["code", "docs"].filter((other) => other !== value),
      ),
    );
    for (const { leaf } of leaves) {
      const test = fileTestOf(leaf);
      if (test) this.fileTests.set(leaf, test);
    }
  }

  admitsFile(file: SourceFile): boolean {
    return evaluate(this.expression, (leaf) => this.fileTests.get(leaf)?.(file)) !== false;
  }

  admits(document: Document, passage: Passage, scanner: TermScanner): boolean {
    const { symbols } = document;
    const own = symbols[passage.symbol ?? -1];
    const minor = passage.minor.map((index) => symbols[index] as SymbolFact);
    const declared = own && passage.declares ? [own, ...minor] : minor;
    const text = this.searchedText(document, passage, declared);
    const held = new Set(
      scanner.hitsIn(text).flatMap(({ term, strength }) => (strength >= SURE ? term : [])),
    );
    const meets = (symbol: SymbolFact | undefined): boolean =>
      evaluate(this.expression, (leaf) => {
        const { field, value } = leaf;
        if (field === "word") return this.termsOf(value).every((term) => held.has(term));
        if (field === "phrase") return flattened(text).includes(flattened(value));
        if (field === "kind") return symbol?.kind === value.toLowerCase();
        if (field === "category") return symbol !== undefined && categoryOf(symbol) === value;
        if (field === "name")
          return symbol !== undefined && namePattern(value).test(wordsOf(symbol.name).join(""));
        // `source` says where to look, and so is neither true nor false.
        return this.fileTests.get(leaf)?.(document.file);
      }) !== false;
    // A passage stands for its own symbol, or else for any one of the small ones in it.
    if (own && passage.declares) return meets(own) || (this.choosesSymbols && minor.some(meets));
    return minor.length > 0 ? minor.some(meets) : meets(undefined);
  }

  private searchedText(
    { lines, isProse }: Document,
    { line, endLine }: Passage,
    declared: readonly SymbolFact[],
  ): string {
    const { sources } = this;
    const own = lines.slice(line - 1, endLine);
    if (sources.size === 0) return own.join("\n");
    let inDocstring = false;
    const kept = own.filter((text) => {
      const quotes = text.split('"""').length - 1;
      const isDocs = isProse || inDocstring || /^\s*r?"""/.test(text) || COMMENT.test(text);
      if (quotes === 1 && isDocs) inDocstring = !inDocstring;
      return sources.has(isDocs ? "docs" : "code");
    });
    return [...kept, ...(sources.has("symbol") ? declared.map(({ name }) => name) : [])].join("\n");
  }

  private termsOf(word: string): number[] {
    return this.wording.keywords.find(({ text }) => text === word)?.terms ?? [];
  }

  private needlesOf(expression: RankedQuery): Needles {
    if ("all" in expression) return allOf(expression.all.map((part) => this.needlesOf(part)));
    if ("any" in expression) return anyOf(expression.any.map((part) => this.needlesOf(part)));
    if ("not" in expression) return NO_NEEDLES;
    const { field, value } = expression;
    const words =
      field === "word" ? this.termsOf(value).map((term) => this.wording.terms[term]?.needle ?? "") : [];
    const literals = field === "phrase" ? runsOf(value) : field === "name" ? wordsOf(value) : [];
    return allOf([...words, ...literals].map((text) => ({ text: text.toLowerCase(), ignoreCase: true })));
  }
}

function fileTestOf({ field, value }: Leaf): FileTest | undefined {
  if (field === "intent") return ({ intent }) => intent === value;
  if (field === "lang") return compileFilters({ language: value }, "");
  if (field !== "path") return undefined;
  if (/[*?{]/.test(value)) return compileFilters({ filePattern: [value] }, "");
  return ({ path }) => `/${path}`.toLowerCase().includes(value.replace(/^\.\//, "/").toLowerCase());
}

function categoryOf({ kind }: SymbolFact): string {
  if (CALLABLE_KINDS.has(kind)) return "callable";
  if (TYPE_KINDS.has(kind)) return "type";
  return NAMESPACE_KINDS.has(kind) ? "module" : "data";
}

/** Part of a name, in any identifier casing; with a `*`, the whole of it. */
function namePattern(value: string): RegExp {
  const pattern = value
    .split("*")
    .map((part) => wordsOf(part).join(""))
    .join(".*");
  return new RegExp(value.includes("*") ? `^${pattern.replace(/(\.\*)+/g, ".*")}$` : pattern);
}

function flattened(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ");
}
