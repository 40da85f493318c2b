// Where to go next: what the answer left out. Pure.
import { localIdsOf } from "@dowse/symbols";
import type { Omission } from "./operation.ts";
import type { Packed } from "./pack.ts";
import { type Span, shareALine } from "./rank/passages.ts";
import type { Candidate } from "./rank/rank.ts";

const RUNNERS_UP = 5;
const GAPS = 6;
const SYMBOLS = 3;

/** The most useful first. `ranked` is best first. */
export function omissionsOf(packed: readonly Packed[], ranked: readonly Candidate[]): Omission[] {
  const shownIn = (path: string): Span[] => packed.flatMap(({ shown }) => (shown.path === path ? shown : []));
  const omissions = new Map<string, Omission>();
  const room = { "rest of file": GAPS, "runner-up": RUNNERS_UP };
  // What does not match the question comes last, but is still worth naming for the best file.
  const [best] = packed;
  const rest =
    best?.candidate.document.passages.map((passage) => ({ document: best.candidate.document, passage })) ??
    [];

  for (const { document, passage } of [...ranked.slice(0, 60), ...rest]) {
    const path = document.shown;
    const spans = shownIn(path);
    if (spans.some((span) => shareALine(span, passage))) continue;
    const name = passage.declares ? localIdsOf(document.facts.symbols)[passage.symbol as number] : undefined;
    const reason = spans.length > 0 ? "rest of file" : "runner-up";
    if (reason === "rest of file" && name === undefined) continue;
    const { line, endLine } = spans.length > 0 ? gapAround(passage, spans, document.lines.length) : passage;
    const key = spans.length > 0 ? `${line}:${path}` : path;
    if (!omissions.has(key) && room[reason]-- > 0)
      omissions.set(key, { path, line, endLine, symbols: [], reason });
    const omission = omissions.get(key);
    if (
      name &&
      omission?.line === line &&
      omission.symbols.length < SYMBOLS &&
      !omission.symbols.includes(name)
    )
      omission.symbols.push(name);
  }
  return [...omissions.values()];
}

function gapAround(passage: Span, shown: readonly Span[], lineCount: number): Span {
  return {
    line: Math.max(0, ...shown.map(({ endLine }) => endLine).filter((end) => end < passage.line)) + 1,
    endLine:
      Math.min(lineCount + 1, ...shown.map(({ line }) => line).filter((start) => start > passage.endLine)) -
      1,
  };
}
