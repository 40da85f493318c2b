import type { Language } from "../language.ts";

export const csharp: Language = {
  id: "csharp",
  title: "C#",
  aliases: ["c#"],
  extensions: ["cs", "csx"],
  ctags: "C#",
  testFiles: ["*{Test,Tests}.cs"],
  grammar: { package: "@ast-grep/lang-csharp" },
  patterns: {
    sigils: ["µ"],
    contexts: [
      { code: "try {} …", when: /^(?:catch|finally)\b/ },
      {
        code: "class C {\n…\n}",
        when: /^(?:\[|(?:public|private|protected|internal|static|override|virtual|abstract|async|void)\b)/,
      },
      { code: "…;", when: /^(?:using|namespace|throw)\b/ },
      "x = …;",
      "…",
      "…;",
      "class C {\n…\n}",
      "…\nclass C {}",
    ],
  },
};
