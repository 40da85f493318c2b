import type { CodeNode, Language } from "../language.ts";

export const rust: Language = {
  id: "rust",
  title: "Rust",
  interpreters: ["rust-script"],
  extensions: ["rs"],
  moduleFiles: (path) => [`${path}.rs`, `${path}/mod.rs`],
  ctags: "Rust",
  testFiles: ["tests.rs", "*_{test,tests}.rs"],
  commaMakesTuple: true,
  folderFiles: ["mod", "lib", "main"],
  pathRoots: ["crate", "self", "super"],
  frames: [
    {
      pattern: /^ *\d+: +(?:0x\w+ - )?(?<name>.+)\n\s+at (?<path>[^\n]+?):(?<line>\d+)/gm,
      generated: /::\{\{closure\}\}|::h[\da-f]{16}|::<.*>$/g,
    },
  ],
  grammar: { package: "@ast-grep/lang-rust" },
  patterns: {
    sigils: ["µ"],
    contexts: [
      { code: "fn f() { if x {} … }", when: /^else\b/ },
      "…",
      "fn f() {\n…\n}",
      "fn f() { match x {\n…\n} }",
      "struct S {\n…\n}",
    ],
  },
  rewrites: {
    needsBrackets: (node) =>
      (isComparison(node) && isComparison(node.parent)) ||
      // After a type, `<` would open its arguments, and no postfix operator may follow.
      (node.kind === "type_cast_expression" &&
        node.start === node.parent?.start &&
        /^(?:<<?|[.?[]|arguments)$/.test(node.parent.children[1]?.kind ?? "")),
    tokenTree: {
      kind: "token_tree",
      operatorKind: /^(?:binary|unary|range|type_cast|reference|closure|assignment|return)_expression$/,
    },
  },
};

function isComparison(node: CodeNode | undefined): boolean {
  return node?.kind === "binary_expression" && /^(?:[<>]=?|[=!]=)$/.test(node.children[1]?.kind ?? "");
}
