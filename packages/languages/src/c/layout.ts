import { CHARACTER, type LayoutRules, oneOf, SLASH_COMMENT, STRING } from "../layout-rules.ts";

const RAW_STRING = /(?<=R)"(\w*)\([\s\S]*?\)\1"/;
const DIRECTIVE = /(?<=^[ \t]*)#(?:[^\n\\/"]+|\\\n|\/\*[\s\S]*?\*\/|\/\/[^\n]*|"(?:\\.|[^"\\\n])*"|[^\n])*/;
/** What follows the body of a type on a line of its own. */
const DECLARATOR = /(?<=\}\s*)(?:[\w*]+\s*[;,[=]|__\w+\()/;
/** The declarations between the head and the body of a function in the style of K&R. */
const OLD_PARAMETERS = /(?:[\w \t*,[\]()]+;[^\n]*\n+){1,20}\{/;

/** A type or namespace whose head has brackets, as `struct alignas(8) {` does. */
const TYPE_HEAD =
  /\b(?:struct|union|enum|class|namespace)\s+(?:(?:\w+\s+)?(?:_\w+|alignas|[A-Z\d_]+)\s*\(|[^(]*[^:(]:[^:])/;
const FUNCTION_END = /\)(?:\s|&|const\b|noexcept\b|override\b|final\b|mutable\b)*(?:->[^;{}]*)?\{$/;

export const cLayout: LayoutRules = {
  comment: SLASH_COMMENT,
  literal: oneOf(RAW_STRING, STRING, CHARACTER, DIRECTIVE),
  conditional: /^#\s*(?:(?<if>if)|(?<else>el)|(?<end>endif))/,
  ends: /[;}]$|^#(?!\s*if)/,
  continues: oneOf(/(?:else|catch|while)\b|[^\w#~]/, DECLARATOR, OLD_PARAMETERS),
  indivisible: /\bswitch\b/,
  hasRoutineErrors: true,
  body: {
    head: new RegExp(`^(?![^]*${TYPE_HEAD.source})[^]*(?:${FUNCTION_END.source}|=\\s*\\{$)`),
    declares:
      /#\s*define|\btypedef\b|\busing\s+\w+\s*=|\b(?:struct|union|enum|class)\b(?:[\w\s:,<>]|\(\(.*\)\))*\{/,
  },
};
