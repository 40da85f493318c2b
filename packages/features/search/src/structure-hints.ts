import type { StructureQuery } from "@dowse/engine";

const PATTERN_MISTAKES: [RegExp, string][] = [
  [/^(?:id|language|rule):.*\n/, 'This looks like a YAML rule: use type "ast_rule".'],
  [
    /\w\$[A-Z]/,
    "A metavariable stands for a whole node, never part of a name. Use an ast_rule with a regex constraint.",
  ],
  [
    /\.\*|\\[wdsb(]/,
    'A pattern is code, not a regex: $A is one node and $$$ is several. Or use type "regex".',
  ],
  [/[({,]\s*\.\.\.\s*[)},]/, "Write $$$, not ..., for any number of arguments or statements."],
  [/\$\$\$[a-z]|^[^$]*\$[a-z]\w*[^$]*$/, "A metavariable is in capitals: $NAME, not $name."],
  [
    /^[\w ]*\b(?:function|fn|func|def) .*\)\s*[{:]/,
    "A function with a return type matches only a pattern that has one. Try leaving out the body.",
  ],
  [/\w\(\s*\$[A-Z_]\w*\s*\)/, "$A is exactly one argument; $$$ is any number."],
  [/["']/, "Quotes must be of the same kind as in the code, and $A cannot stand for part of a string."],
];

/** The likeliest reason that a valid query matched nothing in these languages. */
export function likelyMistake(query: StructureQuery, searched: readonly string[]): string {
  if (searched.length === 0) return "No file here is in a language that dowse parses.";
  const compare = "dump_tree (`dowse tree`) shows how the query and a sample of the code are parsed.";
  if ("pattern" in query) return PATTERN_MISTAKES.find(([sign]) => sign.test(query.pattern))?.[1] ?? compare;
  const relations = query.rule.match(/\b(?:inside|has|precedes|follows)"?:/g) ?? [];
  return relations.length > (query.rule.match(/\bstopBy"?:/g) ?? []).length
    ? "inside, has, precedes and follows look only one step away. Add `stopBy: end` to each to look further."
    : compare;
}
