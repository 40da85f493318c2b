import type { Language } from "../language.ts";

export const java: Language = {
  id: "java",
  title: "Java",
  interpreters: ["java"],
  extensions: ["java"],
  ctags: "Java",
  testFiles: ["*{Test,Tests,TestCase,IT}.java"],
  grammar: { package: "@ast-grep/lang-java" },
  patterns: {
    contexts: [
      { code: "try {} …", when: /^(?:catch|finally)\b/ },
      { code: "class C {\n…\n}", when: /^(?:public|private|protected|static)\b/ },
      "…",
      "…;",
      "class C {\n…\n}",
      "…\nclass C {}",
    ],
  },
};
