// Symbols alone, with no types or references, read from as little of the file as will do.
import type { SymbolFact } from "@dowse/engine";
import { findLanguage, possibleDeclarations } from "@dowse/languages";
import type { FactRules } from "@dowse/languages/facts";
import type { Excerpt } from "../layout/excerpt.ts";
import { Layout } from "../layout/layout.ts";
import { Declarations } from "./declarations.ts";
import type { Span } from "./node.ts";
import { planFor } from "./plan.ts";
import { type Reading, startReading } from "./reading.ts";
import { findRuns, withRuns } from "./runs.ts";
import { type Survey, surveyOf, withRepairs } from "./survey.ts";
import { Symbols } from "./symbols.ts";
import { Tokens } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

interface Outline {
  /** Call it once at most. It is half of the work, which a parse that is given up for its errors can do without. */
  symbols(): SymbolFact[];
  errors: Span[];
}

/** How many times over a file's skeleton may be parsed, in pieces, to confine its syntax errors. */
const MAX_REREADS = 12;
const LONG_EXCERPT = 20_000;
/** Each name is a search through the file for its namesakes. */
const MAX_NAMES = 300;

export function outlineOf(language: string, text: string, rules: FactRules): SymbolFact[] {
  const layout = Layout.of(text, rules.layout);
  if (!layout) return readOutline(language, text, rules).symbols();
  const runs = rules.oneLiner && findRuns(text, layout, rules.oneLiner);
  if (runs?.size) {
    const followers = [...runs.values()].flat().map(({ line }) => line - 1);
    const symbols = withRuns(readSkeleton(language, layout, layout.skeleton(followers), rules), runs);
    if (symbols) return symbols;
  }
  return readSkeleton(language, layout, layout.skeleton(), rules);
}

function readSkeleton(language: string, layout: Layout, skeleton: Excerpt, rules: FactRules): SymbolFact[] {
  const { symbols, errors } = readExcerpt(language, skeleton, rules);
  const isUpset = errors.some((error) => skeleton.isUpsetBy(error));
  return isUpset ? outlineInPieces(language, layout, skeleton, rules, symbols) : symbols();
}

/**
 * A declaration that the grammar misreads can swallow those after it. So the file is halved until each piece parses
 * soundly or is one item, and every symbol is read as an excerpt around it would read it.
 */
function outlineInPieces(
  language: string,
  layout: Layout,
  skeleton: Excerpt,
  rules: FactRules,
  atOnce: Outline["symbols"],
): SymbolFact[] {
  const all: SymbolFact[] = [];
  const indexes = new Map<string, number>();
  const placeOf = ({ nameLine, nameColumn }: SymbolFact): string => `${nameLine}:${nameColumn}`;
  let room = MAX_REREADS * skeleton.text.length;

  /** Takes those of `symbols` that start on these lines. The others are the blocks around them. */
  const adopt = (symbols: readonly SymbolFact[], lines: readonly number[]): void => {
    for (const symbol of symbols) {
      if (symbol.line - 1 < (lines[0] as number) || symbol.line - 1 > (lines.at(-1) as number)) continue;
      const { parent, ...own } = symbol;
      const outer = symbols[parent ?? -1];
      const index = outer && indexes.get(placeOf(outer));
      indexes.set(placeOf(symbol), all.length);
      all.push(index === undefined ? own : { ...own, parent: index });
    }
  };
  const halve = (lines: readonly number[], whole: Excerpt, symbols: Outline["symbols"]): void => {
    const halves = [lines.slice(0, lines.length >> 1), lines.slice(lines.length >> 1)];
    const excerpts = lines.length > 1 && room > 0 ? halves.map((half) => layout.around(half)) : [];
    if (excerpts.every(({ text }) => text === whole.text)) {
      adopt(symbols(), lines);
      return;
    }
    for (const [index, excerpt] of excerpts.entries()) {
      room -= excerpt.text.length;
      const read = readExcerpt(language, excerpt, rules);
      const half = halves[index] as number[];
      if (read.errors.some((error) => excerpt.isUpsetBy(error))) halve(half, excerpt, read.symbols);
      else adopt(read.symbols(), half);
    }
  };
  halve(skeleton.linesOfFile(), skeleton, atOnce);
  return all;
}

/**
 * The symbols of the outline that hold any of these lines, and their earlier namesakes, by which they are numbered.
 * That is all that naming a scope needs. `undefined` if it takes the whole outline to tell.
 */
