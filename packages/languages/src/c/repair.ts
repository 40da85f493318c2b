import type { Repair } from "../fact-rules.ts";
import { applyPatches, type Patch } from "../patch.ts";
import { patchHead } from "./heads.ts";

const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g;
const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*|R"(\w*)\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|^[ \t]*#(?:\\\r?\n|\/\*[\s\S]*?\*\/|.)*|[{};]/gm;
const NAMESPACE = /\b(?:namespace\b[\w\s:]*|extern\s*"C(?:\+\+)?"\s*)$/;
const RECORD = /\b(?:struct|union|class)\b[^=()]*(?:\b_\w+\s*\([^=]*\)[^=()]*)?$/;
const ACCESS = /^(?:\s*(?:[A-Z_]{3,}\s+)?(?:public|private|protected)\s*:(?!:))*/;
/** More than macros, which need no `;` after them. */
const UNFINISHED = /^\s*[a-z]\w*[\s*]+\w/;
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
 * a `{` in each branch swallows the rest of the file. This hides such macros, and all but one such branch.
 */
export function repairC(text: string): Repair | undefined {
  const patches: Patch[] = [];
  const spans: Repair["spans"] = [];
  /** For each open brace, whether declarations stand directly in it. */
  const braces: boolean[] = [];
  const conditionals: Conditional[] = [];
  let hiding: Conditional | undefined;
  let headStart = 0;
  let declarationStart = 0;
  let settled = 0;
  let wholeFile = false;

  const headBefore = (end: number): string =>
    end - headStart > MAX_HEAD
      ? ""
      : text
          .slice(headStart, end)
          .replace(COMMENT, spaces)
          .replace(/^[ \t]*#.*/gm, spaces);
  const endDeclaration = (end: number): void => {
    if (patches.length > settled) spans.push({ start: declarationStart, end });
    settled = patches.length;
    declarationStart = end;
  };
  const readDirective = (line: string, at: number): void => {
    const name = /^\s*#\s*(if|el|endif)?/.exec(line)?.[1];
    const divides = (braces.at(-1) ?? true) && UNFINISHED.test(headBefore(at).replace(ACCESS, ""));
    if (name === "if") conditionals.push({ depth: braces.length, lopsided: false });
    const current = name && conditionals.at(-1);
    if (current && (!hiding || hiding === current)) {
      if (name !== "if" && !hiding) current.lopsided ||= divides || braces.length !== current.depth;
      if (name === "el" && current.lopsided && !hiding) {
        hiding = current;
        current.hiddenFrom = at;
      }
      if (name === "endif" && current.lopsided) {
        const from = current.hiddenFrom ?? at;
        patches.push({ at: from, text: keepingComments(text.slice(from, at)) });
        hiding = undefined;
        wholeFile = true;
      }
    }
    if (name === "endif") conditionals.pop();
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
    const amongDeclarations = braces.at(-1) ?? true;
    const head = amongDeclarations && token !== "}" ? headBefore(at).replace(ACCESS, spaces) : "";
    if (head) {
      const followsBody = token === ";" && text[headStart - 1] === "}" && !head.includes("\n");
      for (const patch of followsBody ? attributesIn(head) : patchHead(head, token === "{"))
        patches.push({ at: headStart + patch.at, text: patch.text });
    }
    if (token === "{") braces.push(NAMESPACE.test(head) || RECORD.test(head));
    const closedBody =
      token === "}" && braces.pop() === false && !/^\s*[\w*]*\s*[;,[=]/.test(text.slice(at + 1, at + 80));
    if (braces.length === 0 && (token === ";" || closedBody)) endDeclaration(at + 1);
    headStart = at + 1;
  }
  endDeclaration(text.length);
  if (patches.length === 0) return undefined;
  return applied(text, patches, wholeFile ? [{ start: 0, end: text.length }] : spans);
}

function applied(text: string, patches: Patch[], spans: Repair["spans"]): Repair {
  const patched = applyPatches(text, patches);
  let kept = "";
  for (const { start, end } of spans) kept += " ".repeat(start - kept.length) + patched.slice(start, end);
  // A stretch may begin or end inside an `#if`, and the grammar needs none of them to read what they hold.
  return { text: kept.replace(/^[ \t]*#[ \t]*(?:if|el|endif)(?:\\\r?\n|(?!\/[*/]).)*/gm, spaces), spans };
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
