import { getOrInsert, type Span, sumBy } from "@dowse/base";
import type { TextMatch } from "@dowse/engine";
import { hasIdleLoop, waysToMatch } from "./analysis.ts";
import { LinearPattern } from "./linear.ts";
import { LITERAL_WEIGHT, prefilterOf, weightOf } from "./prefilter.ts";
import type { Regex } from "./regex.ts";
import type { RegexNode } from "./syntax.ts";
import { type Flavor, JAVASCRIPT, JAVASCRIPT_FOR_ASCII, translate } from "./translate.ts";
import { RegexTooSlow, withWatchdog } from "./watchdog.ts";

/** A pattern with no more ways to match than this at one position cannot backtrack for long. */
const HARMLESS_WAYS = 64;
/** Nor can this many steps in all take more than a few milliseconds. */
const HARMLESS_STEPS = 20_000_000;
const FIRST_PATIENCE_MS = 250;
/** Once a pattern has run away, every file may make it do so. */
const LATER_PATIENCE_MS = 10;
/** The longest that either way of matching may hold the event loop for one text. */
const MAX_PATIENCE_MS = 4_000;
/** The linear machine gets through this many characters sooner than the watchdog would fire. */
const SHORT_TEXT = 8_192;

type Pattern = Pick<RegExp, "exec" | "lastIndex">;
/** Calls back with each occurrence until told to stop. */
type MatchVisitor = (onMatch: (match: RegExpExecArray) => boolean) => void;

export interface MatchOptions {
  max?: number | undefined;
  /** A promise that the text is ASCII, which is faster. */
  ascii?: boolean | undefined;
  /** Look only at the lines with these numbers, which must rise. */
  among?: readonly number[] | undefined;
  /** Take only the matches that start in it. Afterwards, `from` is where the last of them ended. */
  range?: { from: number; before: number } | undefined;
}

/**
 * Runs a regex in this process, with ripgrep's meaning. JavaScript backtracks, so work that could take long runs
 * under a watchdog, and is done again in linear time if that fires. Only if that too is slow, or the pattern has
 * look-around or a back-reference, does a method throw `RegexTooSlow`.
 */
export class Matcher {
  private readonly compiled = new Map<Flavor, RegExp>();
  private readonly harmless: boolean;
  /** Matches on every line that the regex does, and is much faster. */
  private readonly hint: RegExp | undefined;
  private linear: LinearPattern | undefined;
  private onlyLinear: boolean;
  private ranAway = false;

  constructor(
    private readonly regex: Regex,
    private readonly patienceMs: number = FIRST_PATIENCE_MS,
  ) {
    this.harmless = waysToMatch(regex.root) <= HARMLESS_WAYS;
    this.onlyLinear = !regex.needsBacktracking && hasIdleLoop(regex.root);
    this.hint = this.harmless || regex.query.multiline ? undefined : hintOf(regex);
  }

  lines(text: string, options: MatchOptions = {}): TextMatch[] {
    const { max = Number.POSITIVE_INFINITY } = options;
    return this.attempt(text, options, (visit) => {
      const matches: TextMatch[] = [];
      let [line, lineStart, lineEnd] = [1, 0, endOfLine(text, 0)];
      visit((match) => {
        while (lineEnd < match.index) {
          line++;
          lineStart = lineEnd + 1;
          lineEnd = endOfLine(text, lineStart);
        }
        const last = matches.at(-1);
        if (last?.line === line) return ++last.occurrences > 0;
        if (matches.length >= max) return false;
        const end = match.index + match[0].length;
        const lastLineEnd = end <= lineEnd + 1 ? lineEnd : endOfLine(text, end - 1);
        matches.push({
          line,
          text: detached(text.slice(lineStart, lastLineEnd)),
          start: match.index - lineStart,
          end: Math.min(end, lastLineEnd) - lineStart,
          occurrences: 1,
        });
        return true;
      });
      return matches;
    });
  }

  count(text: string, unit: "lines" | "occurrences", options: MatchOptions = {}): number {
    return this.attempt(text, options, (visit) => {
      let count = 0;
      let lineEnd = -1;
      visit(({ index }) => {
        if (index > lineEnd) count++;
        if (index > lineEnd && unit === "lines") lineEnd = endOfLine(text, index);
        return true;
      });
      return count;
    });
  }

  /** Every occurrence with its capture groups, numbered as in `Regex.groupNames`. */
  occurrences(text: string): RegExpExecArray[] {
    return this.attempt(text, {}, (visit) => {
      const found: RegExpExecArray[] = [];
      visit((match) => found.push(match) > 0);
      return found;
    });
  }

