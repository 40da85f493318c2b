// What can be said for a passage as an answer. Each signal lies between 0 and 1. Pure.
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { definitionRank, wordsOf } from "@dowse/symbols";
import type { Hit, Scanner } from "../words/scanner.ts";
import type { Wording } from "../words/terms.ts";
import { countsOf, purityOf, saturated, strongestOf, weighted } from "./files.ts";
import type { Document, Passage } from "./passages.ts";

export interface Signals {
  /** BM25 of its text, doc comment included. */
  body: number;
  /** How much of the question it holds, counting the names of its file and of what encloses it. */
  coverage: number;
  /** Terms that follow each other in the question do so here. */
  phrase: number;
  /** How much of the question is in its name, and how much of its name is in the question. */
  name: number;
  namePurity: number;
  /** Both at once: the name is all that the question says. */
  nameFit: number;
  /** The question starts with a word of its name, as a description starts with what a function does. */
  nameLeads: number;
  signature: number;
  container: number;
  /** How much of the question is in its name, its container's and its path together. */
  fullName: number;
  /** It defines a symbol that the question names. */
  definition: number;
  fileName: number;
  fileNameFit: number;
  /** `fileNameFit` again, if the question is not a sentence but a topic, which tends to be a file's. */
  topic: number;
  folder: number;
  /** BM25 of the whole file. */
  fileContent: number;
  /** How many other files use its name. */
  referenced: number;
  /** It is a function, and the question is a sentence, which tends to be about what code does. */
  behaviour: number;
  type: number;
  exported: number;
}

export interface RankContext {
  wording: Wording;
  scanner: Scanner;
  weights: readonly number[];
  found: readonly boolean[];
  /** How many of the parsed files use a name. */
  usesOf(name: string): number;
}

/** In characters. */
const USUAL_LENGTH = 600;

export function signalsOf(
  document: Document,
  passage: Passage,
  hits: readonly Hit[],
  context: RankContext,
): Signals {
  const { scanner, weights, wording } = context;
  const { symbols } = document.facts;
  const strengthsIn = (text: string): number[] => strongestOf(scanner.hitsIn(text), weights.length);
  const owner = symbols[passage.symbol ?? -1];
  const declared = passage.declares ? owner : undefined;

  // A question that names a class is seldom about its constructors, which some languages name after it.
  const named = declared && (wording.isAboutCreation || !isNamedAfterOwner(declared)) ? declared : undefined;

  const best = { name: 0, namePurity: 0, nameFit: 0, nameLeads: 0, definition: 0 };
  for (const symbol of [
    ...(named ? [named] : []),
    ...passage.minor.map((index) => symbols[index] as SymbolFact),
  ]) {
    const inName = scanner.hitsIn(symbol.name);
    if (inName.length === 0) continue;
    const standing = symbol === declared ? 1 : 0.6;
    const namePurity = purityOf(inName, scanner.wordCount) * standing;
    const strengths = strongestOf(inName, weights.length);
    const name = weighted(strengths, weights) * standing;
    const definition = Math.max(
      best.definition,
      (definitionOf(symbol, document, wording) * (1 + standing)) / 2,
    );
    const nameFit = Math.sqrt(name * namePurity);
    if (nameFit > best.nameFit)
      Object.assign(best, { name, namePurity, nameFit, nameLeads: (strengths[0] ?? 0) * standing });
    best.definition = definition;
  }

  let length = 0;
  for (let line = passage.line; line <= passage.endLine; line++)
    length += document.lines[line - 1]?.trimStart().length ?? 0;
  const inContainer = strengthsIn(
    (declared ? declared.container : owner && `${owner.container ?? ""} ${owner.name}`) ?? "",
  );
  const { path } = document;
  const fileNameFit = Math.sqrt(path.name) * path.purity;
  const withSurroundings = (strengths: readonly number[]): number =>
    weighted(
      strengths.map((strength, term) =>
        Math.max(strength, inContainer[term] ?? 0, path.strengths[term] ?? 0),
      ),
      weights,
    );
  return {
    body: saturated(countsOf(hits, weights.length), weights, 0.4 + (0.6 * length) / USUAL_LENGTH),
    coverage: withSurroundings(strongestOf(hits, weights.length)),
    phrase: phraseOf(hits, context),
    ...best,
    signature: named ? weighted(strengthsIn(named.signature), weights) : 0,
    container: weighted(inContainer, weights),
    fullName: declared ? withSurroundings(strengthsIn(declared.name)) : 0,
    fileName: path.name,
    fileNameFit,
    topic: wording.isSentence ? 0 : fileNameFit,
    folder: path.folder,
    fileContent: document.content,
    referenced: declared ? Math.min(1, Math.log2(1 + context.usesOf(declared.name)) / 4) : 0,
    behaviour: wording.isSentence && named ? activityOf(named, document) : 0,
    type: Number(declared !== undefined && TYPE_KINDS.has(declared.kind)),
    exported: Number(declared?.exported === true),
  };
}

