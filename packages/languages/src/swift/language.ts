import type { Language } from "../language.ts";

export const swift: Language = {
  id: "swift",
  title: "Swift",
  interpreters: ["swift"],
  extensions: ["swift"],
  testFiles: ["*{Test,Tests,Spec}.swift"],
  grammar: { package: "@ast-grep/lang-swift", packVersion: "0.0.8" },
  patterns: {
    sigils: ["µ"],
    contexts: [{ code: "do {} …", when: /^catch\b/ }, "…", "class C {\n…\n}"],
  },
};
