import { getOrInsert } from "@dowse/base";
import type { Chain } from "@dowse/engine";
import type { Frames } from "./frames.ts";
import type { Span } from "./node.ts";
import { LITERAL, type Tokens } from "./tokens.ts";
import { eitherChain, IN_PLACE, tupleOf, typeChain } from "./type-chains.ts";
import type { Variables } from "./variables.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Past these a chain is unknown, which bounds the work on long fluent calls and on cyclic assignments. */
const MAX_DEPTH = 24;
const MAX_CHAIN_LENGTH = 200;

const MAX_CAST_TOKENS = 200;

const CHOICES = new Set(["?", "??", "||", "&&", "=>"]);
const FALLBACKS = new Set(["??", "||", "or"]);
/** The names with which a chain, or any of its alternatives, starts, and the step that makes an instance of one. */
const HEADS = /(?<=^|[(|] )([^\s(]+)( !)?/g;

const QUOTES = new Set([LITERAL, "'", "`"]);
const ARITHMETIC = new Set(["+", "-", "/", "%"]);
const PREFIXES = new Set(["&", "*"]);

export function extendChain(chain: Chain, step: string): Chain {
  if (/^\[(\*|#\d)?\]$/.test(step) && chain.endsWith(" *")) return chain.slice(0, -2);
  return chain === "?" || chain.length > MAX_CHAIN_LENGTH ? "?" : `${chain} ${step}`;
}

/** `held`, where `call` has given true. It stays as it is if the two would leave no room for further steps. */
export function testedChain(held: Chain, call: Chain): Chain {
  const chain = `( ${held} | ${call} ) if`;
  return /^[^\s(]+( \.\S+)* \(\)$/.test(call) && chain.length < MAX_CHAIN_LENGTH / 2 ? chain : held;
}

export function moduleChain(module: string): Chain {
  return `"${module.replace(/[% ]/g, encodeURIComponent)}`;
}

/** An expression's chain, and the index of its first token. */
type Expression = [chain: Chain, first: number];

/** Reads expressions backwards from their last token, putting what each local variable holds in its place. */
export class Chains {
  private readonly types = new Map<string, Chain>();

  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly tokens: Tokens,
    private readonly frames: Frames,
    private readonly words: Vocabulary,
    private readonly variables: Variables,
  ) {}

  /** What the member operator at `operator` is applied to. */
  receiver(operator: number): Chain {
    return this.endingAt(operator - 1)[0];
  }

  /** `undefined` for null and its like. */
  value(span: Span): Chain | undefined {
    return this.valueBetween(...this.tokens.within(span));
  }

  /** What the name at `position` gets from a list of values, or from the results of one call. */
  valueAt(values: readonly Span[], position: number): Chain | undefined {
    const [only, second] = values;
    if (values[position]) return this.value(values[position]);
    const call = only && !second ? this.value(only) : undefined;
    return call?.endsWith(" ()") ? extendChain(call, `[${position}]`) : "?";
  }

  /** A value of the type written as `text` at `offset`. */
  type(text: string, offset: number): Chain {
    const chain = getOrInsert(this.types, text, () => typeChain(text, this.words));
    return chain.replace(HEADS, (written, head: string, instance = "") => {
      if (head === IN_PLACE) {
        const { symbol } = this.frames.at(offset);
        return symbol === undefined ? "?" : `@${symbol} ${IN_PLACE}`;
      }
      const bindings = this.frames.lookUp(head, offset, true);
      if (!bindings) return written;
      if (bindings[0]?.isAlias) return this.variables.heldBy(bindings) + instance;
      // A type parameter's bound is already a value's chain.
      return instance ? this.variables.heldBy(bindings) : "?";
    });
  }

  /** The type or value that a dotted name at the start of `span` stands for, and the name's last token. */
  leadingName(span: Span): { chain: Chain; token: number } | undefined {
    const { tokens, words } = this;
    let [at, last] = tokens.within(span);
    while (at <= last && (!tokens.isName[at] || words.keywords.has(tokens.text(at)))) at++;
    if (at > last) return undefined;
    while (at + 2 <= last && words.members.has(tokens.text(at + 1)) && tokens.isName[at + 2]) at += 2;
    return { chain: this.endingAt(at)[0], token: at };
  }

  /** The parameter at `offset` of the function that starts at `start`, if that is an argument of a call. */
  callbackParameter(start: number, offset: number): Chain {
    const { tokens } = this;
    const first = tokens.from(start);
    const [opener, argument] = tokens.placeInList(first);
    const isArgument =
      tokens.text(opener) === "(" && (first === opener + 1 || tokens.text(first - 1) === ",");
    if (!isArgument || !tokens.endsCallee(opener - 1)) return "?";
    const [, parameter] = tokens.placeInList(tokens.from(offset), first);
    return extendChain(this.endingAt(opener - 1)[0], `%${argument}.${parameter}`);
  }

  private deeper<Result>(work: () => Result, tooDeep: Result): Result {
    if (this.depth >= MAX_DEPTH) return tooDeep;
    this.depth++;
    const result = work();
    this.depth--;
    return result;
  }

  private valueBetween(first: number, last: number): Chain | undefined {
    return first === last && this.words.nulls.has(this.tokens.text(first))
      ? undefined
      : this.between(first, last);
  }

  private between(first: number, last: number): Chain {
    const { tokens, words } = this;
    while (first < last && (PREFIXES.has(tokens.text(first)) || words.transparent.has(tokens.text(first))))
      first++;
    const [chain, start] = this.endingAt(last);
    if (start === first) return chain;
    const tuple = this.tupleBetween(first, last);
    if (tuple) return tuple;
    const cast = this.lastCast(first, last);
    if (cast > 0)
      return tokens.text(cast + 1) === "const"
        ? this.between(first, cast - 1)
        : this.typeBetween(cast + 1, last);
    const isCast = tokens.text(first) === "(" && tokens.mate(first) === start - 1;
    if (isCast) return this.typeBetween(first + 1, start - 2);
    return chain === "?" ? "?" : this.deeper(() => this.choice(first, start - 1, last), "?");
  }

  /** `a, b`, where a comma makes a tuple. */
  private tupleBetween(first: number, last: number): Chain | undefined {
    const { tokens, words } = this;
    if (
      !words.syntax.commaMakesTuple ||
      last - first > MAX_CAST_TOKENS ||
      tokens.endOfItem(first, last) >= last - 1
    )
      return undefined;
    const places: Chain[] = [];
    for (const [at, end] of tokens.items(first, last + 1)) {
      if (tokens.text(at) === "*" || tokens.text(first - 1) === "*") return "?";
      places.push(this.deeper(() => this.between(at, end), "?"));
    }
    const chain = tupleOf(places);
    return places.every((place) => place === "?") || chain.length > MAX_CHAIN_LENGTH ? "?" : chain;
  }

  /** `a ?? b`, `c ? a : b` or `a if c else b`, given the operator before `b`. */
  private choice(first: number, operator: number, last: number): Chain {
    const { tokens } = this;
    const word = tokens.text(operator);
    const opening = word === ":" ? "?" : word === "else" ? "if" : undefined;
    if (!opening && !FALLBACKS.has(word)) return "?";
    let other: [number, number] | undefined = opening ? undefined : [first, operator - 1];
    for (let at = first; at < operator; at = tokens.after(at)) {
      const token = tokens.text(at);
      if (token === opening && !other) other = word === ":" ? [at + 1, operator - 1] : [first, at - 1];
      // A function or a second condition binds more loosely, so these would not be the whole's alternatives.
      else if (["=>", "lambda", "?", "if"].includes(token) || at > first + MAX_CAST_TOKENS) return "?";
    }
    return (
      (other && eitherChain([this.valueBetween(...other), this.valueBetween(operator + 1, last)])) ?? "?"
    );
  }

  /** `{ ...a, ...b }` has the members of either. */
  private copied(opener: number, closer: number): Chain {
    const { tokens } = this;
    const sources: (Chain | undefined)[] = [];
    for (const [at, last] of tokens.items(opener + 1, closer)) {
      if (tokens.text(at) !== "...") return "?";
      sources.push(this.valueBetween(at + 1, last));
    }
    const chain = eitherChain(sources);
    // In brackets it is no longer a name, of which the copy would count as an alias.
    return chain && chain !== "?" ? `( ${chain} )` : "?";
  }

  /** `[a, b]`. */
  private readList(opener: number, closer: number): Expression {
    const { tokens } = this;
    const elements: (Chain | undefined)[] = [];
    const isFilled = tokens.text(opener - 1) === "=" && this.variables.isFilled(tokens.text(opener - 2));
    if (isFilled || closer - opener > MAX_CAST_TOKENS) return ["? *", opener];
    for (const [at, last] of tokens.items(opener + 1, closer)) {
      if (at <= last) elements.push(tokens.text(at) === "*" ? "?" : this.valueBetween(at, last));
    }
    // A list of mixed elements is mostly a tuple, of which each place has its own type.
    const [only, ...others] = new Set(elements);
    return [`${(others.length === 0 && only) || "?"} *`, opener];
  }

  /** The `as` that gives the whole expression its type, or -1. */
  private lastCast(first: number, last: number): number {
    const { tokens } = this;
    let cast = -1;
    for (let at = first; at <= last && at < first + MAX_CAST_TOKENS; at = tokens.after(at)) {
      if (tokens.text(at) === "as") cast = at;
      // The arrow of a function's type is part of the cast.
      else if (
        CHOICES.has(tokens.text(at)) &&
        !(tokens.text(at) === "=>" && tokens.mate(cast + 1) === at - 1 && cast > 0)
      )
        return -1;
    }
    return cast;
  }

  private typeBetween(first: number, last: number): Chain {
    const start = this.tokens.start(first);
    const end = this.tokens.start(last) + this.tokens.text(last).length;
    return this.type(this.text.slice(start, end), start);
  }

  private endingAt(last: number): Expression {
    return this.deeper(() => this.read(last), ["?", last]);
  }

  private extended(last: number, step: string): Expression {
    const [chain, first] = this.endingAt(last);
    return [extendChain(chain, step), first];
  }

  private read(last: number): Expression {
    const { tokens, words } = this;
    const token = tokens.text(last);
    if (tokens.isName[last]) return this.readName(last);
    if (QUOTES.has(token)) {
      let first = last;
      while (QUOTES.has(tokens.text(first - 1))) first--;
      // A tagged template gives whatever its tag does.
      return [token === "`" && tokens.endsOperand(first - 1) ? "?" : "#", first];
    }
    if (token === "!") return this.endingAt(last - 1);
    if (token === "?") return this.extended(last - 1, "[]");
    if (token === ">") {
      const opener = tokens.angleMate(last);
      const before = words.members.has(tokens.text(opener - 1)) ? opener - 2 : opener - 1;
      return opener > 0 && tokens.isName[before] ? this.endingAt(before) : ["?", last];
    }
    const opener = tokens.mate(last);
    if (opener < 0 || opener > last) return /^\d/.test(token) ? this.readNumber(last) : ["?", last];
    if (token === ")") return this.readParentheses(opener, last);
    if (token === "]") {
      const operand = tokens.operandBefore(opener);
      if (operand < 0) return this.readList(opener, last);
      return this.extended(operand, this.indexStep(opener, last));
    }
    if (words.syntax.braceConstructs) return this.readLiteral(opener);
    return [words.syntax.braceIsBuiltIn ? "#" : this.copied(opener, last), opener];
  }

  private indexStep(opener: number, closer: number): string {
    const { tokens, words } = this;
    if (tokens.holdsAny(opener, words.slices)) return "[:]";
    const index = closer === opener + 2 ? tokens.text(opener + 1) : "";
    if (words.tuples.size > 0 && /^\d$/.test(index)) return `[#${index}]`;
    if (!words.syntax.rangesAreValues || tokens.holdsAny(opener, ARITHMETIC)) return "[]";
    return this.between(opener + 1, closer - 1) === "#" ? "[]" : "[?]";
  }

  /** `1`, `1.5`, or the field of a tuple in `pair.0`. */
  private readNumber(at: number): Expression {
    const { tokens } = this;
    if (tokens.text(at - 1) !== ".") return ["#", at];
    const [chain, first] = this.endingAt(at - 2);
    if (chain === "#" || chain === "?") return [chain, first];
    return tokens.endsOperand(at - 2) || /^\d+$/.test(tokens.text(at - 2))
      ? [extendChain(chain, `[${tokens.text(at)}]`), first]
      : ["#", at];
  }

  private readName(at: number): Expression {
    const { tokens, words } = this;
    const name = tokens.text(at);
    if (tokens.isMember(at))
      return words.transparent.has(name) && words.keywords.has(name)
        ? this.endingAt(at - 2)
        : this.extended(at - 2, `.${name}`);
    const bindings = this.variables.bindingsAt(at);
    const offset = tokens.start(at);
    if (bindings) return [this.variables.narrowedAt(name, bindings, offset), at];
    const { placeholder } = words.syntax;
    if (placeholder && name.startsWith(placeholder.prefix)) return [placeholder.known[name] ?? "?", at];
    if (name === words.syntax.selfModule && tokens.isQualifier(at)) return [name, at];
    if (words.self.has(name)) return ["this", at];
    if (words.super.has(name)) return ["super", at];
    return [words.keywords.has(name) || this.variables.undeclared.has(name) ? "?" : name, at];
  }

  private readParentheses(opener: number, closer: number): Expression {
    const { tokens, words } = this;
    const before = tokens.text(opener - 1);
    if (words.moduleCalls.has(before)) {
      const module = tokens.moduleArgument(opener);
      if (module !== undefined) return [moduleChain(module), this.endingAt(opener - 1)[1]];
    }
    // Go's `x.(T)`, and its `new(T)`.
    if (before === ".") return [this.typeBetween(opener + 1, closer - 1), this.endingAt(opener - 2)[1]];
    if (before === words.syntax.new) return [this.typeBetween(opener + 1, closer - 1), opener - 1];

    if (before === "!" && words.syntax.macroCalls && tokens.endsOperand(opener - 2))
      return ["?", this.endingAt(opener - 2)[1]];
    const operand = tokens.endsCallee(opener - 1) ? opener - 1 : tokens.operandBefore(opener);
    if (operand < 0 || tokens.standsApart(opener)) return [this.between(opener + 1, closer - 1), opener];
    const [callee, first] = this.endingAt(operand);
    if (callee === "super") return [callee, first];
    const isOwn = words.own.has(callee.split(" ")[0] as string);
    if (!isOwn && words.casts.has(callee.replaceAll(" .", ".")))
      return [this.typeBetween(opener + 1, tokens.endOfItem(opener + 1, closer)), first];
    if (!isOwn && words.iterators.has(callee)) return [this.iterated(callee, opener, closer), first];
    if (before === ">" && tokens.text(first - 1) === words.syntax.new)
      return [this.typeBetween(first, opener - 1), first - 1];
    if (tokens.text(first - 1) === words.syntax.new && !callee.endsWith("!"))
      return [extendChain(callee, "!"), first - 1];
    return [extendChain(callee, "()"), first];
  }

  /** `sorted(carts)` or `enumerate(carts)`. */
  private iterated(callee: string, opener: number, closer: number): Chain {
    const { tokens, words } = this;
    const last = tokens.endOfItem(opener + 1, closer);
    const isPlain = last > opener && !PREFIXES.has(tokens.text(opener + 1));
    const element = isPlain ? extendChain(this.between(opener + 1, last), "[*]") : "?";
    if (element === "?") return extendChain(callee, "()");
    return `${callee === words.syntax.iterators?.numbered ? tupleOf(["?", element]) : element} *`;
  }

  /** `Cart{…}`, `[]Cart{…}`, `Stack[int]{…}` or `[]struct{…}{…}`. */
  private readLiteral(opener: number): Expression {
    const { tokens } = this;
    const closer = tokens.text(opener - 1);
    const name = closer === "]" || closer === "}" ? tokens.mate(opener - 1) - 1 : opener - 1;
    const isType =
      closer === "}" ? tokens.text(name) === this.words.syntax.inPlaceType : tokens.endsOperand(name);
    if (!tokens.isName[name] || !isType) return ["?", opener];
    let [, first] = this.endingAt(name);
    while (tokens.text(first - 1) === "*" && tokens.text(first - 2) === "]") first--;
    if (tokens.text(first - 1) === "]") first = tokens.mate(first - 1);
    if (this.words.holdsLast.has(tokens.text(first - 1))) first--;
    return [this.typeBetween(first, opener - 1), first];
  }
}
