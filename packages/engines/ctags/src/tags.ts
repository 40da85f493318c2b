import { CALLABLE_KINDS, type SymbolFact } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { Layout, OutlineBuilder, type OutlineRules, outlineRules } from "@dowse/languages/outlines";

/** One line of ctags' JSON output. */
export interface Tag {
  name: string;
  kind: string;
  line: number;
  end?: number;
  scope?: string;
  scopeKind?: string;
}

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

/** Ranges, nesting and signatures are read from the text, since ctags gives them for few languages. */
export function symbolsOf(tags: Tag[], language: string, text: string): SymbolFact[] {
  const rules = outlineRules[language] ?? UNKNOWN_SYNTAX;
  const layout = new Layout(text, rules);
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
