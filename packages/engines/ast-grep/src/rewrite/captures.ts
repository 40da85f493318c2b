import type { SgNode } from "@ast-grep/napi";
import type { Literal } from "@dowse/engine";
import type { Matcher } from "../backend.ts";
import { literalsIn } from "../syntax/literals.ts";
import type { Capture } from "./fill.ts";
import { indentAt } from "./template.ts";

/** `undefined` if the match did not bind `name`, as one branch of an `any` may not. */
export function captureOf(
  match: SgNode,
  name: string,
  { variables, config }: Matcher,
  text: string,
): Capture | undefined {
  if (variables.transformed.includes(name)) {
    const value = match.getTransformed(name) ?? "";
    const source = /"source":"\$+(\w+)"|\(\s*\$+(\w+)/.exec(
      JSON.stringify((config.transform as Record<string, unknown>)[name]),
    );
    const origin = nodesOf(match, source?.[1] ?? source?.[2] ?? "")[0] ?? match;
    const indent = indentAt(text, origin.range().start.index);
    return {
      text: value,
      indent,
      list: false,
      codeEnd: value.length,
      lineBreak: "",
      isInString: () => false,
    };
  }
  const nodes = nodesOf(match, name);
  const list = variables.multiple.includes(name);
  if (nodes.length === 0 && !list) return undefined;
  const start = nodes[0]?.range().start.index ?? 0;
  const end = nodes.at(-1)?.range().end.index ?? 0;
  const lastCode = nodes.findLast((node) => !isComment(node));
  const captured = text.slice(start, end);
  const endsInLineComment = lastCode !== nodes.at(-1) && !captured.endsWith("*/") && text[end] === "\n";
  let literals: Literal[] | undefined;
  return {
    text: captured,
    indent: captured.includes("\n") || endsInLineComment ? indentAt(text, start) : "",
    list,
    codeEnd: lastCode ? lastCode.range().end.index - start : 0,
    lineBreak: endsInLineComment ? (/^\n[ \t]*/.exec(text.slice(end, end + 200))?.[0] as string) : "",
    isInString(offset) {
      literals ??= nodes.flatMap((node) => literalsIn(node, "\n"));
      const at = start + offset;
      return literals.findLast((one) => one.start <= at && at < one.end)?.kind === "string";
    },
  };
}

function nodesOf(match: SgNode, name: string): SgNode[] {
  const single = match.getMatch(name);
  return single ? [single] : match.getMultipleMatches(name);
}

function isComment(node: SgNode): boolean {
  return String(node.kind()).includes("comment");
}
