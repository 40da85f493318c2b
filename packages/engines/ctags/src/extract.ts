import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { addTo, inScratchFolder, pacer, run, runFailure, splitRecords } from "@dowse/base";
import { CALLABLE_KINDS, type FactsRequest, type FileFacts, type Scan, type SymbolFact } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { MaskedLines, OutlineBuilder, type OutlineRules, outlineRules } from "@dowse/languages/outlines";
import { NO_CONFIG } from "./program.ts";

/** Each parser has words of its own. One listed with a language is that language's only; any other is kept. */
const KINDS: Record<string, string> = {
  function: "func subroutine subprogram procedure generator task command",
  method: "python:member singletonMethod methodSpec rpc getter setter",
  field: "member anonMember component",
  variable: "var globalVar make:macro",
  constant: "const enumerator enumConstant define",
  type: "typedef talias alias typealias",
  struct: "message",
  interface: "service",
  trait: "rust:interface",
  impl: "implementation",
  namespace: "perl:package",
  // Not definitions, or not this file's.
  "": "go:package java:package kotlin:package protobuf:package csharp:namespace php:namespace php:alias packageName unknown label heredoc local parameter functionVar nameattr",
};
const KIND_OF = new Map(
  Object.entries(KINDS).flatMap(([kind, words]) => words.split(" ").map((word) => [word, kind])),
);
const VALUES = new Set(["variable", "constant", "field", "property"]);
const ANONYMOUS = /^(?:__anon|anonymous|anonFunc)\w*[\da-f]{6}/i;
const UNKNOWN_SYNTAX: OutlineRules = {
  comments: /^[ \t]*(?:#|\/\/|--|;|%|!).*/,
  strings: /"(?:\\.|[^"\\\n])*"/,
  definitions: [],
};

const OPTIONS = ["--output-format=json", "--fields=NFKnesp", "--sort=no", "-f", "-", "-L", "-"];
const TIMEOUT_MS = 20_000;

/** ctags reads only files, and those in the project may have changed since the text was taken, so it gets copies. */
export async function extractFacts(
  program: string,
  { files, signal }: FactsRequest,
): Promise<Scan<FileFacts>> {
  const tags = files.map((): Tag[] => []);
  await inScratchFolder("ctags", async (folder) => {
    const copies = new Map<string, string[]>();
    for (const [index, { language, text }] of files.entries()) {
      const name = String(index);
      await writeFile(join(folder, name), `${text}\n`);
      addTo(copies, language, name);
    }
    for (const [language, names] of copies) {
      const args = [...NO_CONFIG, `--language-force=${findLanguage(language)?.ctags}`, ...OPTIONS];
      const onOutput = splitRecords("\n", (record) => {
        const tag = JSON.parse(record);
        if (tag._type === "tag") tags[Number.parseInt(tag.path, 10)]?.push(tag);
      });
      const result = await run(program, args, {
        cwd: folder,
        input: names.join("\n"),
        onOutput,
        signal,
        timeoutMs: TIMEOUT_MS,
      });
      if (result.exitCode !== 0) throw runFailure("ctags", result);
    }
  });
  const results = new Map<string, FileFacts>();
  const pause = pacer(signal);
  for (const [index, { path, language, text }] of files.entries()) {
    await pause();
    results.set(path, { symbols: symbolsOf(tags[index] as Tag[], language, text), heuristic: true });
  }
  return { results, skipped: [] };
}

/** One line of ctags' JSON output. */
export interface Tag {
  name: string;
  kind: string;
  line: number;
  end?: number;
  scope?: string;
  scopeKind?: string;
}

/** Ranges, nesting and signatures are read from the text, since ctags gives them for few languages. */
function symbolsOf(tags: Tag[], language: string, text: string): SymbolFact[] {
  const rules = outlineRules[language] ?? UNKNOWN_SYNTAX;
  const layout = new MaskedLines(text, rules);
  const builder = new OutlineBuilder(layout);
  for (const { name, line: number, end, scope, scopeKind, kind: word } of tags.sort(
    (a, b) => a.line - b.line,
  )) {
    const kindOf = (one: string): string => KIND_OF.get(`${language}:${one}`) ?? KIND_OF.get(one) ?? one;
    const line = number - 1;
    const kind = kindOf(word);
    const isLocal = VALUES.has(kind) && CALLABLE_KINDS.has(builder.around(line)?.kind ?? "");
    if (rules.clauses && builder.around(line)?.name === name) continue;
    if (!kind || !name || isLocal || ANONYMOUS.test(name) || line >= layout.lines.length) continue;
    const owner =
      scope && scopeKind && kindOf(scopeKind) && !ANONYMOUS.test(scope)
        ? scope.replace(/::|\\/g, ".")
        : undefined;
    builder.add({
      name,
      kind: kind === "function" && /^(?:class|struct|type)$/.test(scopeKind ?? "") ? "method" : kind,
      line,
      offset: offsetOf(name, layout.lines[line] as string),
      container: findLanguage(language)?.ctagsNamesPackage ? owner?.replace(/^\w+\./, "") : owner,
      endLine: end && Math.min(end, layout.lines.length) - 1,
    });
  }
  return builder.symbols;
}

function offsetOf(name: string, line: string): number {
  for (let at = line.indexOf(name); at >= 0; at = line.indexOf(name, at + 1)) {
    if (!/\w/.test((line[at - 1] ?? "") + (line[at + name.length] ?? ""))) return at;
  }
  return Math.max(0, line.search(/\S/));
}
