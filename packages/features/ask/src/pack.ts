// Fits the best passages to a budget. Pure.

import { holdsLine, type LineRange, sumBy, tallyBy, uniqueBy } from "@dowse/base";
import { excerpt, Style, tokensOf } from "@dowse/core";
import { CALLABLE_KINDS } from "@dowse/engine";
import { symbolId } from "@dowse/symbols";
import type { ShownPassage } from "./operation.ts";
import { declaredIn, shareALine } from "./rank/passages.ts";
import { byScore, type Candidate, diversify } from "./rank/rank.ts";
import { renderPassage } from "./render.ts";

export interface Packed {
  candidate: Candidate;
  shown: ShownPassage;
}

export interface Packing {
  /** Best first. */
  packed: Packed[];
  /** What stopped a passage that was good enough from being shown. */
  stoppedBy?: "budget" | "limit" | undefined;
}

export interface Room {
  tokens: number;
  limit: number;
  /** The wording's. */
  length: number;
  /** Show only where each passage is, and its signature. */
  isBrief: boolean;
  /** Where not all fit, prefer more files to more of the best one. */
  isBroad: boolean;
}

/** One passage takes at most this share of the budget; the best may take more. */
const SHARE = { best: 0.6, other: 0.35 };
const LONGEST = { best: 1_400, other: 700 };
const SMALL_FILE = { tokens: 350, share: 0.15, lines: 60 };
/** A cut shorter than this shows too little to be of use. */
const LEAST_CUT = 150;
/** In prose, a line is often a paragraph. */
const MAX_LINE = { code: 400, prose: 1_000 };
const SIGNATURE_LINES = 4;
const MISSES = 12;
/** What a line is worth, in matches of the best term, if a stack trace names it and if it declares the symbol. */
const POINTED_AT = 20;
const HEAD = 0.2;
/** A run of lines that is worth this share of the richest is as good. */
const AS_GOOD = 0.9;
/** What a passage loses, as a share of its score, for taking the whole budget. */
const PRICE = 0.3;
const PLAIN = new Style("model");

/** The `needed` go in first. Of the `others`, whose scores are at most 1, a short one goes ahead of a slightly better long one. */
export function pack(
  needed: readonly Candidate[],
  others: readonly Candidate[],
  { tokens, limit, length, isBrief, isBroad }: Room,
): Packing {
  const valued = others.map((candidate) => {
    const share = Math.min(SHARE.other, roughCostOf(candidate) / tokens);
    return { ...candidate, score: candidate.score * (1 - PRICE * (1 - length) * share) };
  });
  // To one who asks a question, a file's second passage tells half as much as another file's first. The fix for a
  // report lies in one place, so there the scores alone decide.
  const byValue = [...needed, ...valued.sort(byScore)];
  const varied = new Map(
    diversify(
      uniqueBy(byValue, ({ passage }) => passage),
      length,
    ).map((candidate) => [candidate.passage, candidate]),
  );
  const order = isBroad ? [...needed, ...varied.values()] : byValue;
  const wanted = new Set(order.map(({ passage }) => varied.get(passage) as Candidate));
  const packed: Packed[] = [];
  let [left, misses] = [tokens, 0];
  let stoppedBy: Packing["stoppedBy"];
  for (const candidate of wanted) {
    const { document, passage } = candidate;
    const inFile = packed.filter(({ shown }) => shown.path === document.shown);
    const isSameSymbol = (other: Candidate): boolean =>
      passage.symbol !== undefined && other.passage.symbol === passage.symbol;
    if (inFile.some((one) => shareALine(one.shown, passage) || (isBrief && isSameSymbol(one.candidate))))
      continue;
    if (packed.length === limit) {
      stoppedBy = "limit";
      break;
    }
    const shown = isBrief
      ? fitting(show(candidate, headOf(candidate)), left)
      : fullestOf(candidate, {
          left,
          tokens,
          isAlone: limit === 1 || wanted.size === 1,
          isBest: packed.length === 0,
          isFirstOfFile: inFile.length === 0,
        });
    if (shown) {
      packed.push({ candidate, shown });
      left -= costOf(shown);
    } else {
      stoppedBy = "budget";
      if (++misses === MISSES) break;
    }
  }
  return { packed: packed.sort((a, b) => byScore(a.candidate, b.candidate)), stoppedBy };
}

