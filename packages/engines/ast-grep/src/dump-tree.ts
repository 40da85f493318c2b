import { DowseError } from "@dowse/base";
import type { TreeRequest } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import type { Backend, SyntaxNode } from "./backend.ts";
import { compile } from "./query/compile.ts";
import { readPattern } from "./query/pattern.ts";

const MAX_INDENT = 60;
const MAX_LEAF_CHARACTERS = 80;

export async function dumpTree(
  { code, format }: TreeRequest,
  language: Language,
  backend: Backend,
): Promise<string> {
  if (format !== "pattern") return sourceTree(code, format, language, backend);
  const compiled = await compile({ rule: { pattern: code } }, language, backend);
  if ("invalid" in compiled) {
    return `${compiled.invalid.message}.\n${await sourceTree(code, "cst", language, backend)}`;
  }
  const sigil = language.patterns?.sigils?.[compiled.matcher.sigilIndex] ?? "$";
  const { pattern, nodes, doubt } = await readPattern(code, { backend, language, sigil });
  const base = nodes[0]?.depth ?? 0;
  const lines = nodes
    .filter(({ start, end }) => start < end)
    .map(
      (node) =>
        indent(node.depth - base) +
        (node.metavariable ? `MetaVar ${node.text}` : label(node, node.text, node.leaf)),
    );
  const context = pattern.selector && `Read as ${pattern.selector} in ${JSON.stringify(pattern.context)}`;
  return [doubt && `${doubt.message}.`, context, ...lines].filter(Boolean).join("\n");
}

async function sourceTree(
  source: string,
  format: string,
  language: Language,
  backend: Backend,
): Promise<string> {
  const code = source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const nodes = (await backend.parse(language.id, code, { fields: true })).filter(
    ({ named, start, end }) => format === "cst" || named || start === end,
  );
  if (nodes.length === 0)
    throw new DowseError("engine_failed", "ast-grep gave no tree", "Run `dowse doctor`.");
  return nodes
    .map((node, index) => {
      const leaf = (nodes[index + 1]?.depth ?? 0) <= node.depth;
      const field = node.field ? `${node.field}: ` : "";
      return indent(node.depth) + field + label(node, code.slice(node.start, node.end), leaf);
    })
    .join("\n");
}

function label({ kind, named, depth }: SyntaxNode, text: string, leaf: boolean): string {
  if (text === "" && depth > 0) return `MISSING ${named ? kind : JSON.stringify(kind)}`;
  if (!named) return JSON.stringify(kind);
  const shown =
    text.length > MAX_LEAF_CHARACTERS ? `${text.slice(0, MAX_LEAF_CHARACTERS).toWellFormed()}…` : text;
  return leaf ? `${kind} ${JSON.stringify(shown)}` : kind;
}

function indent(depth: number): string {
  return depth > MAX_INDENT ? `${"  ".repeat(MAX_INDENT)}[${depth}] ` : "  ".repeat(depth);
}
