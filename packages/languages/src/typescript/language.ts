import type { CodeNode, Language } from "../language.ts";

export const typescript: Language = {
  id: "typescript",
  title: "TypeScript",
  interpreters: ["deno", "bun", "ts-node", "tsx"],
  extensions: ["ts", "mts", "cts"],
  serverIds: { ts: "typescript", mts: "typescript", cts: "typescript" },
  ctags: "TypeScript",
  dialects: ["tsx"],
  testFiles: ["*.{test,spec}.{ts,mts,cts}", "*.test-d.ts"],
  folderFiles: ["index"],
  frames: [
    {
      pattern: /\bat (?:async |new )?(?<name>[^\s(]+)(?: \[as \S+\])? \((?<path>[^\n]+?):(?<line>\d+):\d+\)/g,
      generated: /.*<\w+>$/,
    },
    { pattern: /^(?<path>[^\n(]+\.[cm]?[jt]sx?)\((?<line>\d+),\d+\)/gm },
  ],
  grammar: { builtIn: "TypeScript" },
  patterns: {
    contexts: [
      { code: "x = {\n…\n}", when: /^(?:[\w$]+|"[^"]*"|'[^']*')\s*:/ },
      { code: "try {} …", when: /^(?:catch|finally)\b/ },
      { code: "if (x) {} …", when: /^else\b/ },
      "…",
      "class C {\n…\n}",
      "switch (x) {\n…\n}",
      "x = [\n…\n]",
      "…\nclass C {}",
    ],
  },
  rewrites: { needsBrackets, readAsBlock: ({ kind }) => kind === "object" },
};

function needsBrackets(node: CodeNode): boolean {
  const { kind, parent, start } = node;
  const operators = [node, parent].map((one) =>
    one?.kind === "binary_expression" ? one.children[1]?.kind : "",
  );
  if (operators.includes("??") && (operators.includes("||") || operators.includes("&&"))) return true;
  if (operators[1] === "**" && start === parent?.start) return /^(?:unary|await)_expression$/.test(kind);
  if (!/^(?:object|function_expression|class)$/.test(kind)) return false;
  // These may not start a statement, and an object may not start an arrow function's body.
  let outer = parent;
  while (outer?.start === start && outer.kind !== "expression_statement") outer = outer.parent;
  if (outer?.start === start) return true;
  return kind === "object" && outer?.kind === "arrow_function" && outer.children.at(-1)?.start === start;
}
