// Makes questions with known answers: a package without its doc comments, and the first sentence of each.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { groupBy } from "@dowse/base";
import type { Server } from "@dowse/testkit";
import { symbolsOf } from "./server.ts";

export interface Declaration {
  id: string;
  path: string;
  line: number;
  endLine: number;
  /** The first sentence of the doc comment that it had, if it is a function fit to ask about. */
  sentence?: string | undefined;
}

const SOURCE = "*.{py,js,ts,go,rs,php}";
const FUNCTION_LINES = { least: 2, most: 60 };
const LEAST_WORDS = 4;

/** Copies the source files of `from`, which `server` serves, to `to`. Returns their functions, with the new lines. */
export async function stripDocs(server: Server, from: string, to: string): Promise<Declaration[]> {
  const byPath = groupBy(await symbolsOf(server, { filePattern: [SOURCE] }), ({ path }) => path);
  return [...byPath.keys()].sort().flatMap((path) => {
    const symbols = byPath.get(path) ?? [];
    const text = readFileSync(join(from, path), "utf8");
    const lines = text.split("\n");
    const docs = symbols.map((symbol) =>
      path.endsWith(".py") ? docstringOf(lines, symbol) : commentAbove(lines, symbol),
    );
    const removed = new Set([...docs.flat(), ...markedDocLines(text, path)]);
    const moved = [0];
    for (const index of lines.keys()) moved.push((moved.at(-1) ?? 0) + Number(!removed.has(index)));
    mkdirSync(dirname(join(to, path)), { recursive: true });
    writeFileSync(join(to, path), lines.filter((_, index) => !removed.has(index)).join("\n"));

    return symbols.flatMap(({ kind, ...symbol }, index) => {
      if (kind !== "function" && kind !== "method") return [];
      const [line = 0, endLine = 0] = [moved[symbol.line], moved[symbol.endLine]];
      const length = endLine - line + 1;
      const isFit = length >= FUNCTION_LINES.least && length <= FUNCTION_LINES.most && !/test/.test(path);
      const sentence = isFit ? firstSentence((docs[index] ?? []).map((at) => lines[at] ?? "")) : undefined;
      return { id: symbol.id, path, line, endLine, sentence };
    });
  });
}

/** These three give indexes of lines, from 0. */
function commentAbove(lines: string[], { line }: Declaration): number[] {
  const found: number[] = [];
  for (let at = line - 2; at >= 0; at--) {
    const text = lines[at]?.trim() ?? "";
    if (/^(\/\/|\/\*|\*)/.test(text)) found.unshift(at);
    else if (!text.startsWith("#[") && !(text === "" && at === line - 2 && lines[at - 1]?.endsWith("*/")))
      break;
  }
  return found;
}

function docstringOf(lines: string[], { line, endLine }: Declaration): number[] {
  let start = line - 1;
  while (start < endLine && !/:\s*(#.*)?$/.test(lines[start] ?? "")) start++;
  if (!/^\s*r?"""/.test(lines[++start] ?? "") || start >= endLine) return [];
  let end = start;
  if (lines[start]?.split('"""').length === 2)
    do end++;
    while (end < endLine && !lines[end]?.includes('"""'));
  return Array.from({ length: end - start + 1 }, (_, offset) => start + offset);
}

function markedDocLines(text: string, path: string): number[] {
  const marked = path.endsWith(".py") ? /^r?"""[\s\S]*?"""/g : /^[ \t]*(\/\*\*[\s\S]*?\*\/|\/\/[/!].*)/gm;
  return [...text.matchAll(marked)].flatMap(({ 0: comment, index }) => {
    const first = text.slice(0, index).split("\n").length - 1;
    return comment.split("\n").map((_, offset) => first + offset);
  });
}

function firstSentence(comment: string[]): string | undefined {
  const prose = comment
    .map((line) => line.replace(/^\s*(\/\*+|\/\/+!?|\*+\/?|r?""")|\*\/\s*$|"""\s*$/g, "").trim())
    .join("\n");
  const sentence =
    prose
      .trim()
      .split(/\n\n|\n[@:]|(?<=[.!?])\s/)[0]
      ?.replaceAll("\n", " ") ?? "";
  return /^[\w`]/.test(sentence) && sentence.split(" ").length >= LEAST_WORDS ? sentence : undefined;
}
