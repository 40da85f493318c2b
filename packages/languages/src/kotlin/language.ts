import type { Language } from "../language.ts";

export const kotlin: Language = {
  id: "kotlin",
  title: "Kotlin",
  interpreters: ["kotlin"],
  extensions: ["kt", "kts"],
  ctags: "Kotlin",
  testFiles: ["*{Test,Tests,Spec}.kt"],
  grammar: { package: "@ast-grep/lang-kotlin", packVersion: "0.0.7" },
  patterns: {
    sigils: ["µ"],
    contexts: [{ code: "fun f() { try {} … }", when: /^(?:catch|finally)\b/ }, "…", "class C {\n…\n}"],
  },
};
