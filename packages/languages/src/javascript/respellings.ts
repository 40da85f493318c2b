import { asName, type Respelling } from "../patch.ts";

const RESERVED =
  /^(?:null|void|function|instanceof|typeof|in|new|delete|catch|class|true|false|if|for|while|do|try|return|switch|throw|with)$/;

export const scriptRepairs: Respelling[] = [
  { find: /\b(?:defer(?=\s*\*)|source(?=\s+[\w$]+\s+from\b))(?<=\bimport\s+\w+)/g },
  { find: /\b(?:with|assert)(?<=\bfrom\s*(?:"[^"\n]*"|'[^'\n]*')[ \t]*\w+)\s*\{[^{}]*\}/g },
  { find: /\busing(?<=\bfor\s*(?:await\s*)?\(\s*using)(?=\s+[\w$]+\s+of\b)/g, as: "const" },
  { find: /\bawait using(?<=\bfor\s*(?:await\s*)?\(\s*await using)/g, as: "const" },
  { find: /\baccessor(?=[ \t]+(?!(?:in|of|as|instanceof)\b)[#\w$["'])/g },
  // A reserved word as the name of an import or export.
  {
    find: /(?<=[{,]\s*[\w$]+ as )\w+(?=\s*[,}])|(?<=[{,]\s*)\w+(?= as [\w$]+\s*[,}])/g,
    as: (name) => (RESERVED.test(name) ? asName(name) : name),
  },
];

/** The grammar takes every `&` in an element's text or attribute for the start of an entity. `@` is no more valid in code. */
export const jsxRepairs: Respelling[] = [
  { find: /&[^<>{}"\n]*/g, as: (run) => run.replaceAll("&", "@"), atError: true },
];

export const javascriptRepairs: Respelling[] = [...scriptRepairs, ...jsxRepairs];