export function isShown({ document, passage }: Candidate, { shown }: Packed): boolean {
  return shown.path === document.shown && shareALine(shown, passage);
}

/** The most of a passage, or of what lies around it, that its share of the room holds. */
function fullestOf(
  candidate: Candidate,
  turn: { left: number; tokens: number; isAlone: boolean; isBest: boolean; isFirstOfFile: boolean },
): ShownPassage | undefined {
  const { left, tokens, isAlone, isBest, isFirstOfFile } = turn;
  const { document, passage } = candidate;
  const place = isBest ? "best" : "other";
  const share = isAlone ? 1 : SHARE[place];
  const allowed = Math.min(left, Math.max(LEAST_CUT, Math.min(tokens * share, LONGEST[place])));
  const small = Math.min(allowed, SMALL_FILE.tokens, isBest ? left : tokens * SMALL_FILE.share);
  const isSmall = isFirstOfFile && document.lines.length <= SMALL_FILE.lines;
  return (
    (isSmall ? fitting(show(candidate, { line: 1, endLine: document.lines.length }), small) : undefined) ??
    (isBest ? wholeSymbol(candidate, allowed) : undefined) ??
    (passage.endLine - passage.line < allowed / 3 ? fitting(show(candidate, passage), allowed) : undefined) ??
    (allowed >= LEAST_CUT || isBest ? cut(candidate, allowed) : undefined)
  );
}

/** The line that declares its symbol, or else its first match. */
function headOf({ document, passage, hits }: Candidate): LineRange {
  const symbol = declaredIn(document, passage);
  const line = symbol?.nameLine ?? hits[0]?.line ?? passage.line;
  return { line, endLine: line };
}

/** The passage, or as much of it around its matches as so many tokens hold. */
export function excerptOf(candidate: Candidate, tokens: number): ShownPassage | undefined {
  return fitting(show(candidate, candidate.passage), tokens) ?? cut(candidate, tokens);
}

/** For a passage that only starts its symbol, such as the head of a class. */
function wholeSymbol(candidate: Candidate, tokens: number): ShownPassage | undefined {
  const { document, passage } = candidate;
  const endLine = declaredIn(document, passage)?.endLine;
  if (endLine === undefined || endLine <= passage.endLine || endLine - passage.line > tokens / 3)
    return undefined;
  return fitting(show(candidate, { line: passage.line, endLine }), tokens);
}

/** Matches crowd in a doc comment, but where there is no room for both, the function under it is the answer. */
function withoutPreamble(candidate: Candidate): Candidate {
  const { document, passage, hits } = candidate;
  const symbol = declaredIn(document, passage);
  if (!symbol || !CALLABLE_KINDS.has(symbol.kind) || symbol.line <= passage.line) return candidate;
  const { line } = symbol;
  // Without a body, the comment is all that there is to show.
  if (symbol.endLine === line) return candidate;
  return { ...candidate, passage: { ...passage, line }, hits: hits.filter((hit) => hit.line >= line) };
}

/** The run of lines with the most telling matches that fits. */
function cut(whole: Candidate, tokens: number): ShownPassage | undefined {
  const candidate = withoutPreamble(whole);
  const { document, passage, hits, weights } = candidate;
  const bare = candidate === whole ? undefined : fitting(show(candidate, passage), tokens);
  if (bare) return bare;
  const head = declaredIn(document, passage)?.nameLine;
  const costs = document.lines
    .slice(passage.line - 1, passage.endLine)
    .map((text, index) => tokensOf(lineOf(candidate, passage.line + index, text)) + 3);
  const frequency = tallyBy(hits, ({ term }) => term);
  const worths = costs.map(() => 0);
  const heaviest = Math.max(...weights) || 1;
  // A term that is common in the project, or all over the passage, does little to show where to look.
  for (const { line, term, strength } of hits) {
    const weight = (weights[term] as number) / heaviest;
    (worths[line - passage.line] as number) += (strength * weight) / Math.sqrt(frequency.get(term) ?? 1);
  }
  for (const { line } of document.pointer.frames)
    if (holdsLine(passage, line)) (worths[line - passage.line] as number) += POINTED_AT;
  if (head !== undefined) (worths[head - passage.line] as number) += HEAD;

  for (let room = tokens - 30; room > 0; room = Math.floor(room * 0.85) - 5) {
    const { from, to } = richestRun(costs, worths, room);
    const shown = fitting(show(candidate, { line: passage.line + from, endLine: passage.line + to }), tokens);
    if (shown) return shown;
  }
  return undefined;
}

