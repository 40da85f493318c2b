// Orders passages by how well they answer. Pure.
import type { Hit } from "../words/scanner.ts";
import type { Document, Passage } from "./passages.ts";
import { type RankContext, type Signals, signalsOf } from "./signals.ts";

export interface Candidate {
  document: Document;
  passage: Passage;
  hits: readonly Hit[];
  signals: Signals;
  score: number;
  /** How a better passage leads to it, such as "calls Cart.add". */
  lead?: string;
  /** A judge's probability that it answers. */
  verdict?: number;
}

/** Fitted to the question sets that are not kept aside, and to documented functions of their packages. */
const WEIGHTS: Signals = {
  body: 0.8,
  coverage: 1.3,
  phrase: 0.45,
  name: 0.25,
  namePurity: 0.5,
  nameFit: 0.6,
  nameLeads: 0.15,
  signature: 0.45,
  container: 0.85,
  fullName: 0.4,
  definition: 1.2,
  fileName: 0.4,
  fileNameFit: 0.8,
  topic: 1.1,
  folder: 0.8,
  fileContent: 1.15,
  referenced: 0.05,
  behaviour: 0.7,
  type: 0.1,
  exported: 0.1,
};
const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];
/** The part of a file's second and third best scores that each of its passages gains. */
const AGREEMENT = 0.2;
const SAYS_LITTLE = 0.6;
/** The least that a file's later passages keep of their scores, so that one file does not crowd out the rest. */
const REPEAT = 0.88;
const IMPORT =
  /^\s*(import\b|from \S+ import\b|export (type )?[{*]|(pub )?use |#\s*include|using |require|.*\brequire\()/;

/** Best first. `keeps` decides which passages take part; by default, those with a hit. */
export function rankPassages(
  documents: readonly Document[],
  question: Omit<RankContext, "usesOf">,
  keeps: (document: Document, passage: Passage, hits: readonly Hit[]) => boolean = isMatched,
): Candidate[] {
  const context = contextOf(documents, question);
  return documents
    .flatMap((document) => {
      let next = 0;
      const candidates = document.passages.flatMap((passage) => {
        const hits: Hit[] = [];
        for (let hit = document.hits[next]; hit && hit.line <= passage.endLine; hit = document.hits[++next])
          if (hit.line >= passage.line) hits.push(hit);
        return keeps(document, passage, hits) ? candidateOf(document, passage, hits, context) : [];
      });
      const [, second = 0, third = 0] = candidates.map(({ score }) => score).sort((a, b) => b - a);
      for (const candidate of candidates) candidate.score += (AGREEMENT * (second + third)) / 2;
      return candidates;
    })
    .sort(byScore);
}

export function candidateOf(
  document: Document,
  passage: Passage,
  hits: readonly Hit[],
  context: RankContext,
): Candidate {
  const signals = signalsOf(document, passage, hits, context);
  const sum = SIGNALS.reduce((total, signal) => total + WEIGHTS[signal] * signals[signal], 0);
  const score = sum * document.prior * (saysLittle(document, passage, signals) ? SAYS_LITTLE : 1);
  return { document, passage, hits, signals, score };
}

/** Lowers the later passages of each file, towards `kept` of their scores. `ranked` is best first, and so is the result. */
export function diversify<One extends Candidate>(ranked: readonly One[], kept: number = REPEAT): One[] {
  const seen = new Map<string, number>();
  return ranked
    .map((candidate) => {
      const earlier = seen.get(candidate.document.shown) ?? 0;
      seen.set(candidate.document.shown, earlier + 1);
      return { ...candidate, score: candidate.score * (kept + (1 - kept) * 0.5 ** earlier) };
    })
    .sort(byScore);
}

export function byScore(a: Candidate, b: Candidate): number {
  if (a.score !== b.score) return b.score - a.score;
  return a.document === b.document
    ? a.passage.line - b.passage.line
    : a.document.shown < b.document.shown
      ? -1
      : 1;
}

function contextOf(documents: readonly Document[], question: Omit<RankContext, "usesOf">): RankContext {
  const uses = new Map<string, number>();
  for (const { facts } of documents)
    for (const name of facts.references?.names ?? []) uses.set(name, (uses.get(name) ?? 0) + 1);
  return { ...question, usesOf: (name) => uses.get(name) ?? 0 };
}

/** A file whose name alone matches is represented by its declarations. */
function isMatched(document: Document, passage: Passage, hits: readonly Hit[]): boolean {
  return hits.length > 0 || (document.path.name > 0 && (passage.declares || document.passages.length === 1));
}

/** Imports, re-exports and the bare first line of a class name things without saying anything about them. */
function saysLittle(
  { lines, facts }: Document,
  { symbol, line, endLine }: Passage,
  signals: Signals,
): boolean {
  const owner = facts.symbols[symbol ?? -1];
  if (!owner) return lines.slice(line - 1, endLine).some((text) => IMPORT.test(text));
  return line === endLine && owner.endLine > owner.line && signals.definition === 0;
}
