import { sumBy } from "@dowse/base";
import type { Problem } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { blank } from "@dowse/languages/repairs";
import type { Backend, PatternNode } from "../backend.ts";
import { refusal } from "./rule-document.ts";

/** What a pattern was taken to mean. */
export interface PatternReading {
  /** As ast-grep is to be given it. */
  pattern: { context: string; selector?: string };
  /** The selected node and all below it, as places in `pattern.context`. Nothing lies below a metavariable. */
  nodes: PatternNode[];
  /** 0 if it parsed cleanly. ast-grep copes with what the parser had to repair, but a cleaner reading is likelier. */
  flaws: number;
  doubt?: Problem;
  unboundLists?: string[];
}

export interface Dialect {
  backend: Backend;
  language: Language;
  sigil: string;
}

const SEE_TREE = "dump_tree (`dowse tree`) with format `pattern` shows how it is read.";
/** ast-grep follows a pattern by recursion, and a few thousand levels overflow its stack. */
const MAX_DEPTH = 500;
const DOUBTFUL = 1_000;
/** Parsers take a keyword for a name where it cannot be a keyword, so that `for (…) {…}` would be a method. */
const STATEMENT_WORD = /^(?:if|for|foreach|while|switch|lock|function)$/;
/** These only ever go on from another statement, so no reading takes them for names. */
const CLAUSE_WORD = /^(?:else|elif|elsif|elseif)$/;
const SEQUENCE_KIND = /^(?:statement_list|statements|body_statement)$/;

/** Throws `bad_pattern` if nothing could match it. The nodes have every name, even one that ast-grep is not given. */
export async function readPattern(source: string, dialect: Dialect): Promise<PatternReading> {
  const text = source.replaceAll("\r\n", "\n").trim();
  const { unreadableListNames } = dialect.language.patterns ?? {};
  const unboundLists = (unreadableListNames && text.match(unreadableListNames)) ?? [];
  if (!unreadableListNames || unboundLists.length === 0) return readInContext(text, dialect);
  const repeated = unboundLists.find((name) => text.split(new RegExp(`\\$${name}\\b`)).length > 2);
  if (repeated)
    throw refusal(
      `In ${dialect.language.title}, $$$${repeated} cannot stand twice here`,
      "Give each its own name.",
    );
  const nameless = text.replace(unreadableListNames, blank);
  const reading = await readInContext(nameless, dialect);
  const code = reading.pattern.context.split(nameless).join(text);
  const nodes = reading.nodes.map((node) => {
    const end = node.text === "$$$" ? node.end + code.slice(node.end).search(/\W|$/) : node.end;
    return { ...node, end, text: code.slice(node.start, end) };
  });
  return { ...reading, nodes, unboundLists };
}

/** Finds the code around which `text` is one node. */
async function readInContext(text: string, dialect: Dialect): Promise<PatternReading> {
  const { title, patterns } = dialect.language;
  const invalid = `The pattern is not valid ${title}`;
  const readings: PatternReading[] = [];
  for (const context of /^\$+\w*$/.test(text) ? ["…"] : (patterns?.contexts ?? ["…"])) {
    if (typeof context !== "string" && !context.when.test(text)) continue;
    const [before = "", after = ""] = (typeof context === "string" ? context : context.code).split("…");
    const code = before + text + after;
    const tree = await patternTree(code, dialect);
    const index = code === text ? soleNode(tree) : spanningNode(tree, code, before.length, text.length);
    const node = tree[index];
    if (!node) continue;
    const list = patterns?.statementList;
    const separator =
      list && tree.find((one, at) => one.leaf && one.text === ";" && parentOf(tree, at)?.kind === list);
    if (separator) {
      const at = separator.start - before.length;
      return readPattern(`${text.slice(0, at)}\n${text.slice(at + 1)}`, dialect);
    }
    if (node.kind === patterns?.catchAllKind && !node.metavariable && /[$()[\]{}]/.test(text)) continue;
    const pattern = code === text ? { context: code } : { context: code, selector: node.kind };
    // A semicolon that the writer left out narrows `if ($A) $B` from any statement to an expression.
    const completion = node.text.trim().length > text.length ? 0.5 : 0;
    const reading = { pattern, nodes: subtree(tree, index), flaws: flawsOf(tree) + completion };
    const first = reading.nodes.find(({ leaf }) => leaf);
    const name = first?.named ? first.text : "";
    if (tree.some(isError) || CLAUSE_WORD.test(name) || (code !== text && STATEMENT_WORD.test(name)))
      continue;
    if (reading.flaws === 0) return reading;
    readings.push(reading);
    if (typeof context !== "string") break;
  }
  const [best] = readings.sort((a, b) => a.flaws - b.flaws);
  const unclosed = unbalancedBracket(text);
  if (best && !unclosed) return best;
  if (unclosed) {
    const hint = `Close every bracket, as in \`foo($$$)\`, or search with type \`text\`. ${SEE_TREE}`;
    throw refusal(`${invalid}: its \`${unclosed}\` has no partner`, hint);
  }

  // An unfinished declaration such as `def $F($$$)` parses as an error, which matches any node that starts so.
  const tree = await patternTree(text, dialect);
  const index = soleNode(tree);
  if (index === -1) {
    const hint = `A pattern is one node. For a sequence, match one part with an ast_rule and add \`follows\` or \`precedes\`. ${SEE_TREE}`;
    throw refusal(`${invalid}: it is not one statement or expression`, hint);
  }
  const hint = `Write it as complete code, with $NAME for one node and $$$ for several. ${SEE_TREE}`;
  return {
    pattern: { context: text },
    nodes: subtree(tree, index),
    flaws: DOUBTFUL,
    doubt: { message: invalid, hint },
  };
}

