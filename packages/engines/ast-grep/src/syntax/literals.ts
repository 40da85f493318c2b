import type { SgNode } from "@ast-grep/napi";
import type { Literal } from "@dowse/engine";
import { escapeRegex } from "@dowse/regex";
import { loadedGrammars } from "../native.ts";
import { regionsOf } from "../source-text.ts";
import { parseRepaired } from "./repair.ts";

const STRING_KIND = /string|heredoc|nowdoc|text_block|scalar$|sigil|jsx_text|attribute_value/;
/** Strings that only join others, and the code inside an interpolation. */
const CODE_KIND = /concatenated|substitution|interpolation/;

export function literals(
  { path, languages, text }: { path: string; languages: string[]; text: string },
  holding: string,
): Literal[] {
  const grammars = loadedGrammars();
  return regionsOf(path, text, languages)
    .filter(({ language }) => grammars.has(language))
    .flatMap(({ language, start, end }) =>
      literalsIn(parseRepaired(language, text.slice(start, end)).root, holding, start),
    );
}

export function literalsIn(node: SgNode, holding: string, offset = 0): Literal[] {
  return node.findAll({ rule: { regex: escapeRegex(holding) } }).flatMap((inner) => {
    const name = inner.isNamed() ? String(inner.kind()) : "";
    const kind = name.includes("comment")
      ? "comment"
      : CODE_KIND.test(name)
        ? "code"
        : STRING_KIND.test(name)
          ? "string"
          : undefined;
    if (!kind) return [];
    const { start, end } = inner.range();
    return { start: offset + start.index, end: offset + end.index, kind };
  });
}
