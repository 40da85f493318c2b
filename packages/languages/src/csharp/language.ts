import type { Language } from "../language.ts";

const BEFORE_BODY = /\b(?:(?:if|while|for|foreach|using|lock|fixed)\s*\([^{}]*\)|else|do)\s*/.source;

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
    // `{ µµµ }` after an `if` is read as an initializer, and `{ @@@ }` as a block. Only µ can start a list's name.
    sigils: ["@", "µ"],
    unreadableListNames: new RegExp(String.raw`(?<=${BEFORE_BODY}\{\s*\$\$\$)\w+(?=\s*\})`, "g"),
    blindSpot: {
      when: new RegExp(String.raw`${BEFORE_BODY}(?:\{\s*\$[A-Z_]\w*\s*\}|\$[A-Z_]\w*\s*(?:$|else\b))`),
      message:
        "In C#, $NAME cannot be the whole body of an if, a loop, a using or a lock. Write { $$$NAME }.",
    },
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