/** Of the richest run and those around it that are as good, the middle one, so that the matches have context on both sides. */
function richestRun(
  costs: readonly number[],
  worths: readonly number[],
  room: number,
): { from: number; to: number } {
  const runs: { from: number; to: number; worth: number }[] = [];
  let [from, cost, worth] = [0, 0, 0];
  for (let to = 0; to < costs.length; to++) {
    cost += costs[to] as number;
    worth += worths[to] as number;
    for (; cost > room && from < to; from++) {
      cost -= costs[from] as number;
      worth -= worths[from] as number;
    }
    const canGrow = to + 1 < costs.length && cost + (costs[to + 1] as number) <= room;
    if (!canGrow) runs.push({ from, to, worth });
  }
  const richest = runs.reduce((best, run) => (run.worth > best.worth ? run : best));
  const around = runs.filter(
    (run) => run.worth >= AS_GOOD * richest.worth && run.from <= richest.to && richest.from <= run.to,
  );
  return around[around.length >> 1] ?? richest;
}

/** A line that is too long is cut around its first match. */
function lineOf({ document, hits }: Candidate, line: number, text: string): string {
  const max = document.isProse ? MAX_LINE.prose : MAX_LINE.code;
  return text.length <= max ? text : excerpt(text, max, hits.find((hit) => hit.line === line)?.column);
}

function show(candidate: Candidate, { line, endLine }: LineRange): ShownPassage {
  const { document, passage, score, lead } = candidate;
  const { symbols } = document;
  const textOf = (from: number, to: number): string =>
    document.lines
      .slice(from - 1, to)
      .map((text, index) => lineOf(candidate, from + index, text))
      .join("\n");
  const shown: ShownPassage = {
    path: document.shown,
    line,
    endLine,
    score: Math.round(score * 1000) / 1000,
    text: textOf(line, endLine),
  };
  if (lead !== undefined) shown.lead = lead;
  const symbol = symbols[passage.symbol ?? -1];
  if (!symbol) return shown;
  shown.scope = symbolId(document.shown, symbols, passage.symbol as number);
  if (symbol.line < line || symbol.endLine > endLine) shown.scopeLines = [symbol.line, symbol.endLine];
  const { nameLine } = symbol;
  if (nameLine >= line && nameLine <= endLine) return shown;
  const limit = Math.min(nameLine + SIGNATURE_LINES - 1, nameLine < line ? line - 1 : symbol.endLine);
  let last = nameLine;
  while (last < limit && /[(,]\s*$/.test(document.lines[last - 1] ?? "")) last++;
  if (last + 1 === line) return { ...shown, line: nameLine, text: textOf(nameLine, endLine) };
  return { ...shown, signature: { line: nameLine, text: textOf(nameLine, last) } };
}

function roughCostOf({ document, passage }: Candidate): number {
  const lines = document.lines.slice(passage.line - 1, passage.endLine);
  return Math.min(LONGEST.other, 15 + sumBy(lines, (text) => 2 + text.length / 3.6));
}

function fitting(shown: ShownPassage, tokens: number): ShownPassage | undefined {
  return costOf(shown) <= tokens ? shown : undefined;
}

function costOf(shown: ShownPassage): number {
  return tokensOf(renderPassage(shown, PLAIN)) + 1;
}
