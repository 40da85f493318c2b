import { addTo } from "@dowse/base";
import type { Chain } from "@dowse/engine";
import type { BindingRule, NarrowingRule } from "@dowse/languages/facts";
import { extendChain, testedChain } from "./chains.ts";
import type { Binding } from "./frames.ts";
import type { Node, Span } from "./node.ts";
import type { Reading } from "./reading.ts";
import { select } from "./select.ts";
import type { Tokens } from "./tokens.ts";
import { eitherChain } from "./type-chains.ts";

type LazyChain = () => Chain | undefined;

/** A name that a pattern binds. `isMember` if it is a member of the value, under its own name or another. */
type NameVisitor = (token: number, chain: LazyChain, isMember: boolean) => void;

const UNKNOWN: LazyChain = () => "?";
const REST = new Set(["*", "..", "..."]);
const MAX_PATTERN_DEPTH = 20;
const MAX_COMMENT_LENGTH = 2_000;

export function readBindings(reading: Reading, rule: BindingRule, node: Node, span: Span): void {
  const { frames, tokens, words, marks, chains } = reading;
  const frame = rule.reach ? frames.nearest(({ role }) => role === "function") : frames.current;
  if (rule.reach === "outer" && frame.role === "file") return;
  const names = select(node, rule.names);
  const holdsThroughout = words.syntax.hoisted || rule.isType;
  names.forEach((pattern, position) => {
    const held: LazyChain = () => {
      const [type] = select(node, rule.type);
      const declared = type && chains.type(type.text(), span.start);
      if (declared && (declared !== "?" || !words.unknownTypes.has(type.text())))
        return rule.through ? extendChain(declared, rule.through) : declared;
      const values = select(node, rule.value);
      const documented = rule.isParameter && !type && documentedType(reading, frame.start, patternSpan);
      if (documented) return documented;
      if (rule.isParameter && !type && values.length === 0)
        return chains.callbackParameter(frame.start, patternSpan.start);
      const takesElement = rule.element === "last" ? position === 1 : position === 0;
      const spans = values.map((value) => value.span());
      const chain = rule.element && !takesElement ? "?" : chains.valueAt(spans, rule.element ? 0 : position);
      const steps = rule.element ? "[]" : rule.through;
      return chain && steps ? extendChain(chain, steps) : chain;
    };
    const patternSpan = pattern.span();
    if (rule.reach === "existing") {
      reading.assignments.push(() =>
        visitPattern(reading, pattern, patternSpan, held, (token, chain) => assign(reading, token, chain)),
      );
      return;
    }
    // A loop's or a function's own node goes on past the place where its variables start to hold.
    const start = holdsThroughout
      ? 0
      : frame.end === span.end
        ? endOfValue(rule, node, patternSpan)
        : span.end;
    const from = words.syntax.headIsOutside && !rule.isType ? Math.max(start, frame.body ?? 0) : start;
    const isDeclared = (): boolean =>
      select(node, rule.type).length > 0 ||
      select(pattern, "type").length > 0 ||
      (words.syntax.firstValueFixesType === true &&
        select(node, rule.value).some((value) => !words.nulls.has(value.text())));
    const bind: NameVisitor = (token, chain, isAlias) => {
      const name = tokens.text(token);
      const isOuter = rule.reach === "outer" || frame.bindings?.get(name)?.[0]?.isOuter;
      const binding: Binding = {
        at: tokens.start(token),
        from,
        chain,
        isAlias: isAlias || rule.isAlias,
        isType: rule.isType,
        isParameter: frame.body !== undefined && span.end <= frame.body,
        isDeclared,
        isOuter,
      };
      if (!isOuter && !(isAlias && marks.has(token))) marks.set(token, { ignore: true, binding });
      // Python's `self` is the instance, though it is a parameter.
      if (words.self.has(name) && !rule.value) return;
      frames.bind(frame, name, binding);
      if (isOuter && rule.reach !== "outer") reading.assignments.push(() => assign(reading, token, chain));
    };
    visitPattern(reading, pattern, patternSpan, held, bind);
  });
}

/** Counts a value among those that a variable may hold. */
function assign({ tokens, frames, marks, globalValues }: Reading, token: number, chain: LazyChain): void {
  const [name, at] = [tokens.text(token), tokens.start(token)];
  const [first] = frames.lookUp(name, at) ?? [];
  if (!first) addTo(globalValues, name, chain);
  if (first?.frame && !first.isAlias)
    frames.bind(first.frame, name, { at, from: first.from, isType: first.isType, chain });
  // It is a use of a symbol, though in `({ name } = value)` it has been taken for a key.
  else if (marks.get(token)?.site === "pattern") marks.delete(token);
}