/** A pattern whose writer gave its context and selector. */
export async function readSelected(
  context: string,
  selector: string,
  dialect: Dialect,
): Promise<PatternReading> {
  const tree = await patternTree(context, dialect);
  const index = tree.findIndex(({ kind, named }) => named && kind === selector);
  return {
    pattern: { context, selector },
    nodes: index === -1 ? [] : subtree(tree, index),
    flaws: flawsOf(tree),
  };
}

async function patternTree(code: string, { backend, language, sigil }: Dialect): Promise<PatternNode[]> {
  const spelled = code.replace(/\$+(?=[A-Z_])|(?<!\$)\${3}(?!\$)/g, (run) => sigil.repeat(run.length));
  const metavariable = new RegExp(`^(?:[${sigil}]{1,2}[A-Z_][A-Z0-9_]*|[${sigil}]{3}[A-Z0-9_]*)$`);
  const all = await backend.parse(language.id, spelled, { fields: false });
  if (all.some(({ depth }) => depth > MAX_DEPTH))
    throw refusal("The pattern is nested too deeply", "Put $$$ or $NAME for its inner parts.");
  const nodes: PatternNode[] = [];
  for (const [index, node] of all.entries()) {
    const last = nodes.at(-1);
    if (last?.metavariable && node.depth > last.depth) continue;
    const leaf = (all[index + 1]?.depth ?? 0) <= node.depth;
    const text = code.slice(node.start, node.end);
    nodes.push({ ...node, text, leaf, metavariable: metavariable.test(spelled.slice(node.start, node.end)) });
  }
  return nodes;
}

/** Where ast-grep starts in a pattern with no selector: at the end of the chain of only children. */
function soleNode(tree: PatternNode[]): number {
  if (tree[0]?.metavariable) return 0;
  for (let index = 0; ; index++) {
    const { depth } = tree[index] as PatternNode;
    const [first, second, third] = subtree(tree, index).filter((node) => node.depth === depth + 1);
    if (!first || third || (second && second.start !== second.end)) return index || -1;
  }
}

/** The innermost node that is the pattern, give or take a semicolon. */
function spanningNode(tree: PatternNode[], code: string, start: number, length: number): number {
  const whole = start + length;
  const endings: [number, RegExp][] = [
    [whole, /^\s*$/],
    [whole, /^\s*;$/],
    [code.startsWith("};", whole - 2) ? whole - 1 : whole, /^$/],
  ];
  for (const [end, rest] of endings) {
    const index = tree.findLastIndex(
      (node) => node.named && node.start === start && node.end >= end && rest.test(code.slice(end, node.end)),
    );
    const kind = tree[index]?.kind;
    if (kind === undefined) continue;
    // A selector means the first node of its kind.
    const selectable = tree.findIndex((node) => node.named && node.kind === kind) === index;
    return selectable && index > 0 && !SEQUENCE_KIND.test(kind) ? index : -1;
  }
  return -1;
}

function parentOf(tree: PatternNode[], index: number): PatternNode | undefined {
  return tree.findLast(({ depth }, at) => at < index && depth < (tree[index] as PatternNode).depth);
}

function subtree(tree: PatternNode[], index: number): PatternNode[] {
  const { depth } = tree[index] as PatternNode;
  let end = index + 1;
  while ((tree[end]?.depth ?? 0) > depth) end++;
  return tree.slice(index, end);
}

function isError({ kind, metavariable }: PatternNode): boolean {
  return kind === "ERROR" && !metavariable;
}

/** Tokens that the parser invented, and errors. `$$$` among statements is the error to be expected. */
function flawsOf(tree: PatternNode[]): number {
  const weigh = ({ kind, text, leaf }: PatternNode): number => {
    if (kind === "ERROR") return text.startsWith("$$$") ? 1 : 3;
    return Number(text === "" && leaf && kind !== "");
  };
  return sumBy(tree, weigh);
}

function unbalancedBracket(text: string): string | undefined {
  const open: string[] = [];
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[()[\]{}]/g)) {
    if ("([{".includes(token)) open.push(token);
    else if (token.length === 1 && !["()", "[]", "{}"].includes(`${open.pop()}${token}`)) return token;
  }
  return open.at(-1);
}
