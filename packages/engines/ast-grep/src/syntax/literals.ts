import type { SgNode } from "@ast-grep/napi";
import { shifted } from "@dowse/base";
import type { Literal } from "@dowse/engine";
import { escapeRegex } from "@dowse/regex";
import type { SourceText } from "../source-text.ts";
import { parsableRegions } from "./job.ts";
import { parseRepaired } from "./repair.ts";
import { spanOf } from "./tree.ts";

/** By the kind of node. The first that fits counts. */
const KINDS: [Literal["kind"], RegExp][] = [
  ["comment", /comment/],
  // Strings that only join others, and the code inside an interpolation.
  ["code", /concatenated|substitution|interpolation/],
  ["string", /string|heredoc|nowdoc|text_block|scalar$|sigil|jsx_text|attribute_value/],
];

export function literals(file: SourceText, holding: string): Literal[] {
  return parsableRegions(file).flatMap(({ language, start, end }) => {
    const { root } = parseRepaired(language, file.text.slice(start, end));
    return literalsIn(root, holding).map((literal) => shifted(literal, start));
  });
}

export function literalsIn(root: SgNode, holding: string): Literal[] {
  return root.findAll({ rule: { regex: escapeRegex(holding) } }).flatMap((node) => {
    const [kind] = (node.isNamed() && KINDS.find(([, names]) => names.test(String(node.kind())))) || [];
    return kind ? { ...spanOf(node), kind } : [];
  });
}
