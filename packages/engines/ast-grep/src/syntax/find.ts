import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { satisfies } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { annotations, blank, macros } from "@dowse/languages/repairs";
import { escapeRegex } from "@dowse/regex";
import type { RuleMatcher } from "../backend.ts";
import { parse } from "../native.ts";
import { mayMatch } from "../source-text.ts";
import { findPastComments } from "./comments.ts";
import { faultNodes } from "./job.ts";
import { errorNodes, type Parsed, parseRepaired, respell } from "./repair.ts";
import { lastStartingBy, outermost, spanOf } from "./tree.ts";

/** One way to parse some code, and the matches that it shows. */
export interface ParseView extends Parsed {
  /** Parents come first. */
  found: SgNode[];
  /** Parses other code in the same way. Its errors include the tokens that are missing. */
  parse(code: string): Parsed;
}

export interface SyntaxFindings {
  /** The code as it stands and then, if they may hold a match, with the arguments of its macros parsed. */
  views: [ParseView, ...ParseView[]];
  /** The offsets at which a syntax error may hide a match. */
  unreadable: number[];
}

/** The nodes that hold statements or declarations. An error seldom reaches past one. */
export const BLOCK_KIND: RegExp =
  /block|body|compound_statement|(?:declaration|statement)_list|^preproc_(?:if|el)/;

/** `root` is the tree of `code`, if the caller has it. */
export function findMatches(
  language: string,
  code: string,
  matcher: RuleMatcher,
  root?: SgNode,
): SyntaxFindings {
  const { sigilIndex } = matcher;
  const readable = withoutAnnotations(language, code, matcher);
  const plain = parseRepaired(language, readable, { sigilIndex, root: readable === code ? root : undefined });
  const check = (text: string): Parsed =>
    parseRepaired(language, withoutAnnotations(language, text, matcher), {
      sigilIndex,
      errorsOf: faultNodes,
    });
  const asWritten = joined(
    findShortened(language, plain, matcher),
    findIn(language, readable, plain, matcher),
  );
  const views: SyntaxFindings["views"] = [
    { ...plain, found: joined(asWritten, findPastComments(language, plain, matcher)), parse: check },
  ];

  const macro = macros[language];
  if (macro && !macro.mention.test(JSON.stringify(matcher.config))) {
    const bodies = outermost(plain.root.findAll({ rule: { kind: macro.kind } }).map(spanOf));
    if (bodies.some(({ start, end }) => mayMatch(code.slice(start, end), matcher))) {
      const opened = parseRepaired(language, macro.open(code), { sigilIndex });
      const isInside = (node: SgNode): boolean => {
        const { start, end } = spanOf(node);
        return end < (lastStartingBy(bodies, start - 1)?.end ?? 0);
      };
      const known = new Set(views[0].found.map(keyOf));
      const found = joined(
        opened.root.findAll(matcher.config as NapiConfig),
        findPastComments(language, opened, matcher),
      ).filter((node) => isInside(node) && !known.has(keyOf(node)));
      views.push({
        ...opened,
        errors: opened.errors.filter(isInside),
        found,
        parse: (text) => check(macro.open(text)),
      });
    }
  }
  return { views, unreadable: unreadablePlaces(language, code, views, matcher) };
}

/** A word that the query names has to stay, or nothing could match it. */
function withoutAnnotations(language: string, code: string, { config }: RuleMatcher): string {
  const find = annotations[language];
  if (!find) return code;
  const query = JSON.stringify(config);
  return code.replace(find, (word) => (query.includes(word) ? word : blank(word)));
}

/** Where the code was respelled, a pattern that spells the same thing matches only if it is respelled too. */
function findIn(
  language: string,
  code: string,
  { root, text }: Parsed,
  { config, sigilIndex }: RuleMatcher,
): SgNode[] {
  const found = root.findAll(config as NapiConfig);
  if (text === code) return found;
  const written = JSON.stringify(config);
  const respelled = JSON.stringify(config, (key, value) => {
    if (key !== "context" || typeof value !== "string") return value;
    const tree = parse(language, value, sigilIndex);
    return respell(language, { root: tree, text: value, errors: errorNodes(tree) });
  });
  if (respelled === written) return found;
  const more = root.findAll(JSON.parse(respelled)).filter((node) => {
    const { start, end } = spanOf(node);
    return text.slice(start, end) !== code.slice(start, end);
  });
  return joined(found, more);
}