export function readNarrowing(
  { frames, chains }: Reading,
  rule: NarrowingRule,
  node: Node,
  span: Span,
): void {
  const testsIn = (condition: Node): Node[] => {
    const parts = select(condition, rule.parts);
    return parts.length > 0 ? parts.flatMap(testsIn) : [condition];
  };
  for (const test of select(node, rule.condition).flatMap(testsIn)) {
    const [variable] = select(test, rule.variable);
    const [within] = variable ? select(node, rule.within) : [];
    if (!variable || !within) continue;
    const narrow = (held: Chain): Chain => {
      const [[type], [predicate]] = [select(test, rule.type), select(test, rule.predicate)];
      if (predicate) return testedChain(held, chains.value(predicate.span()) ?? "?");
      const shown = type ? chains.type(type.text(), span.start) : "?";
      return shown === "?" ? held : shown;
    };
    const start = rule.isGuard ? span.end : test.span().end;
    frames.narrow(variable.text(), { start, end: within.span().end, narrow });
  }
}

function documentedType(
  { text, tokens, words, chains }: Reading,
  start: number,
  parameter: Span,
): Chain | undefined {
  const { documentedType } = words.syntax;
  const name = tokens.text(tokens.from(parameter.start));
  const type = documentedType?.(text.slice(Math.max(0, start - MAX_COMMENT_LENGTH), start), name);
  // A comment may name a type that nothing declares, which is unknown and not a library's. A call says just that.
  return type && chains.type(type, start).replaceAll(" !", " ()");
}

function endOfValue(rule: BindingRule, node: Node, pattern: Span): number {
  const [value] = select(node, rule.value);
  return Math.max(pattern.end, value ? value.span().end : 0);
}

/** Calls `visit` for each name in a pattern, and marks the keys through which they are reached. */
export function visitPattern(
  reading: Reading,
  node: Node,
  span: Span,
  value: LazyChain,
  visit: NameVisitor,
  depth = 0,
): void {
  const { tokens, rules, marks, chains, words } = reading;
  const [first, last] = tokens.within(span);
  const isOneName =
    first === last && tokens.isName[first] === true && !words.keywords.has(tokens.text(first));
  const rule = isOneName && depth === 0 ? undefined : rules.patterns?.[node.kind()];
  if (!rule || depth > MAX_PATTERN_DEPTH) {
    if (isOneName && !words.nulls.has(tokens.text(first))) visit(first, value, false);
    return;
  }
  let inner = rule.gets === "same" ? value : UNKNOWN;
  const then = (step: string): LazyChain => {
    return () => extendChain(value() ?? "?", step);
  };
  if (rule.gets === "element") inner = then("[]");
  const [source] = select(node, rule.from);
  if (source) inner = () => extendChain(chains.value(source.span()) ?? "?", "[]");
  const [type] = select(node, rule.type);
  if (type) inner = () => chains.type(type.text(), span.start);
  let visitInner = visit;
  const parts = select(node, rule.into);
  const [key] = select(node, rule.key);
  const keyToken = key ? tokens.from(key.span().start) : -1;
  if (tokens.isName[keyToken]) {
    inner = then(`.${tokens.text(keyToken)}`);
    marks.set(keyToken, {
      kind: "read",
      site: parts.length > 0 ? "key" : "pattern",
      receiver: () => value() ?? "?",
    });
    if (parts.length === 0) visit(keyToken, inner, true);
    visitInner = (token, chain, isMember) => visit(token, chain, isMember || chain === inner);
  }
  const [fallback] = select(node, rule.fallback);
  if (fallback)
    visitInner = (token, chain, isMember) =>
      visit(token, () => eitherChain([chain(), chains.value(fallback.span())]), isMember);
  const places = rule.gets === "place" ? placesIn(tokens, first, last) : [];
  for (const part of parts) {
    const partSpan = part.span();
    const place = places.indexOf(tokens.from(partSpan.start));
    visitPattern(reading, part, partSpan, place < 0 ? inner : then(`[${place}]`), visitInner, depth + 1);
  }
}

/** The first token of each part of a tuple's pattern, up to one that stands for any number of them. */
function placesIn(tokens: Tokens, first: number, last: number): number[] {
  const inset = tokens.mate(first) === last ? 1 : 0;
  const end = last + 1 - inset;
  const starts: number[] = [];
  for (const [at] of tokens.items(first + inset, end)) {
    if (REST.has(tokens.text(at))) break;
    starts.push(at);
  }
  // With no comma, round brackets only group.
  return (inset > 0 && tokens.text(first) === "[") || tokens.endOfItem(first + inset, end) + 1 < end
    ? starts
    : [];
}
