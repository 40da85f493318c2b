import type { Language } from "../language.ts";

export const kotlin: Language = {
  id: "kotlin",
  title: "Kotlin",
  interpreters: ["kotlin"],
  extensions: ["kt", "kts"],
  // Java's accessors are properties here.
  spellings: [
    {
      spell({ name, kind, language }) {
        const property =
          kind === "method" && language === "java" ? /^[gs]et([A-Z].*)/.exec(name)?.[1] : undefined;
        return property?.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());
      },
    },
  ],
  ctags: "Kotlin",
  testFiles: ["*{Test,Tests,Spec}.kt"],
  grammar: { package: "@ast-grep/lang-kotlin", packVersion: "0.0.7" },
  patterns: {
    sigils: ["µ"],
    contexts: [{ code: "fun f() { try {} … }", when: /^(?:catch|finally)\b/ }, "…", "class C {\n…\n}"],
  },
};
