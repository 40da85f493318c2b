import type { Language } from "../language.ts";

export const java: Language = {
  id: "java",
  title: "Java",
  interpreters: ["java"],
  extensions: ["java"],
  // Kotlin's properties are accessors here.
  spellings: ["get", "set"].map((verb) => ({
    spell: ({ name, kind, language }) =>
      kind === "property" && language === "kotlin"
        ? verb + name.charAt(0).toUpperCase() + name.slice(1)
        : undefined,
  })),
  ctags: "Java",
  // A call of a member.
  mereMention: /(?<=\.\w{0,200})\w*\(/y,
  testFiles: ["*{Test,Tests,TestCase,IT}.java"],
  frames: [
    {
      pattern: /(?<![\w$.])(?<name>[\w$.]+(?:<\w+>)?)\((?<path>[\w$-]+\.\w+):(?<line>\d+)\)/g,
      generated: /lambda\$|\$(?:lambda\$)?\d+|\$default|<\w+>/g,
      folderOf: (name) => name.split(".").slice(0, -2).join("/"),
    },
  ],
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
