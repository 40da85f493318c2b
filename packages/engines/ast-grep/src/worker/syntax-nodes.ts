import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { findLanguage, type Language } from "@dowse/languages";
import type { SyntaxNode } from "../backend.ts";
import { locateGrammar } from "../grammars.ts";
import { dataDir, parse } from "../native.ts";

interface NodeType {
  type: string;
  fields?: Record<string, unknown>;
}

export function syntaxNodes(
  code: string,
  { language, fields }: { language: string; fields: boolean },
): SyntaxNode[] {
  const fieldsByKind = fields ? fieldNames(findLanguage(language) as Language) : undefined;
  const nodes: SyntaxNode[] = [];
  const stack: { node: SgNode; depth: number; field?: string | undefined }[] = [
    { node: parse(language, code), depth: 0 },
  ];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, depth, field } = next;
    const kind = String(node.kind());
    const { start, end } = node.range();
    nodes.push({ kind, named: node.isNamed(), field, depth, start: start.index, end: end.index });
    const fieldOf = new Map(
      fieldsByKind?.get(kind)?.flatMap((name) => node.fieldChildren(name).map((child) => [child.id(), name])),
    );
    for (const child of node.children().reverse()) {
      stack.push({ node: child, depth: depth + 1, field: fieldOf.get(child.id()) });
    }
  }
  return nodes;
}

/** The addon cannot name the field that a node fills, only fetch one by name, so the names come from the grammar. */
function fieldNames(language: Language): Map<string, string[]> {
  const folder = locateGrammar(language, dataDir)?.state.path as string;
  const { grammar } = language;
  try {
    const file = grammar && "builtIn" in grammar ? `lang/${grammar.builtIn}.d.ts` : "src/node-types.json";
    const source = readFileSync(join(folder, file), "utf8");
    const types: NodeType[] = Object.values(JSON.parse(/[[{].*[\]}]/s.exec(source)?.[0] ?? "[]"));
    return new Map(types.flatMap(({ type, fields }) => (fields ? [[type, Object.keys(fields)]] : [])));
  } catch {
    // A grammar that ships no node types still gives its tree, without the labels.
    return new Map();
  }
}
