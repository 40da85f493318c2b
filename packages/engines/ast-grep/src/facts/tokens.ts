import { countUpTo } from "@dowse/base";
import type { Span } from "./node.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The token that stands for a literal's text. */
export const LITERAL = '"';

const OPENER_OF: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
const MAX_LIST_TOKENS = 2000;
const MAX_TYPE_ARGUMENT_TOKENS = 200;
const NEVER_IN_TYPE_ARGUMENTS = new Set([";", "&&", "||", "==", "===", "!=", "!==", "<=", "+=", "="]);

/** The names and punctuation of a text. The syntax tree says where its comments and literals are. */
export class Tokens {
  readonly texts: string[] = [];
  readonly starts: number[] = [];
  readonly isName: boolean[] = [];
  /** For a bracket, the index of its partner; otherwise -1. */
  private readonly mates: number[] = [];

  /** `opaque` is in source order. */
  constructor(
    private readonly source: string,
    private readonly words: Vocabulary,
    opaque: readonly (Span & { comment: boolean })[] = [],
  ) {
    const { identifier, punctuation } = words;
    const open: number[] = [];
    let at = 0;
    for (let next = 0; next <= opaque.length; next++) {
      const span = opaque[next];
      for (const stop = span?.start ?? source.length; at < stop; ) {
        const code = source.charCodeAt(at);
        if (code <= 32) {
          at++;
        } else if (code === 40 || code === 91 || code === 123) {
          open.push(this.texts.length);
          this.add(source[at] as string, at++, false);
        } else if (code === 41 || code === 93 || code === 125) {
          this.close(open, source[at] as string, at++);
        } else if (code === 44 || code === 59) {
          this.add(source[at] as string, at++, false);
        } else {
          identifier.lastIndex = punctuation.lastIndex = at;
          const named = identifier.test(source);
          if (!named) punctuation.test(source);
          const end = Math.min((named ? identifier : punctuation).lastIndex, stop);
          // A short name that touches a quote is a string's prefix, or a Rust lifetime.
          const quoted =
            (end - at <= 2 && isQuote(source.charCodeAt(end))) || source.charCodeAt(at - 1) === 39;
          this.add(source.slice(at, end), at, named && !quoted);
          at = end;
        }
      }
      if (!span || span.end <= at) continue;
      if (!span.comment) this.add(LITERAL, span.start, false);
      at = span.end;
    }
  }

  text(index: number): string {
    return this.texts[index] ?? "";
  }

  start(index: number): number {
    return this.starts[index] ?? 0;
  }

  startsLine(index: number): boolean {
    let at = this.start(index) - 1;
    while (this.source[at] === " " || this.source[at] === "\t") at--;
    return this.source[at] === "\n";
  }

  /** Whether the next token follows with no space between. */
  touchesNext(index: number): boolean {
    return this.starts[index + 1] === this.start(index) + this.text(index).length;
  }

  /** The next token, past any brackets that open here. */
  after(index: number): number {
    return Math.max(index, this.mate(index)) + 1;
  }

  mate(index: number): number {
    return this.mates[index] ?? -1;
  }

  /** The index of the first token that starts at or after `offset`. */
  from(offset: number): number {
    return countUpTo(this.starts, offset - 1);
  }

  /** The indexes of the first and last tokens in a span. */
  within({ start, end }: Span): [first: number, last: number] {
    return [this.from(start), this.from(end) - 1];
  }

  /** The partner of the `<` or `>` at `index`, if what lies between could be type arguments; otherwise -1. */
  angleMate(index: number): number {
    const own = this.text(index);
    const step = own === "<" ? 1 : -1;
    let depth = 0;
    for (let at = index, seen = 0; seen < MAX_TYPE_ARGUMENT_TOKENS; at += step, seen++) {
      const text = this.text(at);
      if (text === "" || NEVER_IN_TYPE_ARGUMENTS.has(text)) break;
      if (text === own) depth++;
      else if ((text === "<" || text === ">") && --depth === 0) return at;
      const mate = this.mate(at);
      if (mate < 0) continue;
      if ((mate - at) * step < 0) break;
      at = mate;
    }
    return -1;
  }

