import type { Repair } from "../fact-rules.ts";
import { applyPatches, blank, type Patch } from "../patch.ts";
import { patchHead } from "./heads.ts";

const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g;
const COMMENT_IN_MACRO = /"(?:\\.|[^"\\\n])*"|\/\*.*?\*\/(?=[ \t]*\S)/g;
const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*|R"(\w*)\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|^[ \t]*#(?:\\\r?\n|\/\*[\s\S]*?\*\/|.)*|[{};]/gm;
const NAMESPACE = /\b(?:namespace\b[\w\s:]*(?:\(\w*\)\s*)?|extern\s*"C(?:\+\+)?"\s*)$/;
const RECORD = /\b(?:struct|union|class)\b[^=()]*(?:\b(?:_\w+|[A-Z]+_[A-Z_]+)\s*\([^=]*\)[^=()]*)?$/;
const ACCESS = String.raw`(?:public|private|protected)(?:\s+\w+)?\s*:(?!:)`;
const MACRO = String.raw`(?:[A-Z_][A-Z\d_]*\((?:[^()\n]|\([^()\n]*\))*\)|[A-Z\d]*_[A-Z\d_]+\b)`;
/** What shows that the macros before it stand for themselves, and are no part of a declaration. */
const FRESH_START = String.raw`\s*(?:\}|(?:inline\s+)?namespace\b|(?:template|using|typedef|extern)\b|${ACCESS})|[ \t]*\n[ \t]*\n\s*[^\s{;]`;
/** Access labels, and macros such as `BEGIN_NAMESPACE` or `Q_OBJECT`, which need no `;` after them. */
const PREAMBLE = new RegExp(String.raw`^(?:\s*${ACCESS}|(?:\s*${MACRO}){1,20}(?=${FRESH_START}))*`);
const PREAMBLE_MACRO = new RegExp(String.raw`${MACRO}|(?<=(?:public|private|protected)\s+)\w+`, "g");
/** A call with nothing before it is a macro too, whatever its case. */
const UNFINISHED = /^\s*(?:\w+\s*$|\w+(?:::\w+)*[\s*&<]+\w|\w+::)/;
const MEMBER_INITIALISER = /\)\s*(?:noexcept\s*)?:(?!:)[\s\S]*[\w>]\s*$/;
const CONDITIONAL = /^[ \t]*#[ \t]*(?:if|el|endif)(?:\\\n|(?!\/[*/]).)*/gm;
const MAX_HEAD = 4000;

/** One `#if`, and how deep in braces it began. */
interface Conditional {
  depth: number;
  /** A branch of it opens or closes braces, or it divides a declaration. */
  lopsided: boolean;
  /** Where the branches that are passed over begin. */
  hiddenFrom?: number;
}

/**
 * The grammar knows nothing of macros, so `static int __init setup(void)` defines no `setup`, and an `#if` with
 * a `{` in each branch swallows the rest of the file. This hides such macros, and all but one such branch. The result
 * stands for the whole file, since a misread declaration also spoils its neighbours.
 */
export function repairC(text: string): Repair {
  const patches: Patch[] = [];
  /** For each open brace, whether declarations stand directly in it. */
  const braces: boolean[] = [];
  const conditionals: Conditional[] = [];
  /** The text less the branches that have been passed over. */
  let visible = text;
  let hiding: Conditional | undefined;
  let headStart = 0;
  /** How deep it is in braces that are part of a head, as those of `Cart() : items{} {` are. */
  let headBraces = 0;

  /** The head that `next` ends, at `end`, with its preamble dealt with. */
  const readHead = (end: number, next: string): string => {
    if (!(braces.at(-1) ?? true) || end - headStart > MAX_HEAD) return "";
    const written = visible.slice(headStart, end);
    if (written.trim() === "") return "";
    const head = written.replace(COMMENT, blank).replace(/^[ \t]*#(?:\\\n|.)*/gm, blank);
    const preamble = PREAMBLE.exec(head + next)?.[0] ?? "";
    for (const { 0: macro, index } of preamble ? preamble.matchAll(PREAMBLE_MACRO) : [])
      patches.push({ at: headStart + index, text: spaces(macro) });
    return spaces(preamble) + head.slice(preamble.length);
  };
  const readDirective = (line: string, at: number): void => {
    const name = /^\s*#\s*(if|el|endif)?/.exec(line)?.[1];
    const divides = !hiding && UNFINISHED.test(readHead(at, "}"));
    if (name === "if") conditionals.push({ depth: braces.length, lopsided: false });
    const current = name && conditionals.at(-1);
    if (current && name !== "if" && !hiding) current.lopsided ||= divides || braces.length !== current.depth;
    if (current && name === "el" && current.lopsided && !hiding) {
      hiding = current;
      current.hiddenFrom = at;
    } else if (name === "endif" && hiding && hiding === current) {
      const from = hiding.hiddenFrom as number;
      const hidden = { at: from, text: keepingComments(text.slice(from, at)) };
      patches.push(hidden);
      visible = applyPatches(visible, [hidden]);
      hiding = undefined;
      conditionals.pop();
      return;
    }
    if (name === "endif") conditionals.pop();
    // The grammar ends a macro at its first comment.
    for (const { 0: comment, index } of !name && line.includes("/*") ? line.matchAll(COMMENT_IN_MACRO) : [])
      if (comment[0] === "/") patches.push({ at: at + index, text: spaces(comment) });
    if (!divides && !hiding) headStart = at + line.length;
  };

  for (const { 0: token, index: at } of text.matchAll(TOKEN)) {
    if (token.length > 1) {
      if (token[0] === "#" || token[0] === " " || token[0] === "\t") readDirective(token, at);
      else if (token[0] === "/" && (braces.at(-1) ?? true) && !text.slice(headStart, at).trim())
        headStart = at + token.length;
      continue;
    }
    if (hiding || token === "#") continue;
    if (headBraces > 0) {
      if (token !== ";") headBraces += token === "{" ? 1 : -1;
      continue;
    }
    const head = readHead(at, token);
    if (token === "{" && isUnclosed(head)) {
      headBraces = 1;
      continue;
    }
    if (head && token !== "}") {
      const followsBody = token === ";" && text[headStart - 1] === "}" && !head.includes("\n");
      for (const patch of followsBody ? attributesIn(head) : patchHead(head, token === "{"))
        patches.push({ at: headStart + patch.at, text: patch.text });
    }
    if (token === "{") braces.push(NAMESPACE.test(head) || RECORD.test(head));
    else if (token === "}") braces.pop();
    headStart = at + 1;
  }
  readHead(text.length, "}");
  // The grammar needs no `#if` to read what it holds, and cannot take one everywhere.
  return {
    text: applyPatches(text, patches).replace(CONDITIONAL, spaces),
    spans: [{ start: 0, end: text.length }],
  };
}

/** Whether a `{` here is in a default argument or a constructor's initialiser, and so not the start of a body. */
function isUnclosed(head: string): boolean {
  return head.split("(").length > head.split(")").length || MEMBER_INITIALISER.test(head);
}

/** As in `} __packed;`. */
function attributesIn(tail: string): Patch[] {
  const attributes = tail.matchAll(/\b__(?!attribute)\w+\b(?<!_t)(?:\(.*\))?/g);
  return Array.from(attributes, ({ 0: attribute, index }) => ({ at: index, text: spaces(attribute) }));
}

function keepingComments(text: string): string {
  return text.replace(/(\/\*[\s\S]*?\*\/|\/\/.*)|\S/g, (_, comment) => comment ?? " ");
}

function spaces(text: string): string {
  return " ".repeat(text.length);
}
