import {
  CALLABLE_KINDS,
  MEMBER_KINDS,
  NAMESPACE_KINDS,
  type SymbolFact,
  summarise,
  TYPE_KINDS,
} from "@dowse/engine";
import type { SymbolRule } from "@dowse/languages/facts";
import { visitPattern } from "./bindings.ts";
import type { Declarations } from "./declarations.ts";
import type { Node, Span } from "./node.ts";
import { IGNORE, type Mark, type Reading } from "./reading.ts";
import { applies, select, unquote } from "./select.ts";
import type { FoundNode } from "./survey.ts";
import { eitherChain, resultsOf } from "./type-chains.ts";

const MAX_NAME = 200;
const STARTS_SYMBOL: Mark = { ignore: true, startsSymbol: true };

interface DeclaredName extends Span {
  text: string;
  qualifier?: string;
  /** Set for a name inside a destructuring pattern, whose marks are already made. */
  held?: () => string | undefined;
}

/** Collects a file's symbols, given their nodes in source order. */
export class Symbols {
  readonly all: SymbolFact[] = [];
  private readonly declared = new Map<string, SymbolFact>();
  /** Those whose type is written down, so that what is assigned to them does not matter. */
  private readonly annotated = new Set<SymbolFact>();
  private lastEnd = 0;

  constructor(
    private readonly reading: Reading,
    private readonly declarations: Declarations,
    /** For a `reading` without tokens: one that has those of a pattern. */
    private readonly readingOf: (pattern: Span) => Reading = () => reading,
  ) {}

  /** Opens the symbols or the scope that start here. True if the node is settled, and so declares no local variable. */
  enter(found: FoundNode): boolean {
    const { node, duties, start, end } = found;
    const { frames, rules } = this.reading;
    frames.advanceTo(start);
    if (duties.symbols.length > 0 && this.read(duties.symbols, node, found)) return true;
    const { role, end: outerEnd } = frames.current;
    // The body of a function or namespace, or the function that a named variable holds, is that symbol's own scope.
    const isOwnScope = outerEnd === end && (role === "function" || role === "container");
    if (!duties.roles.has("scope") || isOwnScope) return false;
    if (!rules.functions?.includes(node.kind())) frames.open({ start, end }, "block");
    else frames.open({ start, end }, "function", undefined, node.field("body")?.span().start);
    return false;
  }

  /** Applies the first rule that fits. */
  private read(rules: readonly SymbolRule[], node: Node, span: Span): boolean {
    const { role } = this.reading.frames.scope;
    const isLocal = role === "function" || role === "block";
    for (const rule of rules) {
      if ((rule.outer && isLocal) || !applies(rule, node)) continue;
      if (rule.each) {
        for (const item of select(node, rule.each))
          this.read([{ ...rule, each: undefined }], item, item.span());
        return false;
      }
      const names = select(node, rule.name ?? "name").flatMap((name) => this.namesIn(rule, node, name));
      if (names.length === 0) continue;
      const [rest] = select(node, rule.until);
      this.declare(rule, node, rest ? { start: span.start, end: rest.span().end } : span, names, isLocal);
      return !rule.hoist;
    }
    return false;
  }

