import type { CodeNode, Language } from "../language.ts";

/** Nodes that put no brackets around what they hold. */
const OPEN_IN_HEAD =
  /^(?:(?:binary|unary|selector|call)_expression|expression_list|short_var_declaration|range_clause)$/;

export const go: Language = {
  id: "go",
  title: "Go",
  aliases: ["golang"],
  extensions: ["go"],
  serverIds: { go: "go" },
  ctags: "Go",
  ctagsNamesPackage: true,
  // A call of a member.
  mereMention: /(?<=\.\w{0,200})\w*\(/y,
  testFiles: ["*_test.go"],
  frames: [
    {
      pattern: /^(?<name>\S+)\([^()\n]*\)\n\s+(?<path>[^\n]+?\.go):(?<line>\d+)/gm,
      generated: /\.func\d+[.\d]*|\[.*\]/g,
    },
  ],
  grammar: { package: "@ast-grep/lang-go" },
  patterns: {
    sigils: ["µ"],
    statementList: "statement_list",
    contexts: [
      { code: "var x = T{…}", when: /^(?!default)[\w$"]+:[^=]/ },
      "func f() {\n…\n}",
      "…",
      "func f() { switch {\n…\n} }",
      "func f() { select {\n…\n} }",

      "type T struct {\n…\n}",
      "type T interface {\n…\n}",
    ],
  },
  rewrites: { needsBrackets },
};

/** In the head of an `if`, `for` or `switch`, the brace of `T{}` would open the body. */
function needsBrackets(node: CodeNode): boolean {
  if (node.kind !== "composite_literal" || !/^[\w.]+\{/.test(node.text)) return false;
  let outer = node.parent;
  while (outer && OPEN_IN_HEAD.test(outer.kind)) outer = outer.parent;
  return /^(?:if|for|expression_switch)_statement$/.test(outer?.kind ?? "");
}
