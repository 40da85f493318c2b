import type { Request } from "@dowse/core";
import type { FileSymbols } from "@dowse/index/facts";
import { escapeRegex } from "@dowse/regex";
import type { Source, SourceFile } from "@dowse/sources";
import { eachSymbols } from "./facts.ts";
import type { Loaded, LoadOptions } from "./loader.ts";

const DEFINING_WORD = /\b(?:def|define|fn|fun|func|function|class|interface|trait|enum|type)\s+[\w.]*$/;
const CONTROL_FLOW = /^\W*(?:if|else|for|while|switch|return)\b/;
/** What comes before a name in an import, a comment, a string or a list of parameters. */
const MERE_MENTION = /^\W*(?:include|import|from|use|using)\b|^\s*\*|\/[/*]|["']|\([^)]*$/;
const OPENS_FUNCTION = /^[\w$]+\s*(?:[(<]|[=:].*(?:=>|\bfunction\b)).*\{$/;
const LINE_REACH = 300;

/**
 * `eachSymbols` for a lookup by name, in no particular order. A common name is in more files than a call has time to
 * parse, so those where it looks defined go first, and an answer cut short by the deadline still has the definition.
 */
export async function* eachSymbolsLikelyFirst(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  { mayDefine, worthParsing, name }: LoadOptions & { name: string },
): AsyncGenerator<Loaded<SourceFile, FileSymbols>[]> {
  const putOff = new Set<string>();
  yield* eachSymbols(request, source, files, {
    mayDefine,
    worthParsing(text, path) {
      if (worthParsing && !worthParsing(text, path)) return false;
      if (name === "" || looksDefined(text, name)) return true;
      putOff.add(path);
      return false;
    },
  });
  if (putOff.size === 0) return;
  const rest = files.filter(({ path }) => putOff.has(path));
  yield* eachSymbols(request, source, rest, { mayDefine });
}

/** A guess from the text alone, in any language. */
export function looksDefined(text: string, name: string): boolean {
  const mentions = new RegExp(`(?<!\\w)${escapeRegex(name)}(?!\\w)`, "gi");
  for (const { index } of text.matchAll(mentions)) {
    const before = text
      .slice(Math.max(0, index - LINE_REACH), index)
      .split("\n")
      .at(-1) as string;
    if (MERE_MENTION.test(before)) continue;
    const [after = ""] = text.slice(index, index + LINE_REACH).split("\n", 1);
    if (!/^\s/.test(before) || DEFINING_WORD.test(before)) return true;
    if (OPENS_FUNCTION.test(after.trimEnd()) && !CONTROL_FLOW.test(before)) return true;
  }
  return false;
}
