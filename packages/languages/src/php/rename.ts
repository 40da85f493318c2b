import type { QuotedRule } from "../fact-rules.ts";
import type { RenameRules } from "../resolution.ts";

const STRING = "string|encapsed_string";
const TAKES_A_NAME =
  "call_user_func\\w*|is_callable|(function|method|property|class)_exists|array_(map|filter|reduce|walk\\w*)|u[ak]?sort|\\w+_callback|register_\\w+|set_\\w+_handler|spl_autoload_register";

export const phpQuoted: QuotedRule[] = [
  // A callable, as in `[$this, "run"]`.
  {
    node: STRING,
    when: "..:array_element_initializer <=, <=\\$this|__CLASS__|.*::class",
    shape: /^["']…["']$/,
    names: "anything",
  },
  {
    node: STRING,
    when: `..:argument .. .. function=\\\\?(${TAKES_A_NAME})`,
    shape: /["'\\:]…["':]/,
    names: "anything",
  },
];

export const phpRename: RenameRules = {
  calledByName: /\bfunction __/,
  overrides: /#\[\\?Override\]/,
  usedFrom: /\.(twig|phtml)$/,
};
