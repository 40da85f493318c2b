import type { Language } from "../language.ts";

export const csharp: Language = {
  id: "csharp",
  title: "C#",
  aliases: ["c#"],
  extensions: ["cs", "csx"],
  outlinedAs: "java",
  spellings: [
    {
      spell: ({ name, kind }) => (kind === "class" ? /^(.+)Attribute$/.exec(name)?.[1] : undefined),
      after: /\[(?:[^\]]*[,:.])?\s*$/,
    },
  ],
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
  rewrites: {
    needsBrackets: ({ kind, start, parent }) =>
      /^(?:with|switch)_expression$/.test(kind) &&
      start === parent?.start &&
      /^(?:member_access|conditional_access|element_access|invocation|postfix_unary)_expression$/.test(
        parent.kind,
      ),
  },
};
