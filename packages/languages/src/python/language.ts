import type { CodeNode, Language } from "../language.ts";

export const python: Language = {
  id: "python",
  title: "Python",
  extensions: ["py", "pyi", "pyw"],
  ctags: "Python",
  testFiles: ["test_*.py", "*_test.py", "tests.py", "conftest.py"],
  declarationsStandAlone: true,
  blocks: ["block"],
  commaMakesTuple: true,
  grammar: { package: "@ast-grep/lang-python" },
  patterns: {
    sigils: ["µ"],
    contexts: [
      { code: "try: pass\n…", when: /^(?:except|finally)\b/ },
      { code: "if x: pass\n…", when: /^(?:elif|else)\b/ },
      "…",
      "…\ndef f(): pass",
      "{…}",
    ],
  },
  rewrites: { needsBrackets },
};

const OPERATION =
  /_operator$|^(?:attribute|call|subscript|await|lambda|conditional_expression|concatenated_string)$/;
const TAKES_BARE_WALRUS =
  /^(?:argument_list|parenthesized_expression|list|set|tuple|subscript|(?:if|while)_statement|elif_clause)$/;

/** The grammar lets a line end after an operator, and `:=` or `not` stand anywhere. */
function needsBrackets(node: CodeNode): boolean {
  const outerKind = node.parent?.kind ?? "";
  if (node.kind === "named_expression") return !TAKES_BARE_WALRUS.test(outerKind);
  if (node.kind === "not_operator" && /^(?:binary|unary|comparison)_operator$/.test(outerKind)) return true;
  if (!breaksLine(node)) return false;
  for (let outer = node.parent; outer; outer = outer.parent) {
    const before = outer.children.filter(({ end }) => end <= node.start).map(({ kind }) => kind);
    if (
      before.filter((kind) => "([{".includes(kind)).length >
      before.filter((kind) => ")]}".includes(kind)).length
    )
      return false;
  }
  return true;
}

/** Whether a line ends between the operands of an expression, outside its own brackets and with no backslash. */
function breaksLine({ kind, children, text, start }: CodeNode): boolean {
  if (!OPERATION.test(kind) || !text.includes("\n")) return false;
  const outside = kind === "subscript" ? children.slice(0, 2) : children;
  return outside.some(
    (child, index) =>
      /(?<!\\)\n/.test(
        text.slice(Math.max(0, (outside[index - 1]?.end ?? start) - start - 1), child.start - start),
      ) || breaksLine(child),
  );
}
