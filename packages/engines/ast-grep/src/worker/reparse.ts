import type { SgNode } from "@ast-grep/napi";
import type { Region } from "@dowse/engine";
import type { Matcher } from "../backend.ts";
import { Node } from "../facts/node.ts";
import { regionsOf } from "../facts/regions.ts";
import { Lines } from "../lines.ts";
import { parse } from "../native.ts";
import { mayMatch } from "../source-text.ts";
import { mayBeRespelled } from "../syntax/repair.ts";

/** A stretch of a file that starts at this offset. */
export interface Piece {
  code: string;
  root?: SgNode;
  start: number;
}

const LOOKS_OUTSIDE = /"(?:inside|follows|precedes|nthChild|range)":|"kind":"\w*[^\w"]/;
const ERRORS = { rule: { kind: "ERROR" } };
const fileKinds = new Map<string, string>();

/** Whether every match lies within one top-level declaration, and depends on nothing outside it. */
export function staysInside(language: string, matcher: Matcher): boolean {
  const kind = kindOf(matcher);
  const fileKind = fileKinds.get(language) ?? String(parse(language, "").kind());
  fileKinds.set(language, fileKind);
  return (
    kind !== undefined &&
    kind !== fileKind &&
    kind !== "ERROR" &&
    !LOOKS_OUTSIDE.test(JSON.stringify(matcher.config))
  );
}

/**
 * Parses only the declarations that hold the text a match needs, given those of an earlier parse of all of `text`.
 * A parser's recovery from an error can depend on what surrounds it, so each must come out alone as it did in the
 * file: on the same lines, with errors in the same places. If one does not, there is no answer.
 */
export function reparse(
  language: string,
  text: string,
  regions: readonly Region[],
  matcher: Matcher,
): Piece[] | undefined {
  const lines = new Lines(text);
  const kind = kindOf(matcher);
  const stretch = (line: number, nextLine: number): string =>
    text.slice(lines.startOf(line), lines.startOf(nextLine));
  const worthParsing = (some: readonly Region[]): Region[] =>
    some.filter(([line, endLine]) => mayMatch(stretch(line, endLine + 1), matcher));
  const parseCode = (code: string): SgNode => parse(language, code, matcher.sigilIndex);

  /** Only those items of the region's main block that may match, each within the lines that open and close it. */
  function piecesInside([line, endLine, , inside]: Region, head: string, tail: string): Piece[] | undefined {
    const [around, runs] = inside ?? [];
    if (!runs || around?.includes(kind as string)) return undefined;
    const opening = head + stretch(line, (runs[0] as Region)[0]);
    const closing = stretch((runs.at(-1) as Region)[1] + 1, endLine + 1) + tail;
    if (mayMatch(opening + closing, matcher)) return undefined;
    return allOf(worthParsing(runs), (run) => {
      const inner = piecesInside(run, opening, closing);
      if (inner || run[2] !== 0) return inner;
      const code = opening + stretch(run[0], run[1] + 1) + closing;
      const root = parseCode(code);
      return root.find(ERRORS) ? undefined : [{ code, root, start: lines.startOf(run[0]) - opening.length }];
    });
  }

  function wholePiece([line, endLine, errors]: Region): Piece[] | undefined {
    const code = stretch(line, endLine + 1);
    const root = parseCode(code);
    const found = root.findAll(ERRORS).map((error) => new Node(error, code).span());
    const [alone, ...more] = regionsOf(root, new Lines(code), found);
    const isSame =
      more.length === 0 && alone?.[0] === 1 && alone[1] === 1 + endLine - line && alone[2] === errors;
    return isSame ? [{ code, root, start: lines.startOf(line) }] : undefined;
  }

  // Mending an error can change how all the rest is read.
  if (regions.some(([, , errors]) => errors !== 0) && mayBeRespelled(language, text)) return undefined;
  const wanted = worthParsing(regions);
  if (wanted.some(([, , errors]) => errors < 0)) return undefined;
  return allOf(wanted, (region) => piecesInside(region, "", "") ?? wholePiece(region));
}

/** The pieces of every region, or none if one of them has none. */
function allOf(regions: Region[], piecesOf: (region: Region) => Piece[] | undefined): Piece[] | undefined {
  const pieces: Piece[] = [];
  for (const region of regions) {
    const own = piecesOf(region);
    if (!own) return undefined;
    for (const piece of own) pieces.push(piece);
  }
  return pieces;
}

/** The kind of node that every match is, if that is known. */
function kindOf({ config, patternNodes: [top] }: Matcher): unknown {
  return top && !top.metavariable ? top.kind : (config.rule as { kind?: unknown }).kind;
}