export function symbolsAround(
  language: string,
  text: string,
  rules: FactRules,
  lines: readonly number[],
): SymbolFact[] | undefined {
  const layout = Layout.of(text, rules.layout);
  if (!layout) return undefined;
  const wanted = layout.inSkeleton(lines.map((line) => line - 1));
  const first = layout.around(wanted);
  if (isMostOf(text, first)) return undefined;
  const symbols = soundSymbols(language, first, rules);

  const lastNamedAt = new Map<string, number>();
  for (const { name, line, endLine, nameLine } of symbols ?? []) {
    if (!lines.some((one) => line <= one && one <= endLine)) continue;
    const word = name.match(/\w+/g)?.at(-1);
    if (!word || lastNamedAt.set(word, nameLine).size > MAX_NAMES) return undefined;
  }
  const mentions = [...lastNamedAt].flatMap(([word, nameLine]) => [
    ...occurrencesOf(word, text.slice(0, layout.startOf(nameLine - 1))),
  ]);
  const declaring = layout.linesThatMayDeclare(mentions);
  if (declaring.length === 0) return symbols;
  const second = layout.around([...wanted, ...declaring]);
  return second.text.length === first.text.length ? symbols : soundSymbols(language, second, rules);
}

/** The symbols of the outline whose names match, without their docs. `undefined` if it takes the whole outline to tell. */
export function symbolsNamed(
  language: string,
  text: string,
  rules: FactRules,
  names: RegExp,
): SymbolFact[] | undefined {
  const layout = Layout.of(text, rules.layout);
  if (!layout) return undefined;
  const lines = layout.linesThatMayDeclare([...possibleDeclarations(findLanguage(language), text, names)]);
  if (lines.length === 0) return [];
  const first = layout.around(lines);
  if (isMostOf(text, first)) return undefined;
  const symbols = soundSymbols(language, first, rules);
  // A signature may hold blocks, such as the type of a parameter.
  const whole = (symbols ?? [])
    .filter(({ name, signature }) => names.test(name) && signature.includes("{"))
    .map(({ line, endLine }) => ({ start: layout.startOf(line - 1), end: layout.startOf(endLine) }));
  return whole.length === 0 ? symbols : soundSymbols(language, layout.around(lines, whole), rules);
}

/** As in minified code. The whole outline then costs no more, and is kept. */
function isMostOf(text: string, excerpt: Excerpt): boolean {
  return excerpt.text.length > Math.max(LONG_EXCERPT, text.length / 2);
}

function soundSymbols(language: string, excerpt: Excerpt, rules: FactRules): SymbolFact[] | undefined {
  const { symbols, errors } = readExcerpt(language, excerpt, rules);
  return excerpt.isSoundWith(errors) ? symbols() : undefined;
}

function* occurrencesOf(word: string, text: string): Generator<number> {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length))
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) yield at;
}

/** Symbols have the lines of the file, and errors the offsets of the excerpt. */
function readExcerpt(language: string, excerpt: Excerpt, rules: FactRules): Outline {
  const outline = readOutline(language, excerpt.text, rules);
  const symbols = (): SymbolFact[] => {
    const all = outline.symbols();
    for (const symbol of all) {
      symbol.line = excerpt.lineInFile(symbol.line);
      symbol.endLine = excerpt.lineInFile(symbol.endLine);
      symbol.nameLine = excerpt.lineInFile(symbol.nameLine);
    }
    return all;
  };
  return { symbols, errors: outline.errors };
}

function readOutline(language: string, text: string, rules: FactRules): Outline {
  return withRepairs(language, text, rules, { uses: false }, (trees) => {
    const { outlineMatcher, words } = planFor(rules, trees.root);
    const survey = surveyOf(trees, text, rules, outlineMatcher);
    return { symbols: () => symbolsIn(survey, text, rules, words), errors: survey.errors };
  });
}

function symbolsIn(survey: Survey, text: string, rules: FactRules, words: Vocabulary): SymbolFact[] {
  const reading = startReading(text, rules, words, new Tokens("", words));
  // Only the names in a destructuring pattern are read from tokens, so all else is passed over as a comment.
  const readingOf = ({ start, end }: Span): Reading => ({
    ...reading,
    tokens: new Tokens(text, words, [
      { start: 0, end: start, comment: true },
      { start: end, end: text.length, comment: true },
    ]),
  });
  const symbols = new Symbols(reading, new Declarations(reading, survey), readingOf);
  for (const one of survey.found) symbols.enter(one);
  return symbols.all;
}
