import { CHARACTER, type LayoutRules, oneOf, SLASH_COMMENT, STRING } from "../layout-rules.ts";

export const javaLayout: LayoutRules = {
  comment: SLASH_COMMENT,
  literal: oneOf(/"""(?:\\[\s\S]|[^\\])*?"""/, STRING, CHARACTER),
  ends: /[;}]$/,
  continues: /(?:else|catch|finally|while)\b|[^\w@]/y,
  indivisible: /\b(?:switch|enum)\b/,
  body: {
    // A type or a modifier before the name tells a method from an enum's constant.
    head: /^(?![\s\S]*\b(?:new|record)\s)[\s\S]*(?:(?<![@\w.])[\w.]+|[>\]])\s+\w+\s*\([\s\S]*\)\s*(?:throws\s[\w\s.,]+)?\{$/,
    declares: /\bnew\b[^;]*\)\s*\{|\b(?:class|interface|enum|record|public|protected|private)\s+[\w<]/,
  },
};
