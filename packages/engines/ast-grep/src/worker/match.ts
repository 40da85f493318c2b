import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf, type Span, shifted } from "@dowse/base";
import { type StructureMatch, unreadableLine } from "@dowse/engine";
import { Lines, loadDecoder } from "@dowse/sources";
import type { MatchRequest, RuleMatcher } from "../backend.ts";
import { locateSpans, type MatchSpan } from "../locate.ts";
import { parse } from "../native.ts";
import { readRegions } from "../source-text.ts";
import { findInCode } from "../syntax/find-in-excerpt.ts";
import { spanOf } from "../syntax/tree.ts";

export async function matchFile(
  file: MatchRequest["files"][number],
  { matchers, ...place }: Pick<MatchRequest, "root" | "encoding" | "matchers">,
): Promise<{ matches: StructureMatch[] | undefined; doubt: string | undefined } | undefined> {
  await loadDecoder(place.encoding);
  const { text, regions } = readRegions(place, file, matchers);
  const unreadable: number[] = [];
  const spans = regions.flatMap(({ language, start, end }) => {
    const matcher = matchers.get(language) as RuleMatcher;
    const { findings, spanInCode } = findInCode(language, text.slice(start, end), matcher);
    const inFile = (span: Span): Span => shifted(spanInCode(span), start);
    for (const at of findings.unreadable) unreadable.push(inFile({ start: at, end: at }).start);
    return findings.views.flatMap(({ found }) =>
      found.map((node) => withCaptures(node, text, inFile, matcher)),
    );
  });
  const [first] = unreadable.sort((a, b) => a - b);
  const doubt = first === undefined ? undefined : unreadableLine(new Lines(text).lineOf(first));
  const result = { matches: locateSpans(text, spans), doubt };
  return result.matches || result.doubt ? result : undefined;
}

export function objectionTo(matcher: RuleMatcher, language: string): string | undefined {
  try {
    parse(language, "", matcher.sigilIndex).find(matcher.config as NapiConfig);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function withCaptures(
  node: SgNode,
  text: string,
  inFile: (span: Span) => Span,
  { variables, unboundLists }: RuleMatcher,
): MatchSpan {
  const textOf = (first: SgNode, last = first): string => {
    const { start, end } = inFile({ start: spanOf(first).start, end: spanOf(last).end });
    return text.slice(start, end);
  };
  const captures: Record<string, string> = {};
  for (const name of variables.single) {
    const captured = node.getMatch(name);
    if (captured) captures[name] = textOf(captured);
  }
  for (const name of variables.multiple.filter((one) => !unboundLists?.includes(one))) {
    const nodes = node.getMultipleMatches(name);
    captures[name] = nodes[0] ? textOf(nodes[0], nodes.at(-1)) : "";
  }
  for (const name of variables.transformed) captures[name] = node.getTransformed(name) ?? "";
  return { ...inFile(spanOf(node)), captures };
}
