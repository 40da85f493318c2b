import type { ImportFact } from "@dowse/engine";
import type { ImportRule, NodePath } from "@dowse/languages/facts";
import { moduleChain } from "./chains.ts";
import type { Node, Span } from "./node.ts";
import { IGNORE, type Reading } from "./reading.ts";
import { select, unquote } from "./select.ts";

/** A part of a module path, and its token unless it is in a string. */
interface PathPart {
  text: string;
  token: number;
}

export function readImports(reading: Reading, rule: ImportRule, node: Node, span: Span): ImportFact[] {
  const { tokens, marks } = reading;
  const items = rule.each ? select(node, rule.each) : [node];
  if (items.length > 0 && !rule.inCode) {
    const [first, last] = tokens.within(span);
    for (let token = first; token <= last; token++) {
      if (tokens.isName[token] && !marks.has(token)) marks.set(token, IGNORE);
    }
  }
  const conditional = items.length > 0 && select(node, rule.conditional).length > 0;
  return items.map((item) => ({ ...readItem(reading, rule, item), ...(conditional && { conditional }) }));
}

function readItem(reading: Reading, rule: ImportRule, item: Node): ImportFact {
  const { tokens, marks, words, lines, frames } = reading;
  const separator = words.syntax.moduleSeparator ?? ".";
  const partAt = (path: NodePath): PathPart | undefined =>
    select(item, path).flatMap((node) => partsOf(reading, node))[0];
  const join = (parts: PathPart[]): string => parts.map(({ text }) => text).join(separator);

  let parts = [...select(item, rule.prefix), ...select(item, rule.module).slice(0, 1)].flatMap((node) =>
    partsOf(reading, node, separator),
  );
  // Rust's `use a::{self}` means `use a`.
  if (parts.length > 1 && words.self.has(parts.at(-1)?.text ?? "")) parts.pop();
  let name: PathPart | undefined;
  if (isPath(rule.name)) name = partAt(rule.name);
  else if (rule.name && "is" in rule.name) name = { text: rule.name.is, token: -1 };
  else if (rule.name && parts.length > 1) name = parts.pop();

  let as = name?.text === "*" ? undefined : name?.text;
  if (isPath(rule.as)) as = partAt(rule.as)?.text ?? as;
  else if (rule.as && "is" in rule.as) as = rule.as.is;
  if (!name && rule.name) as ??= parts[0]?.text;

  const kind = rule.exported === "only" ? "export" : "import";
  parts.forEach(({ text, token }, index) => {
    const within = moduleChain(join(parts.slice(0, index)));
    if (token < 0) return;
    if (index > 0) marks.set(token, { kind, receiver: () => within });
    else if (rule.startsInScope && !reading.rules.resolution?.pathRoots?.includes(text))
      marks.set(token, { kind });
  });
  const module = join(parts);
  if (name && tokens.isName[name.token] && !(rule.inCode && marks.get(name.token)?.ignore)) {
    const site = rule.inCode ? "plain" : as === name.text ? "specifier" : "aliased";
    marks.set(name.token, { kind, site, receiver: () => (module ? moduleChain(module) : undefined) });
  }
  if (rule.as && !isPath(rule.as) && "first" in rule.as) {
    parts = parts.slice(0, 1);
    as = parts[0]?.text;
  }
  const fact: ImportFact = {
    module: (rule.isAbsolute ? separator : "") + join(parts),
    line: lines.lineOf(item.span().start),
  };
  if (name) fact.name = name.text;
  if (as) fact.as = as;
  if (rule.exported) fact.exported = rule.exported;
  if (frames.current.symbol !== undefined) fact.scope = frames.current.symbol;
  return fact;
}

function isPath(value: ImportRule["name"] | ImportRule["as"]): value is NodePath {
  return typeof value === "string" || Array.isArray(value);
}

function partsOf({ text, tokens }: Reading, node: Node, separator?: string): PathPart[] {
  const { start, end } = node.span();
  const written = text.slice(start, end);
  if (unquote(written) !== written) return [{ text: unquote(written), token: -1 }];
  let at = start;
  return (separator ? written.split(separator) : [written]).map((part) => {
    const token = tokens.from(at);
    at += part.length + (separator?.length ?? 0);
    return { text: part.trim(), token: tokens.text(token) === part.trim() ? token : -1 };
  });
}
