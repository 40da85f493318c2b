import type { Repair } from "../fact-rules.ts";
import { applyPatches, blank, C_LIKE_LITERAL, closingBracket, type Macros, type Patch } from "../patch.ts";

const NAME = String.raw`(?<![\w$:])(?:\$?\w*::)*\w+!`;
const tokensWith = (more: string): RegExp => new RegExp(`${C_LIKE_LITERAL.source}|${more}`, "g");
const MACRO_SYNTAX = tokensWith(String.raw`\bmacro_rules!\s*\w+\s*|${NAME}(?=\s*[([{])|\$\(`);
const MACRO_HEADS = tokensWith(String.raw`\bmacro_rules!\s*\w+\s*|${NAME}\s*(?=[([])`);
const isLiteral = (token: string): boolean => /^(?:["'/@]|r#*")/.test(token);

export const rustMacros: Macros = { kind: "token_tree", mention: /macro|token_tree/, open: openMacros };

/** `assert!(a, b)` becomes a tuple, `vec![a]` an array, and a `macro_rules!` a block of blocks. */
function openMacros(text: string): string {
  const patches: Patch[] = [];
  const hide = (start: number, end: number): void =>
    void patches.push({ at: start, text: blank(text.slice(start, end)) });
  for (const { 0: token, index } of text.matchAll(MACRO_SYNTAX)) {
    if (isLiteral(token)) continue;
    const end = index + token.length;
    hide(index, end);
    if (token.startsWith("macro_rules!"))
      for (const [start, stop] of matchersOf(text, end)) hide(start, stop);
    const repetition = token === "$(" ? closingBracket(text, index + 1) : undefined;
    if (!repetition) continue;
    const [closer = ")"] = /^\)\s*[^\w\s]{0,2}?\s*[*+?]/.exec(text.slice(repetition, repetition + 8)) ?? [];
    hide(repetition, repetition + closer.length);
  }
  return applyPatches(text, patches);
}

/** The `(…) =>` of each rule in the definition that opens at `start`. */
function* matchersOf(text: string, start: number): Generator<[number, number]> {
  const nextBracket = (from: number): number => {
    const between = /(?:\s|;|=>|\/\/.*)*/y;
    between.lastIndex = from;
    return from + (between.exec(text)?.[0].length ?? 0);
  };
  for (let at = nextBracket(start + 1); /[([{]/.test(text[at] ?? ""); ) {
    const body = nextBracket((closingBracket(text, at) ?? text.length) + 1);
    yield [at, body];
    at = nextBracket((closingBracket(text, body) ?? text.length) + 1);
  }
}

/** For the code inside macros: items, and with `uses` also the arguments that parse as expressions. */
export function repairMacros(text: string, { uses }: { uses: boolean }): Repair | undefined {
  const items = repairItemMacros(text);
  if (!uses) return items;
  const patches: Patch[] = [];
  const usesOnly: Repair["spans"][number][] = [];
  let done = 0;
  for (const { 0: token, index } of text.matchAll(MACRO_HEADS)) {
    const start = index + token.length;
    if (isLiteral(token) || index < done) continue;
    if (items?.spans.some((span) => span.start <= start && start < span.end)) continue;
    const close = closingBracket(text, start);
    if (close === undefined) break;
    done = close + 1;
    if (token.startsWith("macro_rules!")) continue;
    // Each list stands alone, as a statement: a tuple or an array.
    const list = text
      .slice(start, done)
      .replace(NESTED, (found) => (isLiteral(found) ? found : blank(found)));
    patches.push({ at: start, text: done < text.length ? `${list};` : list });
    usesOnly.push({ start, end: done });
  }
  if (patches.length === 0) return items;
  return {
    text: applyPatches(items?.text ?? blank(text), patches),
    spans: [...(items?.spans ?? []), ...usesOnly].sort((a, b) => a.start - b.start),
    usesOnly,
  };
}

const NESTED = tokensWith(String.raw`${NAME}(?=\s*[([])`);
const ITEM =
  /^(?:\s|\/\/.*\n|#!?\[(?:[^[\]]|\[[^[\]]*\])*\])*(?:(?:pub|fn|struct|enum|union|impl|static|const|type|mod|use|trait|async|unsafe|extern|macro_rules)\b|if\s+#\[|[\w:]+!\s*\{)/;
const HOLDS_ITEMS = /\b(?:mod\s+\w+|(?:impl|trait)\b[^;]*|extern(?:\s*"[^"]*")?)\s*$/s;
/** What the commonest of these macros add to Rust: `cfg_if!`, `lazy_static!` and `bitflags!`. */
const OWN_SYNTAX = /\bref(?<=\bstatic\s+ref)\b|:(?<=\bstruct\s+\w+\s*:)\s*\w+(?=\s*\{)/g;

/** Reads the items in a macro such as `thread_local! { static DEPTH: u8 = 0; }` as if they stood in its place. */
function repairItemMacros(text: string): Repair | undefined {
  if (!/!\s*[{(]/.test(text)) return undefined;
  const patches: Patch[] = [];
  const spans: Repair["spans"] = [];
  /** For each open bracket: whether items stand directly in it, and whether it is hidden. */
  const open: { holdsItems: boolean; isHidden: boolean }[] = [];
  let headStart = 0;
  for (const { 0: token, index } of text.matchAll(tokensWith("[(){};]"))) {
    if (token.length > 1) {
      if (token[0] === "/" && text.slice(headStart, index).trim() === "") headStart = index + token.length;
      continue;
    }
    const outer = open.at(-1);
    if (token === "{" || token === "(") {
      const head = (outer?.holdsItems ?? true) ? text.slice(headStart, index) : "";
      const name = /(?:\w*::)*\w+!\s*$/.exec(head.slice(-200))?.[0];
      const end =
        name && ITEM.test(text.slice(index + 1, index + 4000)) ? closingBracket(text, index) : undefined;
      const branch = outer?.isHidden
        ? /(?:\belse\s+)?\bif\s+#\[.*\]\s*$|\belse\s*$/s.exec(head)?.[0]
        : undefined;
      const isHidden = end !== undefined || (branch !== undefined && token === "{");
      if (isHidden)
        patches.push({ at: index - (name ?? branch ?? "").length, text: blank(`${name ?? branch}{`) });
      if (end !== undefined && index >= (spans.at(-1)?.end ?? 0)) spans.push({ start: index, end: end + 1 });
      open.push({
        holdsItems: isHidden || (token === "{" && HOLDS_ITEMS.test(head) && !/\bfn\b/.test(head)),
        isHidden,
      });
      if (token === "(" && !isHidden) continue;
    } else if (token !== ";") {
      const closed = open.pop();
      if (closed?.isHidden) {
        // The last item of `thread_local!(static A: u8 = 0)` has no semicolon.
        patches.push({ at: index, text: text.slice(headStart, index).trim() === "" ? " " : ";" });
      } else if (token === ")") continue;
    }
    headStart = index + 1;
  }
  if (spans.length === 0) return undefined;
  const patched = applyPatches(text, patches);
  const inside = spans.map(({ start, end }) => ({
    at: start,
    text: patched.slice(start, end).replace(OWN_SYNTAX, blank),
  }));
  return { text: applyPatches(blank(text), inside), spans };
}
