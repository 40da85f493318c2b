import { declaredBy, type OutlineRules, QUOTES, SLASH_COMMENTS } from "../outline/rules.ts";

const EXPORT = /(?:(?:export|default|declare|abstract|async|const(?= enum))\s+)*/;
const MODIFIERS = "(?:(?:public|private|protected|static|abstract|override|readonly|async|get|set)\\s+)*";

export const typescriptOutline: OutlineRules = {
  comments: SLASH_COMMENTS,
  // A regex literal can hold anything, so those that plainly are one count as strings.
  strings: new RegExp(
    `${QUOTES.source}|\`(?:\\\\[\\s\\S]|[^\`\\\\])*\`|(?<=[(=,:] ?)/(?:\\\\.|[^/\\\\\\n]){1,200}/`,
  ),
  definitions: [
    ...declaredBy(EXPORT, {
      function: "function\\s*\\*?",
      class: "class(?! extends\\b)",
      interface: "interface",
      enum: "enum",
      namespace: "namespace",
    }),
    { kind: "type", pattern: /^\s*(?:export\s+)?(?:declare\s+)?type\s+(?<name>[\w$]+)\s*[<=]/ },
    {
      kind: "function",
      pattern:
        /^\s*(?:export\s+)?(?:const|let|var)\s+(?<name>[\w$]+)\s*(?::[^=]*)?=\s*(?:async\s*)?(?:function\b|[\w$]+\s*=>|[(<].*=>|\(\s*$)/,
    },
    {
      kind: "variable",
      pattern: /^\s*(?:export\s+)?(?:declare\s+)?(?:const|let|var)\s+(?<name>[\w$]+)/,
      where: "top",
    },
    {
      kind: "constructor",
      pattern: new RegExp(`^\\s*${MODIFIERS}(?<name>constructor)\\s*\\(`),
      where: "member",
    },
    {
      kind: "method",
      pattern: new RegExp(`^\\s*${MODIFIERS}\\*?(?<name>#?[\\w$]+)\\??\\s*[(<]`),
      where: "member",
    },
    {
      kind: "field",
      pattern: new RegExp(`^\\s*${MODIFIERS}(?<name>#?[\\w$]+)[?!]?\\s*[:=;]`),
      where: "member",
    },
  ],
};
