import type { SgNode } from "@ast-grep/napi";
import { findLanguage } from "@dowse/languages";
import { spanOf } from "./tree.ts";

const NOT_A_STATEMENT = /comment|continuation/;

/** Where indentation is syntax: in each block, the first statement that is out of line. `root` has no other error. */
export function misindented(language: string, root: SgNode, code: string): SgNode[] {
  const rules = findLanguage(language)?.indentation;
  if (!rules) return [];
  /** `undefined` for a node that does not start a line. */
  const indentOf = (node: SgNode): string | undefined => {
    const { start } = spanOf(node);
    let from = start;
    while (code[from - 1] === " " || code[from - 1] === "\t") from--;
    const startsLine = from === 0 || (/[\n\f]/.test(code[from - 1] as string) && code[from - 2] !== "\\");
    return startsLine ? code.slice(from, start) : undefined;
  };
  const differs = (node: SgNode, expected: string | undefined): boolean =>
    expected !== undefined && (indentOf(node) ?? expected) !== expected;

  const statements = [root, ...root.findAll({ rule: { kind: rules.block } })].flatMap((block) => {
    const own = block
      .children()
      .filter((node) => node.isNamed() && !NOT_A_STATEMENT.test(String(node.kind())));
    const expected = block === root ? "" : own[0] && indentOf(own[0]);
    return own.find((node) => differs(node, expected)) ?? [];
  });
  const clauses = root
    .findAll({ rule: { any: rules.clauses.map((kind) => ({ kind })) } })
    .filter((clause) => differs(clause, indentOf(clause.parent() as SgNode)));
  return [...statements, ...clauses].sort((a, b) => spanOf(a).start - spanOf(b).start);
}
