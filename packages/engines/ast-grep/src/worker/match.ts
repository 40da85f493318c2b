import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf } from "@dowse/base";
import type { StructureMatch } from "@dowse/engine";
import { factRules } from "@dowse/languages/facts";
import { loadDecoder } from "@dowse/sources";
import type { Matcher, MatchRequest } from "../backend.ts";
import { locateSpans, type Span } from "../locate.ts";
import { parse } from "../native.ts";
import { readRegions } from "../source-text.ts";
import { doubtAt, findMatches } from "../syntax/find.ts";
import { spanOf, type Span as TreeSpan } from "../syntax/tree.ts";
import { matchInExcerpt } from "./match-excerpt.ts";

export async function matchFile(
  file: MatchRequest["files"][number],
  { matchers, ...place }: Pick<MatchRequest, "root" | "encoding" | "matchers">,
): Promise<{ matches: StructureMatch[] | undefined; doubt: string | undefined } | undefined> {
  await loadDecoder(place.encoding);
  const { text, regions } = readRegions(place, file, matchers);
  const unreadable: number[] = [];
  const spans = regions.flatMap(({ language, start, end }) => {
    const matcher = matchers.get(language) as Matcher;
    const code = text.slice(start, end);
    const { excerpt, findings } = matchInExcerpt(language, code, factRules[language]?.layout, matcher) ?? {
      findings: findMatches(language, code, matcher),
    };
    const inFile = (span: TreeSpan): TreeSpan => {
      const inCode = excerpt?.spanInFile(span) ?? span;
      return { start: start + inCode.start, end: start + inCode.end };
    };
    for (const at of findings.unreadable) unreadable.push(inFile({ start: at, end: at }).start);
    return findings.views.flatMap(({ found }) =>
      found.map((node) => withCaptures(node, text, inFile, matcher)),
    );
  });
  const result = { matches: locateSpans(text, spans), doubt: doubtAt(text, unreadable) };
  return result.matches || result.doubt ? result : undefined;
}

export function objectionTo(matcher: Matcher, language: string): string | undefined {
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
  inFile: (span: TreeSpan) => TreeSpan,
  { variables }: Matcher,
): Span {
  const extent = (first: SgNode, last = first): [number, number] => {
    const { start, end } = inFile({ start: spanOf(first).start, end: spanOf(last).end });
    return [start, end];
  };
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