function isNamedAfterOwner({ kind, name, container }: SymbolFact): boolean {
  return CALLABLE_KINDS.has(kind) && container?.split(".").at(-1) === name;
}

/** A prototype, an overload's stub or a one-line macro is callable, but shows nothing being done. */
function activityOf({ kind, line, endLine }: SymbolFact, { lines }: Document): number {
  if (!CALLABLE_KINDS.has(kind)) return 0;
  if (kind === "macro") return endLine > line + 1 ? 0.7 : 0;
  const isStub =
    (/(;|\.\.\.)$/.test(lines[endLine - 1] ?? "") ||
      (endLine - line < 3 && lines[endLine - 1]?.trim() === "pass")) &&
    !/\}|=>/.test(lines.slice(line - 1, endLine).join());
  return isStub ? 0.3 : 1;
}

function definitionOf(symbol: SymbolFact, { file }: Document, { keywords }: Wording): number {
  const name = wordsOf(symbol.name).join("");
  let best = 0;
  for (const { text, words, isName } of keywords) {
    // A capital in the middle of a sentence may mark a name too.
    if (!isName && (text !== symbol.name || !/^\p{Lu}/u.test(text))) continue;
    const written = words.join("");
    if (!written.endsWith(name)) continue;
    const isExact =
      text === symbol.name || text.endsWith(`.${symbol.name}`) || text.endsWith(`::${symbol.name}`);
    const isQualified =
      written !== name &&
      `${wordsOf(`${file.path.replace(/\.\w+$/, "")} ${symbol.container ?? ""}`).join("")}${name}`.endsWith(
        written,
      );
    if (written === name || isQualified) best = Math.max(best, (isExact ? 1 : 0.6) * (isName ? 1 : 0.4));
    else if (isExact) best = Math.max(best, 0.5);
  }
  const isMember = symbol.container !== undefined && !TYPE_KINDS.has(symbol.kind);
  return (best * (isMember ? 0.8 : 1)) / (1 + definitionRank(symbol, file.path));
}

function phraseOf(hits: readonly Hit[], { weights, found }: RankContext): number {
  // A word that the code lacks, such as "custom" in "add a custom rule", does not part its neighbours.
  const areAdjacent = (a: number, b: number): boolean =>
    Math.abs(a - b) === 1 || (Math.abs(a - b) === 2 && !found[(a + b) / 2]);
  const paired = weights.map(() => 0);
  for (const [index, hit] of hits.entries()) {
    for (let back = index - 1; back >= 0 && hit.position - (hits[back] as Hit).position <= 3; back--) {
      const other = hits[back] as Hit;
      if (!areAdjacent(hit.term, other.term)) continue;
      const strength = hit.strength * other.strength * (other.term < hit.term ? 1 : 0.6);
      for (const { term } of [hit, other]) paired[term] = Math.max(paired[term] as number, strength);
    }
  }
  return weighted(paired, weights);
}