  private namesIn(rule: SymbolRule, declaration: Node, node: Node): DeclaredName[] {
    const { start, end } = node.span();
    const written = this.reading.text.slice(start, end);
    if (written === "") return [];
    if (/^[\w$#]+$/.test(written)) return [{ start, end, text: written }];
    // A Ruby symbol.
    if (!rule.verbatim && /^:\w/.test(written)) return [{ start: start + 1, end, text: written.slice(1) }];
    if (this.reading.rules.patterns?.[node.kind()]) {
      const reading = this.readingOf({ start, end });
      const names: DeclaredName[] = [];
      const whole = (): string | undefined => this.typeOf(rule, declaration, start);
      visitPattern(reading, node, { start, end }, whole, (token, held) => {
        const at = reading.tokens.start(token);
        const text = reading.tokens.text(token);
        if (!reading.marks.has(token)) reading.marks.set(token, IGNORE);
        names.push({ start: at, end: at + text.length, text, held });
      });
      return names;
    }
    const text = unquote(written);
    const [, qualifier, last, typeArguments = ""] =
      rule.verbatim || text !== written ? [] : (QUALIFIED.exec(text) ?? []);
    if (qualifier && last)
      return [
        { start: end - typeArguments.length - last.length, end, text: last, qualifier: dotted(qualifier) },
      ];
    return [
      { start: start + (text === written ? 0 : 1), end, text: text.replace(/\s+/g, " ").slice(0, MAX_NAME) },
    ];
  }

  private declare(rule: SymbolRule, node: Node, own: Span, names: DeclaredName[], isLocal: boolean): void {
    const { frames, lines, tokens, marks, deferred } = this.reading;
    const isType = (index: number | undefined): boolean => TYPE_KINDS.has(this.all[index ?? -1]?.kind ?? "");
    const home = rule.hoist ? this.homeOf(rule, isType) : { index: frames.current.symbol };
    if (!home) return;
    const parentIndex = home.index;
    const parent = this.all[parentIndex ?? -1];
    const extent = rule.hoist ? own : this.declarations.extent(node, own);
    const head = { start: this.declarations.afterDecorators(extent.start), end: extent.end };
    const [body] = select(node, rule.body ?? "body");
    const owner = home.owner ?? this.containerOf(rule, node);
    const isMethod = rule.kind === "function" && !isLocal && isType(parentIndex);
    const kind = isMethod ? "method" : rule.kind;
    const bodyStart = body ? body.span().start : CALLABLE_KINDS.has(kind) ? extent.end : undefined;
    const comment = select(node, rule.doc)[0]?.text() ?? this.declarations.commentAbove(extent.start);
    const doc = comment && summarise(comment);
    const firstIndex = this.all.length;

    for (const [position, name] of names.entries()) {
      const key =
        rule.once || rule.hoist || isType(parentIndex)
          ? `${parentIndex} ${home.owner} ${name.text}`
          : undefined;
      const earlier = key === undefined ? undefined : this.declared.get(key);
      if (earlier && (rule.once || rule.hoist)) {
        deferred.push(() => this.addType(earlier, rule, node, own.start));
        continue;
      }
      const container = [parent?.container, parent?.name, owner ?? name.qualifier].filter(Boolean).join(".");
      const nameLine = lines.lineOf(name.start);
      const symbol: SymbolFact = {
        name: name.text,
        kind,
        line: lines.lineOf(extent.start),
        endLine: lines.lineOf(extent.end - 1),
        nameLine,
        nameColumn: lines.columnOf(name.start, nameLine),
        signature: this.declarations.signature(head, name.end, bodyStart),
      };
      if (container) symbol.container = container;
      if (parentIndex !== undefined) symbol.parent = parentIndex;
      if (doc) symbol.doc = doc;
      if (rule.refers || select(node, rule.stub).length > 0) symbol.stub = true;
      if (rule.hoist ? parent?.local : isLocal || parent?.local) symbol.local = true;
      else if (this.isExported(head.start, name)) symbol.exported = true;
      if (isLocal && !rule.hoist && !rule.refers && !MEMBER_KINDS.has(kind)) {
        const chain = `@${this.all.length}`;
        const { scope } = frames;
        // It is not in sight of the decorators or the head of the function that holds it.
        const from = scope.body ?? 0;
        frames.bind(scope, name.text, {
          at: name.start,
          from,
          chain: () => chain,
          isAlias: true,
          isMacro: kind === "macro",
        });
      }
      if (key !== undefined && !earlier) this.declared.set(key, symbol);
      const token = tokens.from(name.start);
      if (!rule.refers && !name.held && tokens.starts[token] === name.start) marks.set(token, STARTS_SYMBOL);
      // Further names of one type, as in `typedef struct tag {…} name`, stand for the first, which has the members.
      if (TYPE_KINDS.has(kind) && body && this.all.length > firstIndex)
        deferred.push(() => {
          symbol.type = `@${firstIndex} !`;
        });
      const place = names.length > 1 ? position : undefined;
      if (rule.type || rule.value || rule.results)
        deferred.push(() => {
          if (name.held) this.widen(symbol, name.held());
          else this.addType(symbol, rule, node, name.start, place);
          if (parentIndex === undefined) this.addAssignedValues(symbol);
        });
      if (rule.extends || rule.implements) deferred.push(() => this.readSupertypes(symbol, rule, node));
      this.all.push(symbol);
    }
    if (rule.hoist || this.all.length === firstIndex || select(node, rule.chained).length > 0) return;
    const isContainer = TYPE_KINDS.has(kind) || NAMESPACE_KINDS.has(kind);
    const role = CALLABLE_KINDS.has(kind) ? "function" : isContainer ? "container" : "value";
    // Declarators of one statement share its extent, but each has only its own part as a frame.
    const start = this.lastEnd > extent.start && this.lastEnd <= own.start ? own.start : extent.start;
    frames.open({ start, end: own.end }, role, firstIndex, role === "function" ? bodyStart : undefined);
    this.lastEnd = own.end;
  }

  /** The symbol that a hoisted member belongs to, or the name of a type that lies elsewhere. */
  private homeOf(
    { inFunctions }: SymbolRule,
    isType: (index: number | undefined) => boolean,
  ): { index: number | undefined; owner?: string } | undefined {
    const { frames } = this.reading;
    const type = frames.nearest(({ role, symbol }) => role === "container" && isType(symbol));
    if (type.role !== "file") return { index: type.symbol };
    const { role, symbol: index } = frames.nearest((frame) => frame.role === "function");
    if (!inFunctions || role === "file") return undefined;
    const method = this.all[index ?? -1];
    if (method?.kind !== "method") return { index };
    // In a method of an object or a prototype, `this` is what the method belongs to.
    return { index: method.parent, owner: method.parent === undefined ? method.container : undefined };
  }

  private containerOf(rule: SymbolRule, node: Node): string | undefined {
    const [container] = select(node, rule.container);
    return container && dotted(container.text().replace(/^[\s*&(]+/, ""));
  }

  private isExported(start: number, name: DeclaredName): boolean {
    const { rules, text } = this.reading;
    if (!rules.exported) return false;
    if ("name" in rules.exported) return rules.exported.name.test(name.text);
    return rules.exported.head.test(text.slice(start, Math.min(name.end, start + MAX_NAME)));
  }

  /** `position` is that of the name, if several are declared together. */
  private typeOf(rule: SymbolRule, node: Node, offset: number, position?: number): string | undefined {
    const { chains } = this.reading;
    const types = rule.results ? select(node, rule.results) : select(node, rule.type).slice(0, 1);
    if (types.length > 0) return resultsOf(types.map((type) => chains.type(type.text(), offset)));
    if (position === undefined) return this.valueOf(rule, node);
    return chains.valueAt(
      select(node, rule.value).map((value) => value.span()),
      position,
    );
  }

  private valueOf(rule: SymbolRule, node: Node): string | undefined {
    const { chains, frames, tokens } = this.reading;
    const spans = select(node, rule.value).map((value) => value.span());
    const chain = eitherChain(spans.map((span) => chains.value(span)));
    if (!rule.returned || chain === undefined || chain === "?" || chain === "#") return chain;
    const home = frames.functionAt((spans[0] as Span).start - 1);
    const [first, last] = tokens.within(node.span());
    let returns = 0;
    for (let at = first; at <= last; at++) {
      if (tokens.text(at) === "return" && frames.functionAt(tokens.start(at)) === home) returns++;
    }
    if (returns <= spans.length) return chain;
    // An expression that is itself a function has a frame of its own, so the place just before it is looked at.
    const own = select(node, rule.returned)
      .map((value) => value.span())
      .filter(({ start }) => frames.functionAt(start - 1) === home);
    return eitherChain(own.map((span) => chains.value(span)));
  }

  private addType(symbol: SymbolFact, rule: SymbolRule, node: Node, offset: number, position?: number): void {
    if (this.annotated.has(symbol)) return;
    const type = this.typeOf(rule, node, offset, position);
    if (select(node, rule.type).length > 0) {
      this.annotated.add(symbol);
      symbol.type = type;
    } else this.widen(symbol, type);
  }

  private addAssignedValues(symbol: SymbolFact): void {
    const { words, globalValues } = this.reading;
    const isFixed =
      this.annotated.has(symbol) || (words.syntax.firstValueFixesType && symbol.type !== undefined);
    if (symbol.kind === "variable" && !isFixed)
      for (const chain of globalValues.get(symbol.name) ?? []) this.widen(symbol, chain());
  }

  private widen(symbol: SymbolFact, type: string | undefined): void {
    if (type !== undefined) symbol.type = eitherChain([symbol.type, type]);
  }

  private readSupertypes(symbol: SymbolFact, rule: SymbolRule, node: Node): void {
    const { chains, marks, tokens, words } = this.reading;
    for (const kind of ["extends", "implements"] as const) {
      for (const supertype of select(node, rule[kind])) {
        const name = chains.leadingName(supertype.span());
        if (!name) continue;
        const goesOn = tokens.within(supertype.span())[1] > name.token;
        const isGeneric = tokens.text(name.token + 1) === "<";
        const after = (isGeneric ? tokens.angleMate(name.token + 1) : name.token) + 1;
        const isComputed =
          words.syntax.computedBases &&
          goesOn &&
          after > 0 &&
          tokens.text(after) === "(" &&
          tokens.text(after + 1) !== ")";
        if (!isComputed) marks.set(name.token, { kind });
        symbol.supertypes = [...(symbol.supertypes ?? []), isComputed ? "?" : name.chain];
      }
    }
  }
}

const QUALIFIED = /^([\w$][^\s(]*?(?:<.*>)?)(?:::|[.:\\])(operator\b.+|~?[\w$]+[?!=]?)(<.*>)?$/;

/** `a::B<T>` as `a.B`. */
function dotted(qualifier: string): string {
  return qualifier.replace(/<.*>|\[.*\]|\)/gs, "").replace(/::|[:\\]/g, ".");
}
