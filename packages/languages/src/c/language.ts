import type { Language } from "../language.ts";

const INCLUDED = /^[ \t]*#[ \t]*include[ \t]*[<"][\w./-]{0,200}/;
const MEMBER = /(?:(?<!\.)\.|\w->)\w{0,200}/;
const IN_COMMENT = /^[^"'\n]{0,200}(?<!\*)\/[/*](?:(?!\*\/|")[^\n]){0,200}/;
export const C_MERE_MENTION: RegExp = new RegExp(
  `(?<=${INCLUDED.source}|${MEMBER.source}|${IN_COMMENT.source})`,
  "my",
);

export const c: Language = {
  id: "c",
  title: "C",
  extensions: ["c", "h"],
  serverIds: { c: "c", h: "cpp" },
  ctags: "C",
  mereMention: C_MERE_MENTION,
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
    contexts: [{ code: "void f() { if (x) {} … }", when: /^else\b/ }, "void f() {\n…\n;}", "…", "…;"],
  },
};
