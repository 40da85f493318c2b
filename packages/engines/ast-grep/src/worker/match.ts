import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf } from "@dowse/base";
import type { StructureMatch } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { loadDecoder } from "@dowse/sources";
import type { Matcher, MatchRequest } from "../backend.ts";
import { locateSpans, type Span } from "../locate.ts";
import { parse } from "../native.ts";
import { readRegions } from "../source-text.ts";
import { doubtAt, findMatches } from "../syntax/find.ts";
import { type Piece, reparse, staysInside } from "./reparse.ts";

export async function matchFile(
  file: MatchRequest["files"][number],
  { matchers, withSymbols, ...place }: Pick<MatchRequest, "root" | "encoding" | "matchers" | "withSymbols">,
): Promise<{ matches: StructureMatch[] | undefined; doubt: string | undefined } | undefined> {
  await loadDecoder(place.encoding);
  const { text, regions, stamp } = readRegions(place, file, matchers);
  const { known } = file;
  let whole: { language: string; tree: SgNode } | undefined;
  const unreadable: number[] = [];
  const spans = regions.flatMap(({ language, start, end }) => {
    const matcher = matchers.get(language) as Matcher;
    const isKnown = known && known.stamp === stamp && known.language === language;
    const few = isKnown && staysInside(language, matcher) && reparse(language, text, known.regions, matcher);
    const pieces: Piece[] = few || [{ code: text.slice(start, end), start }];
    return pieces.flatMap((piece) => {
      const findings = findMatches(language, piece.code, matcher, piece.root);
      if (findings.unreadable !== undefined) unreadable.push(piece.start + findings.unreadable);
      // A file with known regions has its symbols stored too.
      if (withSymbols && !isKnown) whole = { language, tree: findings.views[0].root };
      return findings.views.flatMap(({ found }) =>
        found.map((node) => withCaptures(node, text, piece.start, matcher)),
      );
    });
  });
  const result = { matches: locateSpans(text, spans), doubt: doubtAt(text, unreadable) };
  const { matches } = result;
  if (!matches) return result.doubt ? result : undefined;
  const own = whole && languageOfPath(file.path, text);
  if (!whole || own?.id !== whole.language || own.embeds || own.symbolsByRegex) return result;
  const { symbolsAround } = await import("../facts/around.ts");
  const symbols = symbolsAround(own.id, whole.tree, text, [...new Set(matches.map(({ line }) => line))]);
  return { ...result, matches: matches.map((match) => ({ ...match, symbols })) };
}

export function objectionTo(matcher: Matcher, language: string): string | undefined {
  try {
    parse(language, "", matcher.sigilIndex).find(matcher.config as NapiConfig);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function withCaptures(node: SgNode, text: string, offset: number, { variables }: Matcher): Span {
  const extent = (first: SgNode, last = first): [number, number] => [
    offset + first.range().start.index,
    offset + last.range().end.index,
  ];
  const captures: Record<string, string> = {};
  for (const name of variables.single) {
    const captured = node.getMatch(name);
    if (captured) captures[name] = text.slice(...extent(captured));
  }
  for (const name of variables.multiple) {
    const nodes = node.getMultipleMatches(name);
    captures[name] = nodes[0] ? text.slice(...extent(nodes[0], nodes.at(-1))) : "";
  }
  for (const name of variables.transformed) captures[name] = node.getTransformed(name) ?? "";
  const [start, end] = extent(node);
  return { start, end, captures };
}
