import { CHARACTER, type LayoutRules, oneOf } from "../layout-rules.ts";

/** Block comments nest. */
const commentAround = (inner: string): string => String.raw`/\*(?:[^*/]|\*(?!/)|/(?!\*)${inner})*\*/`;

export const rustLayout: LayoutRules = {
  comment: oneOf(/\/\/[^\n]*/, commentAround(`|${commentAround(`|${commentAround("")}`)}`)),
  literal: oneOf(/(?<=\b[bc]?r)(#*)"[\s\S]*?"\1/, /"(?:\\[\s\S]|[^"\\])*"/, CHARACTER),
  ends: /[;}]$/,
  continues: /(?:else|as)\b|[^\w#]/y,
  // Whether a macro holds items is judged by how it begins.
  indivisible: /\w!\s*(?:\w+\s*)?\{/,
  body: {
    head: /\bfn\s+\w/,
    declares: /\b(?:fn|struct|enum|union|trait|impl|type|const|mod|macro_rules|(?<!')static)\b/,
  },
};
