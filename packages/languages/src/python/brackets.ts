import type { CodeNode } from "../language.ts";

const TAKES_BARE_WALRUS =
  /^(?:argument_list|parenthesized_expression|list|set|tuple|subscript|(?:if|while)_statement|elif_clause)$/;
/** What binds less tightly than `|`, and so may follow a `*` only in a call. */
const LOOSE = /^(?:conditional_expression|lambda|(?:boolean|not|comparison)_operator)$/;
/** Nodes that start a line of their own. */
const LINES =
  /_statement$|_definition$|^(?:module|block|decorator|(?:elif|else|except|finally|case)_clause)$/;

/** The grammar lets a line end almost anywhere, and `:=` or `not` stand anywhere. */
export function needsBrackets(node: CodeNode): boolean {
  const outerKind = node.parent?.kind ?? "";
  if (node.kind === "named_expression" && !TAKES_BARE_WALRUS.test(outerKind)) return true;
  if (node.kind === "not_operator" && /^(?:binary|unary|comparison)_operator$/.test(outerKind)) return true;
  if (/_splat$/.test(outerKind) && node.parent?.parent?.kind !== "argument_list" && LOOSE.test(node.kind))
    return true;
  const isInnerChoice = outerKind === "conditional_expression" && node.end !== node.parent?.end;
  if (isInnerChoice && /^(?:conditional_expression|lambda)$/.test(node.kind)) return true;
  if (node.kind === "lambda" && outerKind === "interpolation") return true;
  if (LINES.test(node.kind)) return false;
  let statement = node;
  while (statement.parent && !LINES.test(statement.kind)) statement = statement.parent;
  if (statement.kind === "module" || !statement.text.includes("\n")) return false;

  let depth = 0;
  let previous: CodeNode | undefined;
  for (const token of tokensOf(statement)) {
    const isNear = previous && previous.end <= node.end && token.start >= node.start;
    const between = statement.text.slice(
      (previous?.end ?? 0) - statement.start,
      token.start - statement.start,
    );
    if (isNear && depth === 0 && /(?<!\\)\n/.test(between)) return true;
    if (/^[([{]$/.test(token.kind)) depth++;
    if (/^[)\]}]$/.test(token.kind)) depth--;
    previous = token;
  }
  return false;
}

/** Those of one logical line. */
function* tokensOf(node: CodeNode): Generator<CodeNode> {
  for (const child of node.children) {
    if (LINES.test(child.kind)) return;
    if (child.children.length > 0 && child.kind !== "string") yield* tokensOf(child);
    else if (child.kind !== "comment" && child.kind !== "line_continuation") yield child;
  }
}