  /** `gather` may be interrupted and run afresh. */
  private attempt<Result>(
    text: string,
    { ascii, among, range }: MatchOptions,
    gather: (visit: MatchVisitor) => Result,
  ): Result {
    const { root, query, needsBacktracking } = this.regex;
    const whole: Span[] = [{ start: 0, end: text.length }];
    const spans = among ? numberedLines(text, among) : this.hint ? linesHolding(text, this.hint) : whole;
    const from = range?.from ?? 0;
    const using = (pattern: Pattern): Result =>
      gather((onMatch) =>
        visitSpans(pattern, text, spans, from, (match) => {
          if (!range) return onMatch(match);
          if (match.index >= range.before) return false;
          range.from = match.index + match[0].length;
          return onMatch(match);
        }),
      );
    const size = sumBy(spans, ({ start, end }) => end - start);
    const longest = spans.reduce((most, { start, end }) => Math.max(most, end - start), 0);

    if (!this.onlyLinear && !(this.ranAway && size < SHORT_TEXT)) {
      try {
        const flavor = ascii ? JAVASCRIPT_FOR_ASCII : JAVASCRIPT;
        const pattern = getOrInsert(this.compiled, flavor, () => regExpOf(root, flavor, query.multiline));
        if (this.harmless || size * waysToMatch(root, longest) <= HARMLESS_STEPS) return using(pattern);
        const patienceMs = this.ranAway ? LATER_PATIENCE_MS : this.patienceMs;
        return withWatchdog(() => using(pattern), Math.min(patienceMs + size / 10_000, MAX_PATIENCE_MS));
      } catch (error) {
        // V8 runs out of stack with a RangeError, and refuses a very large pattern with a SyntaxError.
        if (![RegexTooSlow, RangeError, SyntaxError].some((kind) => error instanceof kind)) throw error;
        if (needsBacktracking) throw new RegexTooSlow();
        this.onlyLinear = error instanceof SyntaxError;
        this.ranAway = true;
      }
    }
    this.linear ??= new LinearPattern(this.regex);
    const { linear } = this;
    return withWatchdog(() => using(linear), MAX_PATIENCE_MS);
  }
}

function visitSpans(
  pattern: Pattern,
  text: string,
  spans: Span[],
  from: number,
  onMatch: Parameters<MatchVisitor>[0],
): void {
  for (const { start: offset, end: stop } of spans) {
    if (from > 0 && stop <= from) continue;
    const part = text.slice(offset, stop);
    // No line starts after the final line end.
    const lastStart = part === "" || part.endsWith("\n") ? part.length - 1 : part.length;
    let previousEnd = -1;
    pattern.lastIndex = Math.max(0, from - offset);
    for (let match = pattern.exec(part); match && match.index <= lastStart; match = pattern.exec(part)) {
      const end = pattern.lastIndex;
      const empty = end === match.index;
      if (empty) pattern.lastIndex += (part.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
      // V8 can try an assertion in the middle of a surrogate pair.
      if (empty && (end === previousEnd || (part.codePointAt(end - 1) ?? 0) > 0xffff)) continue;
      match.index += offset;
      if (!onMatch(match)) return;
      previousEnd = end;
    }
  }
}

/** A slice keeps the whole file's text alive, and results outlive the call. Joining makes V8 copy it. */
function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

function hintOf({ root }: Regex): RegExp | undefined {
  const part = prefilterOf(root);
  if (!part || weightOf(part) < LITERAL_WEIGHT || waysToMatch(part) > HARMLESS_WAYS) return undefined;
  return regExpOf(part, JAVASCRIPT, false);
}

function regExpOf(node: RegexNode, flavor: Flavor, multiline: boolean): RegExp {
  const { source, ignoreCase } = translate(node, flavor, multiline);
  return new RegExp(source, ignoreCase ? "giu" : "gu");
}

function linesHolding(text: string, hint: RegExp): Span[] {
  const spans: Span[] = [];
  hint.lastIndex = 0;
  for (let found = hint.exec(text); found; found = hint.exec(text)) {
    hint.lastIndex = Math.min(endOfLine(text, found.index) + 1, text.length);
    spans.push({ start: text.lastIndexOf("\n", found.index) + 1, end: hint.lastIndex });
  }
  return spans;
}

function numberedLines(text: string, numbers: readonly number[]): Span[] {
  let [line, start] = [1, 0];
  return numbers.map((wanted) => {
    for (; line < wanted && start < text.length; line++) start = endOfLine(text, start) + 1;
    return { start, end: endOfLine(text, start) + 1 };
  });
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}
