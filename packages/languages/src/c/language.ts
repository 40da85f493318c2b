import type { Language } from "../language.ts";

export const c: Language = {
  id: "c",
  title: "C",
  extensions: ["c", "h"],
  ctags: "C",
  testFiles: ["*_test.c", "test_*.c"],
  frames: [
    {
      pattern: /^ *#\d+ +(?:0x\w+ in )?(?<name>[^\s(]+).*? (?<path>[^\s:]+):(?<line>\d+)/gm,
      generated: /<.*>$/,
    },
  ],
  grammar: { package: "@ast-grep/lang-c" },
  patterns: {
    sigils: ["µ"],
    signature: { kind: "function_declarator", body: "compound_statement" },
    contexts: ["void f() {\n…\n;}", "…", "…;"],
  },
};