  /** The bracket that encloses `index`, and how many commas lie between. The search goes no further back than `limit`. */
  placeInList(index: number, limit = index - MAX_LIST_TOKENS): [opener: number, commas: number] {
    let commas = 0;
    for (let at = index - 1; at >= Math.max(0, limit); at--) {
      const mate = this.text(at) === ">" ? this.angleMate(at) : this.mate(at);
      if (mate > at) return [at, commas];
      if (mate >= 0) at = mate;
      else if (this.text(at) === ",") commas++;
    }
    return [-1, commas];
  }

  /** Whether one of `sought` stands directly inside the brackets at `opener`. */
  holdsAny(opener: number, sought: ReadonlySet<string>): boolean {
    const closer = sought.size > 0 ? this.mate(opener) : -1;
    for (let at = opener + 1; at < closer; at = this.after(at)) if (sought.has(this.text(at))) return true;
    return false;
  }

  /** The last token of the item that starts at `first`, in a list that ends before `end`. */
  endOfItem(first: number, end: number): number {
    let at = first;
    while (at < end && this.text(at) !== ",") at = this.after(at);
    return at - 1;
  }

  /** The first and last token of each item from `first` on, in a list that ends before `end`. */
  *items(first: number, end: number): Generator<[first: number, last: number]> {
    for (let at = first; at < end; ) {
      const last = this.endOfItem(at, end);
      yield [at, last];
      at = last + 2;
    }
  }

  /** Whether the name at `at` is taken from what precedes it. C++'s `::name` is not: it is global. */
  isMember(at: number): boolean {
    const operator = this.text(at - 1);
    return this.words.members.has(operator) && (!this.isQualified(at) || this.endsCallee(at - 2));
  }

  isQualified(at: number): boolean {
    return this.text(at - 1) === this.words.syntax.moduleSeparator;
  }

  /** Whether a path goes on from the name at `at`, which is then a module or a type. */
  isQualifier(at: number): boolean {
    return this.touchesNext(at) && this.isQualified(at + 2) && this.text(at + 2) !== "<";
  }

  /** The string that is the only argument in the brackets at `opener`. */
  moduleArgument(opener: number): string | undefined {
    const inside = this.source.slice(this.start(opener) + 1, this.starts[this.mate(opener)] ?? 0);
    return /^\s*(["'`])([^"'`$\n]+)\1\s*$/.exec(inside)?.[2];
  }

  /** Whether the bracket at `opener` is cut off from what precedes it by a line end. */
  standsApart(opener: number): boolean {
    return this.words.syntax.newlineEndsCall === true && this.startsLine(opener);
  }

  /** The last token of what the brackets at `opener` are applied to, as in `a[0]`, `a?.[0]` or `a![0]`. Otherwise -1. */
  operandBefore(opener: number): number {
    const at = opener - 1;
    const token = this.text(at);
    if (this.endsOperand(at) || (token === "}" && this.touchesNext(at))) return at;
    if (this.words.members.has(token)) return at - 1;
    const isPostfix = token === "?" || (token === "!" && !this.words.syntax.macroCalls);
    return isPostfix && this.touchesNext(at - 1) && this.touchesNext(at) && this.endsOperand(at - 1)
      ? at
      : -1;
  }

  endsCallee(at: number): boolean {
    return this.text(at) === ">" ? this.angleMate(at) > 0 : this.endsOperand(at);
  }

  endsOperand(at: number): boolean {
    const { words } = this;
    const token = this.text(at);
    if (!this.isName[at]) return token === ")" || token === "]";
    if (words.members.has(this.text(at - 1))) return true;
    // After a name, `of` is a keyword.
    const isSoft =
      words.softKeywords.has(token) && this.isName[at - 1] && !words.keywords.has(this.text(at - 1));
    return !words.keywords.has(token) && !isSoft;
  }

  private add(text: string, start: number, isName: boolean): void {
    this.texts.push(text);
    this.starts.push(start);
    this.isName.push(isName);
    this.mates.push(-1);
  }

  private close(open: number[], text: string, start: number): void {
    const index = this.texts.length;
    this.add(text, start, false);
    if (this.text(open.at(-1) ?? -1) !== OPENER_OF[text]) return;
    const opener = open.pop() as number;
    this.mates[opener] = index;
    this.mates[index] = opener;
  }
}

function isQuote(code: number): boolean {
  return code === 34 || code === 39;
}
