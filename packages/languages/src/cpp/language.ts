import { C_MERE_MENTION } from "../c/language.ts";
import type { Language } from "../language.ts";

export const cpp: Language = {
  id: "cpp",
  title: "C++",
  aliases: ["c++"],
  extensions: ["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "inl", "tpp", "cu", "cuh", "ino"],
  serverIds: Object.fromEntries(
    ["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++"].map((one) => [one, "cpp"]),
  ),
  outlinedAs: "c",
  ctags: "C++",
  borrows: {
    extension: "h",
    telltale:
      /^[ \t]*(?:namespace(?: [\w:]+)?\s*\{|template ?<|class \w[\w ]*[:{;\n]|(?:public|private):|using namespace )/m,
  },
  mereMention: C_MERE_MENTION,
  testFiles: ["*{_,-,.}{test,tests,unittest}.{cc,cpp,cxx}", "test_*.{cc,cpp,cxx}"],
  grammar: { package: "@ast-grep/lang-cpp" },
  patterns: {
    sigils: ["µ"],
    signature: { kind: "function_declarator", body: "compound_statement" },
    contexts: [
      { code: "void f() { if (x) {} … }", when: /^else\b/ },
      { code: "void f() { try {} … }", when: /^catch\b/ },
      "void f() {\n…\n;}",
      "…",
      "…;",
      "struct S {\n…\n};",
    ],
  },
  rewrites: {
    needsBrackets: ({ kind, start, parent }) =>
      kind === "new_expression" &&
      start === parent?.start &&
      /^(?:field|subscript|call)_expression$/.test(parent.kind),
  },
};
