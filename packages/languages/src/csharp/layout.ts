import { CHARACTER, type LayoutRules, oneOf, SLASH_COMMENT, STRING } from "../layout-rules.ts";

const RAW_STRING = /("{3,})[\s\S]*?\1/;
const VERBATIM_STRING = /(?<=@\$?)"(?:[^"]|"")*"/;

export const csharpLayout: LayoutRules = {
  // A `#region` and its end need not be kept together.
  comment: oneOf(SLASH_COMMENT, /#(?![ \t]*(?:if|el|endif))(?<=^[ \t]*#)[^\n]*/),
  literal: oneOf(VERBATIM_STRING, RAW_STRING, STRING, CHARACTER, /#(?<=^[ \t]*#)[^\n]*/),
  conditional: /^#\s*(?:(?<if>if)|(?<else>el)|(?<end>endif))/,
  ends: /[;}]$/,
  continues: /(?:else|catch|finally|while|is|as|and|or|when|switch|with|select|where)\b|[^\w[]/y,
  indivisible: /\bswitch\b/,
};
