import { type LayoutRules, oneOf, SINGLE_QUOTED, SLASH_COMMENT, STRING } from "../layout-rules.ts";

/** A slash divides after a value, and starts a regex where a value is due. */
const REGEX = /(?<=(?:[(,=:[!&|?{;]|=>|\breturn)\s*)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//;

/** A template whose substitutions nest braces and other templates to this depth. */
function template(depth: number): string {
  return `\`(?:[^\`\\\\$]|\\\\[^]|\\$(?!\\{)|\\$${braced(depth)})*\``;
}

function braced(depth: number): string {
  const nested = depth > 0 ? `|${template(depth - 1)}|${braced(depth - 1)}` : "";
  return `\\{(?:[^{}\`"']|${STRING}|${SINGLE_QUOTED}${nested})*\\}`;
}

export const typescriptLayout: LayoutRules = {
  comment: SLASH_COMMENT,
  literal: oneOf(STRING, SINGLE_QUOTED, template(3), REGEX),
  ends: /[;}]$/,
  continues: /(?:else|catch|finally|while|as|satisfies|from|in|instanceof|extends|implements)\b|[^\w$@#]/y,
  // For code without semicolons. A class is left out, since decorators may stand before it.
  starts:
    /(?:export (?:declare )?)?(?:const|let|interface|type|namespace) [\w${[]|export (?:async )?function\b/y,
  // All the names of a destructuring pattern have the lines of the whole declaration.
  indivisible: /\bswitch\b|\b(?:const|let|var)\s*\{/,
};
