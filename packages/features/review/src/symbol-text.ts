import { groupBy, sumBy } from "@dowse/base";
import { CALLABLE_KINDS, NAMESPACE_KINDS, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import { bracketed } from "@dowse/symbols";
import { structuredPatch } from "diff";

const CONTEXT_LINES = 3;

const MINIFIED_CHARACTERS = 2 ** 20;
const COMMENT_LINE = /^\s*(\/\/|\/\*|#(?![[!\w])|--\s|;;)/;

/** One version of a file, cut up by its symbols. */
export class Version {
  readonly lines: readonly string[];
  /** Without the variables inside functions, which are just lines of those functions. */
  readonly symbols: readonly SymbolFact[];
  private readonly members: Map<SymbolFact | undefined, SymbolFact[]>;
  /** Absent where the language has no exact rule for them. */
  private readonly comments: RegExp | undefined;

  constructor(path: string, text: string, all: readonly SymbolFact[]) {
    const comment = factRules[languageOfPath(path, text)?.id ?? ""]?.layout?.comment;
    this.comments = comment && new RegExp(comment.source, `${comment.flags.replace("y", "")}g`);
    this.lines = text.split("\n");
    this.symbols = all.filter(
      ({ local, kind }) => !local || CALLABLE_KINDS.has(kind) || TYPE_KINDS.has(kind),
    );
    this.members = groupBy(this.symbols, ({ parent }) => all[parent ?? -1]);
  }

  /** Symbols are compared by their lines, which says nothing, and takes quadratic time, if thousands share one. */
  get isMinified(): boolean {
    const firstLines = sumBy(this.symbols, ({ line }) => this.lines[line - 1]?.length ?? 0);
    return firstLines > MINIFIED_CHARACTERS + 4 * sumBy(this.lines, (line) => line.length);
  }

  /** All of its lines. A comma after it comes and goes with its neighbours. */
  textOf({ line, endLine }: SymbolFact): string {
    return this.lines
      .slice(line - 1, endLine)
      .join("\n")
      .replace(/,\s*$/, "");
  }

  /** A class is not changed by a change to one of its methods, but a function is by all that it holds. */
  ownTextOf(symbol: SymbolFact): string {
    const isWhole = CALLABLE_KINDS.has(symbol.kind) || !this.members.has(symbol);
    return isWhole ? this.textOf(symbol) : this.around(symbol, symbol.line, symbol.endLine);
  }

  /** Imports and statements: what lies outside every symbol. */
  topLevelText(): string {
    return this.around(undefined, 1, this.lines.length);
  }

  /** The lines of a range that are neither blank, nor a member's, nor the comment above a member. */
  private around(owner: SymbolFact | undefined, first: number, last: number): string {
    const lines = this.lines.slice(first - 1, last);
    for (const member of this.members.get(owner) ?? []) {
      const top = this.commentAbove(member.line, first);
      lines.fill("", Math.max(0, top - first), Math.max(0, member.endLine - first + 1));
    }
    return lines.filter((line) => line.trim() !== "").join("\n");
  }

  /** The first line of the comments just above `line`, or else that line. It is not before `first`. */
  private commentAbove(line: number, first: number): number {
    let top = line;
    for (let above = line - 1, isInBlock = false; above >= first; above--) {
      const text = this.lines[above - 1] ?? "";
      // The lines inside a block comment need no mark, so they count only once its start is found.
      isInBlock = !text.includes("/*") && (isInBlock || text.trimEnd().endsWith("*/"));
      if (isInBlock) continue;
      const stretch = this.lines.slice(above - 1, top - 1).join("\n");
      if (!COMMENT_LINE.test(text) || (this.comments && stretch.replace(this.comments, "").trim() !== ""))
        break;
      top = above;
    }
    return top;
  }
}

/** What a user of the symbol depends on: never a variable's value, and never cut short. */
export function declarationOf(symbol: SymbolFact, file: { lines: readonly string[] }): string {
  const { kind, name, signature, nameLine, nameColumn } = symbol;
  if (TYPE_KINDS.has(kind) || NAMESPACE_KINDS.has(kind)) return signature;
  if (!CALLABLE_KINDS.has(kind) && !signature.includes(`${name}(`)) {
    const afterName = signature.indexOf(name) + name.length;
    return signature.slice(0, afterName) + signature.slice(afterName).replace(/\s*:?=(?!>).*$/, "");
  }
  if (!signature.endsWith("…")) return signature;
  const head = bracketed(file.lines, nameLine, nameColumn)
    .join("\n")
    .replace(/\/\*[\s\S]*?\*\/|(?<=\s)(?:\/\/|# ).*/g, "");
  return head
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/(?: ?(?:=>|[{:;]))* ?$/, "")
    .trim();
}

interface Hunk {
  /** The `@@` line. */
  header: string;
  /** Each starts with a space, `-` or `+`. */
  lines: string[];
}

/** For part of a file, which git cannot compare on its own. */
export function hunksBetween(before: string, after: string): Hunk[] {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: CONTEXT_LINES });
  return hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
    header: `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    lines,
  }));
}
