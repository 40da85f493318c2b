// What can be said for a passage as an answer. Each signal lies between 0 and 1. Pure.
import { holdsLine } from "@dowse/base";
import { CALLABLE_KINDS, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { definitionRank, qualifiedName, wordsOf } from "@dowse/symbols";
import type { TermHit } from "../words/scanner.ts";
import type { Wording } from "../words/wording.ts";
import { innermostOf, type RankContext } from "./files.ts";
import {
  countsOf,
  purityOf,
  quotationOf,
  saturated,
  shareOfNames,
  shareOfPairs,
  strongestOf,
  weighted,
} from "./measures.ts";
import { type Document, type Passage, within } from "./passages.ts";

export interface Signals {
  /** BM25 of its text, doc comment included, for the title. */
  title: number;
  /** How much of the question it holds, counting the names of its file and of what encloses it. */
  coverage: number;
  /** It has the question's identifiers, its pairs of words, or a long run of them. */
  names: number;
  pairs: number;
  quoted: number;
  /** How near it is to the innermost frame of a stack trace. */
  innermost: number;
  /** How much of its name is in the question. */
  namePurity: number;
  /** The question starts with a word of its name, as a description starts with what a function does. */
  nameLeads: number;
  signature: number;
  container: number;
  /** How much of the question is in its name, its container's and its path together. */
  fullName: number;
  /** It defines a symbol that the question names. */
  definition: number;
  /** It is, or belongs to, a type that the question names. */
  owner: number;
  /** It is a function, and the question is a sentence, which tends to be about what code does. */
  behaviour: number;
  type: number;
  exported: number;
  length: number;
  /** How many passages its file has, among which the file's chance is shared. */
  crowd: number;
  /** Its file's log odds, which alone among these have no bounds. */
  file: number;
}

/** In characters. */
const USUAL_LENGTH = 600;

export function signalsOf(
  document: Document,
  passage: Passage,
  hits: readonly TermHit[],
  context: RankContext,
): Signals {
  const { scanner, weights, wording, nameWeights } = context;
  const { symbols, path } = document;
  const strengthsIn = (text: string = ""): number[] => strongestOf(scanner.hitsIn(text), weights.length);
  const own = symbols[passage.symbol ?? -1];
  const declared = passage.declares ? own : undefined;
  // Some languages name a constructor after its class, which already counts as its container.
  const named = declared && declared.name !== declared.container?.split(".").at(-1) ? declared : undefined;
  const { namePurity, nameLeads, definition } = bestNameOf(document, passage, named, context);

  let length = 0;
  for (let line = passage.line; line <= passage.endLine; line++)
    length += document.lines[line - 1]?.trimStart().length ?? 0;
  const half = 0.4 + (0.6 * length) / USUAL_LENGTH;
  const counts = countsOf(hits, weights.length);
  const pairings = within(document.pairings, passage);
  const inContainer = strengthsIn(declared ? declared.container : own && qualifiedName(own));
  const withSurroundings = (strengths: readonly number[]): number =>
    weighted(
      strengths.map((strength, term) =>
        Math.max(strength, inContainer[term] ?? 0, path.strengths[term] ?? 0),
      ),
      weights,
    );
  const ownerName = own && !TYPE_KINDS.has(own.kind) ? own.container?.split(".").at(-1) : own?.name;
  return {
    title: saturated(counts, context.titleWeights, half),
    coverage: withSurroundings(strongestOf(hits, weights.length)),
    names: shareOfNames(within(document.mentions, passage), nameWeights, half / 2),
    pairs: shareOfPairs(pairings, context.pairWeights),
    quoted: quotationOf(pairings),
    innermost: innermostOf(document.pointer.frames.filter(({ line }) => holdsLine(passage, line))),
    namePurity,
    nameLeads,
    signature: named ? weighted(strengthsIn(named.signature), weights) : 0,
    container: weighted(inContainer, weights),
    fullName: declared ? withSurroundings(strengthsIn(declared.name)) : 0,
    definition,
    owner: Math.sqrt(nameWeights[context.quotes.nameIndexes.get(ownerName ?? "") ?? -1] ?? 0),
    behaviour: wording.isSentence && named ? activityOf(named, document) : 0,
    type: Number(declared !== undefined && TYPE_KINDS.has(declared.kind)),
    exported: Number(declared?.exported === true),
    length: Math.log2(1 + length) / 12,
    crowd: Math.log2(document.passages.length) / 10,
    file: document.logOdds,
  };
}

/** For the name that fits the question best: the passage's own, or that of a small symbol in it. */
function bestNameOf(
  document: Document,
  { minor }: Passage,
  declared: SymbolFact | undefined,
  { scanner, weights, wording }: RankContext,
): Pick<Signals, "namePurity" | "nameLeads" | "definition"> {
  const best = { fit: 0, namePurity: 0, nameLeads: 0, definition: 0 };
  for (const symbol of [
    ...(declared ? [declared] : []),
    ...minor.map((index) => document.symbols[index] as SymbolFact),
  ]) {
    const inName = scanner.hitsIn(symbol.name);
    if (inName.length === 0) continue;
    const standing = symbol === declared ? 1 : 0.6;
    const namePurity = purityOf(inName, scanner.wordCount) * standing;
    const strengths = strongestOf(inName, weights.length);
    const fit = weighted(strengths, weights) * standing * namePurity;
    if (fit > best.fit) Object.assign(best, { fit, namePurity, nameLeads: (strengths[0] ?? 0) * standing });
    best.definition = Math.max(
      best.definition,
      (definitionOf(symbol, document, wording) * (1 + standing)) / 2,
    );
  }
  return best;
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
  for (const { text, joined: written, isName } of keywords) {
    if (!written.endsWith(name)) continue;
    // A capital in the middle of a sentence may mark a name too.
    if (!isName && (text !== symbol.name || !/^\p{Lu}/u.test(text))) continue;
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
