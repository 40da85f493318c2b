import type { Patch } from "../patch.ts";

/** A word at the top level of a declaration's head, and the brackets that follow it. */
interface HeadWord {
  text: string;
  at: number;
  end: number;
  inside?: string;
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const SPECIFIERS = words(
  "static extern inline const volatile register typedef restrict constexpr consteval virtual explicit friend mutable typename thread_local template public private protected",
);
const BUILT_IN = words("void char short int long float double signed unsigned bool _Bool auto");
const TAGS = words("struct union enum class");
const LEFT_ALONE = words("using namespace decltype typeof __typeof__ requires concept");
const MACRO = /^(?:_\w+|[A-Z][A-Z\d_]+)$/;
const LIKELY_TYPE = /_t$|^_*[a-z]{1,3}\d+$/;
const POINTER_NAME = /^\(\s*[*^&][^()]*(?:\(|\)\s*[([])/;
const PARAMETERS = /^\s*(?:void)?\s*$|^\s*[\w:]+(?:<.*>)?(?:\s+|\s*[*&][*&\s]*)[\w(]/s;

/**
 * What to hide of one declaration's head, the text before its `{` or `;`, so that the rest parses: all the
 * words but its specifiers, one type and its name. `head` holds no comments.
 */
export function patchHead(head: string, hasBody: boolean): Patch[] {
  const { all, stop } = readWords(head);
  if (all[0]?.text === "namespace") return all.filter(({ inside }) => inside !== undefined).map(blank);
  if (all.some(({ text }) => LEFT_ALONE.has(text))) return [];
  const operator = all.findIndex(({ text }) => /\boperator$/.test(text));
  if (operator >= 0) {
    const isConversion = /\boperator\s+(?!new\b|delete\b)\w/.test(head);
    return patchAround(head, all.slice(0, operator + 1), operator, isConversion);
  }
  const tag = all.findLastIndex(({ text }) => TAGS.has(text));
  const callable = all.filter(({ inside, text }) => inside !== undefined && !isKeyword(text));
  const isBody = hasBody && stop !== "=";
  const likely = callable.filter(({ inside }) => PARAMETERS.test(inside as string));
  const name =
    likely.find(({ text }) => !/^[A-Z\d_]+$/.test(text)) ??
    likely.at(-1) ??
    callable.find(({ text }) => !MACRO.test(text));
  if (stop === "(") return [];
  const isConstructor = stop === ":" || /~|\b(\w+)::\1$/.test(name?.text ?? "") || /\bexplicit\b/.test(head);
  if (name) return patchAround(head, all, all.indexOf(name), isConstructor);
  const plain = all.filter(
    ({ inside, text }) => inside === undefined && !isKeyword(text) && text !== "final",
  );
  if (isBody && tag >= 0) {
    const own = plain.findLast(({ at }) => at > (all[tag] as HeadWord).at);
    const isNoise = (word: HeadWord): boolean => word !== own && MACRO.test(word.text);
    return all.filter(isNoise).map(blank);
  }
  const macro = callable.at(-1);
  if (isBody && macro) {
    // A macro that defines a function. With one argument, the grammar takes it for one.
    const at = macro.end - (macro.inside as string).length - 1;
    const isBare = macro.inside?.includes(",") && all.every(({ text }) => !BUILT_IN.has(text));
    return isBare ? [{ at, text: "x".padEnd(macro.end - 1 - at) }] : [];
  }
  const isNamed = (word: HeadWord): boolean =>
    all.slice(0, all.indexOf(word)).some(({ text }) => !SPECIFIERS.has(text));
  const candidates = plain.filter((word) => isNamed(word) && word !== all[tag + 1 || -1]);
  const variable = candidates.findLast(({ text }) => !text.startsWith("__")) ?? candidates[0];
  return variable ? patchAround(head, all, all.indexOf(variable)) : [];
}

function patchAround(head: string, all: HeadWord[], name: number, isUntyped = false): Patch[] {
  const before = all.slice(0, name);
  const others = before.filter(
    ({ text }, index) => !isKeyword(text) && !TAGS.has(before[index - 1]?.text ?? ""),
  );
  const plain = others.filter(({ inside }) => inside === undefined);
  const hasType = before.some(({ text }) => BUILT_IN.has(text) || TAGS.has(text));
  const type =
    hasType || isUntyped
      ? undefined
      : (plain.findLast(({ text }) => LIKELY_TYPE.test(text)) ??
        plain.findLast(({ text }) => !MACRO.test(text)) ??
        plain.at(-1) ??
        others.at(-1));
  // A qualifier in place of the first word keeps the declaration's start, and so its doc comment.
  const hide = (word: HeadWord): Patch =>
    word === all[0] && word.end - word.at >= 5 && head[word.end] === " "
      ? { at: word.at, text: "const".padEnd(word.end - word.at) }
      : blank(word);
  const after = all.slice(name + 1).filter(({ text }) => MACRO.test(text));
  return [...others.filter((word) => word !== type).map(hide), ...after.map(blank)];
}

/** The words up to an initialiser, a second declarator or a list of bases, and the character that ended them. */
function readWords(head: string): { all: HeadWord[]; stop: string | undefined } {
  const all: HeadWord[] = [];
  const token = /(?:::\s*)?~?[A-Za-z_]\w*(?:::~?\w+)*|->|[(<[=,:]/g;
  for (let found = token.exec(head); found; found = token.exec(head)) {
    const [text] = found;
    const last = all.at(-1);
    if (text === "(" || text === "<" || text === "[") {
      const end = closerOf(head, found.index);
      token.lastIndex = end;
      if (text !== "(") continue;
      // `void (*handler)(int)`: the name is inside the brackets.
      if (!last || last.inside !== undefined || POINTER_NAME.test(head.slice(found.index)))
        return { all, stop: "(" };
      last.inside = head.slice(found.index + 1, end - 1);
      last.end = end;
    } else if (text.startsWith("::") && last && head[found.index - 1] === ">") {
      last.end = token.lastIndex;
    } else if (/\w/.test(text)) {
      all.push({ text, at: found.index, end: token.lastIndex });
    } else {
      return { all, stop: text };
    }
  }
  return { all, stop: undefined };
}

function closerOf(head: string, opener: number): number {
  const open = head[opener];
  const close = open === "(" ? ")" : open === "<" ? ">" : "]";
  let depth = 0;
  for (let at = opener; at < head.length; at++) {
    if (head[at] === open) depth++;
    else if (head[at] === close && --depth === 0) return at + 1;
  }
  return head.length;
}

function isKeyword(word: string): boolean {
  return SPECIFIERS.has(word) || BUILT_IN.has(word) || TAGS.has(word);
}

function blank({ at, end }: HeadWord): Patch {
  return { at, text: " ".repeat(end - at) };
}
