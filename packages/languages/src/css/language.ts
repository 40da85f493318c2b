import type { Language } from "../language.ts";

export const css: Language = {
  id: "css",
  title: "CSS",
  extensions: ["css"],
  outlinedAs: "scss",
  grammar: { builtIn: "Css" },
  patterns: {
    sigils: ["_"],
    contexts: [
      { code: "a { … }", when: /^[-\w$]+\s*:[^{]*;$/ },
      { code: "a { …; }", when: /^[-\w$]+\s*:[^{]*$/ },
      "…",
      "a { b: …; }",
    ],
    // The last declaration of a block needs no semicolon.
    optionalText: /;(?=\s*(?:\}|$))/g,
  },
};
