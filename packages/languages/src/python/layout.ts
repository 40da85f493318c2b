import { type LayoutRules, oneOf, SINGLE_QUOTED, STRING } from "../layout-rules.ts";

export const pythonLayout: LayoutRules = {
  comment: /#[^\n]*/y,
  literal: oneOf(/("""|''')(?:\\[\s\S]|[^\\])*?\1/, STRING, SINGLE_QUOTED, /\\\n/),
  indented: true,
  ends: /^(?!@)/,
  continues: /(?:else|elif|except|finally)\b/y,
  body: {
    head: /^(?:async\s+)?def\s/,
    declares: /\b(?:def|class)\s+\w+\s*[(:[]|\btype\s+\w+\s*[=[]|\bself\.\w+\s*[:=](?!=)/,
  },
};
