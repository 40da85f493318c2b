import type { Chain, Mention, VariableMention } from "@dowse/engine";
import type { QuotedRule } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import type { Extraction } from "./extract.ts";
import type { Binding } from "./frames.ts";
import { Node, type Span } from "./node.ts";
import { hasKind } from "./plan.ts";
import type { Reading } from "./reading.ts";
import { localAt } from "./references.ts";
import { applies, select } from "./select.ts";

/** What `name` is wherever the facts do not say: text, a local variable, a label, or a string that is code. */
export function mentionsIn({ trees, reading, opaque, uncertain }: Extraction, name: string): Mention[] {
  const { text, tokens, rules } = reading;
  const literals = opaque
    .filter(({ start, end }) => text.slice(start, end).includes(name))
    .map(({ start, end, comment }): Mention => ({ start, end, kind: comment ? "comment" : "string" }));
  const inCode = tokens.texts.flatMap((token, at) => {
    if (!token.includes(name)) return [];
    return (token === name ? mentionAt(reading, at, uncertain) : longerName(reading, at, name)) ?? [];
  });
  const root = trees.unrepaired();
  const quoted = (rules.quoted ?? []).flatMap((rule) => {
    const kinds = rule.node.split("|").filter((kind) => hasKind(root, kind));
    return kinds
      .flatMap((kind) => root.findAll({ rule: { kind, regex: escapeRegex(name) } }))
      .map((node) => new Node(node, text))
      .filter((node) => applies(rule, node))
      .flatMap((node) => quotedIn(reading, rule, node, name));
  });
  // The first rule that applies must come last.
  return [...literals, ...inCode, ...quoted.reverse()];
}

function mentionAt(reading: Reading, at: number, uncertain: readonly Span[]): Mention | undefined {
  const { tokens, marks, frames, words } = reading;
  const name = tokens.text(at);
  const start = tokens.start(at);
  const span = { start, end: start + name.length };
  const mark = marks.get(at);
  if (mark?.ignore) {
    const all = (mark.binding?.frame ?? frames.at(start).parent)?.bindings?.get(name) ?? [];
    const own = mark.binding ?? all.find((binding) => binding.at === start);
    if (own) return variable(reading, span, words.syntax.hoisted && own.frame ? all : [own]);
    // The facts say what a symbol's name is. If they do not, this is only a part of one, such as a qualifier.
    if (mark.startsSymbol) return undefined;
    return { ...span, kind: mark.site === "key" ? "key" : "inert" };
  }
  if (!tokens.isName[at]) return { ...span, kind: "inert" };
  if (tokens.isMember(at) || mark?.receiver?.() !== undefined) return undefined;
  const bindings = localAt(reading, at);
  const isUnparsed = uncertain.some((code) => code.start <= start && start < code.end);
  if (bindings && isUnparsed && mayBeField(reading, at)) return { ...span, kind: "key" };
  if (bindings) return variable(reading, span, words.syntax.hoisted ? bindings : bindings.slice(-1));
  return words.reserved.has(name) || words.softKeywords.has(name) ? { ...span, kind: "inert" } : undefined;
}

/** `#name` is another name. But a sigil may be a way to spell this one, as Svelte's `$name` and Ruby's `@name` are. */
function longerName(reading: Reading, at: number, name: string): Mention | undefined {
  const { tokens, marks } = reading;
  const [token, start] = [tokens.text(at), tokens.start(at)];
  const mark = marks.get(at);
  const isSpelling =
    token.replace(/^[$@]+|=$/g, "") === name && (!mark?.ignore || mark.startsSymbol) && !localAt(reading, at);
  return isSpelling ? undefined : { start, end: start + token.length, kind: "inert" };
}

/** As in `Point { x, y: 1 }`. */
function mayBeField({ tokens, words }: Reading, at: number): boolean {
  const isItem = ["{", ","].includes(tokens.text(at - 1)) && [",", "}", ":"].includes(tokens.text(at + 1));
  return words.syntax.braceConstructs === true && isItem && tokens.text(tokens.placeInList(at)[0]) === "{";
}

function variable({ words }: Reading, span: Span, bindings: Binding[]): VariableMention {
  const frame = bindings[0]?.frame;
  const isWholeScope =
    words.syntax.hoisted && frame && (!frame.parent || frame.symbol !== frame.parent.symbol);
  return {
    ...span,
    kind: "variable",
    boundAt: bindings.map(({ at }) => at),
    isParameter: bindings.some(({ isParameter }) => isParameter),
    sharedWith: isWholeScope ? (frame.symbol ?? "file") : undefined,
  };
}

function quotedIn(reading: Reading, rule: QuotedRule, node: Node, name: string): Mention[] {
  const written = node.text();
  const word = new RegExp(`(?<![\\w$])${escapeRegex(name)}(?![\\w$])`, "g");
  return Array.from(written.matchAll(word)).flatMap(({ index }): Mention | [] => {
    const before = written.slice(0, index);
    if (rule.shape && !rule.shape.test(`${before}…${written.slice(index + name.length)}`)) return [];
    const start = node.span().start + index;
    const span = { start, end: start + name.length };
    if (rule.names === "anything") return { ...span, kind: "quoted" };
    const receiver = rule.names === "symbol" ? dottedPrefix(before) : ownerOf(reading, rule, node);
    const bindings = receiver === undefined ? reading.frames.lookUp(name, start) : undefined;
    if (bindings) return variable(reading, span, bindings);
    return { ...span, kind: "quoted", reference: { receiver, scope: reading.frames.at(start).symbol } };
  });
}

/** The chain of `a.b` in a text that ends with `a.b.`. */
function dottedPrefix(before: string): Chain | undefined {
  return /[\w.]+(?=\.$)/.exec(before.slice(-200))?.[0].replaceAll(".", " .");
}

function ownerOf({ chains }: Reading, rule: QuotedRule, node: Node): Chain {
  if (rule.names === "own member") return "this";
  const [owner] = select(node, rule.of);
  return (owner && chains.value(owner.span())) ?? "?";
}
