import { CHARACTER, type LayoutRules, oneOf, SLASH_COMMENT, STRING } from "../layout-rules.ts";

export const goLayout: LayoutRules = {
  comment: SLASH_COMMENT,
  literal: oneOf(STRING, CHARACTER, /`[^`]*`/),
  // Where the compiler inserts a semicolon.
  ends: /(?:[\w)\]}"'`;]|\+\+|--)$/,
  continues: /\W/y,
  indivisible: /\b(?:switch|select)\b/,
  body: {
    head: /^(?:func|var)\b[\s\S]*(?<!\b(?:struct|interface)\s*)\{$/,
    declares: /\btype\s+[\w(]|\b(?:struct|interface)\s*\{(?!\})/,
  },
};