/** Matches in code that leaves out what the pattern spells and the language lets go unsaid. */
function findShortened(language: string, { root }: Parsed, { config }: RuleMatcher): SgNode[] {
  const optional = findLanguage(language)?.patterns?.optionalText;
  const rule = config.rule as { pattern?: { context: string } };
  if (!optional || !rule.pattern || rule.pattern.context.search(optional) === -1) return [];
  const context = rule.pattern.context.replace(optional, "");
  // By default code may go on after a pattern's end, which that text no longer marks.
  const pattern = { ...rule.pattern, context, strictness: "cst" };
  return root
    .findAll({ ...config, rule: { ...rule, pattern } } as NapiConfig)
    .filter((node) => node.text().search(optional) === -1);
}

/** Each place once, parents first. Where both have a place, the captures are those of `found`. */
function joined(found: SgNode[], more: SgNode[]): SgNode[] {
  if (found.length === 0 || more.length === 0) return found.length === 0 ? more : found;
  const known = new Set(found.map(keyOf));
  return [...found, ...more.filter((node) => !known.has(keyOf(node)))].sort(
    (a, b) => spanOf(a).start - spanOf(b).start || spanOf(b).end - spanOf(a).end,
  );
}

/** An error may hide a match if its statement, apart from the matches found there, holds all that a match must. */
function unreadablePlaces(
  language: string,
  code: string,
  views: SyntaxFindings["views"],
  matcher: RuleMatcher,
): number[] {
  const errors = views.flatMap((view) => view.errors);
  if (errors.length === 0) return [];
  let unmatched = "";
  const understood = [
    ...views.flatMap(({ found }) => found),
    ...unrelatedSignatures(language, views[0].root, matcher),
  ];
  for (const { start, end } of outermost(understood.map(spanOf)))
    unmatched += code.slice(unmatched.length, start) + blank(code.slice(start, end));
  unmatched += code.slice(unmatched.length);
  const mayHold = (text: string): boolean =>
    text.trim() !== "" && mayMatch(text, matcher) && holdsTokens(text, matcher);
  const statements = errors.map((error) => ({ ...spanOf(statementAround(error)), error }));
  const places = outermost(statements).flatMap(({ start, end, error }) => {
    const lineStart = unmatched.lastIndexOf("\n", start) + 1;
    const lineEnd = unmatched.indexOf("\n", end - 1);
    const lines = unmatched.slice(lineStart, lineEnd === -1 ? undefined : lineEnd);
    if (!mayHold(lines)) return [];
    // An error can span a whole file, so the lines that look like a match say more than its start.
    const suspects = [...lines.matchAll(/\S.*/g)].filter(([line]) => mayHold(line));
    return suspects.length > 0 ? suspects.map(({ index }) => lineStart + index) : spanOf(error).start;
  });
  return [...new Set(places)];
}

/** In `int __init setup(void)` the macro is an error, but `setup(void)` is read well, and is no call. */
function unrelatedSignatures(language: string, root: SgNode, { patternNodes }: RuleMatcher): SgNode[] {
  const signature = findLanguage(language)?.patterns?.signature;
  if (!signature || patternNodes.length === 0 || patternNodes.some(({ kind }) => kind === signature.kind))
    return [];
  return root.findAll({
    rule: { kind: signature.kind, not: { inside: { kind: signature.body, stopBy: "end" } } },
  });
}

function statementAround(error: SgNode): SgNode {
  const isBlock = (node: SgNode): boolean => BLOCK_KIND.test(String(node.kind()));
  let node = error;
  for (const parent of error.ancestors().slice(0, -1)) {
    if (isBlock(parent) || parent.children().some(isBlock)) break;
    node = parent;
  }
  return node;
}

/** A closer test than the required text: a pattern's names are whole words, and its operators are there too. */
function holdsTokens(code: string, { patternNodes, config, needles }: RuleMatcher): boolean {
  if (patternNodes.length === 0 || JSON.stringify(config).includes('"strictness"')) return true;
  const isWord = (text: string): boolean =>
    patternNodes.some((node) => node.text === text && /identifier$|^name$/.test(node.kind));
  const operators = patternNodes.filter(({ named, text }) => !named && /^[^\w\s,;]+$/.test(text));
  return (
    operators.every(({ text }) => code.includes(text)) &&
    satisfies(
      needles,
      ({ text }) => !isWord(text) || new RegExp(`(?<!\\w)${escapeRegex(text)}(?!\\w)`).test(code),
    )
  );
}

function keyOf(node: SgNode): string {
  const { start, end } = spanOf(node);
  return `${start} ${end}`;
}
