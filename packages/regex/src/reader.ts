import { DowseError } from "@dowse/base";

const MAX_DEPTH = 200;
const LITERAL_HINT =
  'To find it as written, use type "text" (-F), or put a backslash before each of ( ) [ ] { } * + ? . | \\.';

export interface Flags {
  i: boolean;
  m: boolean;
  s: boolean;
  u: boolean;
  U: boolean;
  R: boolean;
  x: boolean;
}

/** A place in a pattern, and the state that holds there. */
export class PatternReader {
  position = 0;
  written = "";
  private depth = 0;

  constructor(
    private readonly source: string,
    public flags: Flags,
  ) {}

  get done(): boolean {
    return this.position >= this.source.length;
  }

  sees(text: string): boolean {
    return this.source.startsWith(text, this.position);
  }

  take(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.position += text.length;
    return seen;
  }

  /** `pattern` must be sticky. */
  takeMatch(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source);
    if (match) this.position = pattern.lastIndex;
    return match;
  }

  next(): string {
    const character = String.fromCodePoint(
      this.source.codePointAt(this.position) ?? this.fail("it ends too soon"),
    );
    this.position += character.length;
    return character;
  }

  skipSpace(): void {
    if (this.flags.x) this.takeMatch(/(?:\s|#[^\n]*)*/y);
  }

  deepen(): void {
    if (++this.depth > MAX_DEPTH) this.fail(`it nests more than ${MAX_DEPTH} deep`);
  }

  nested<Result>(parse: () => Result): Result {
    const outer = this.depth;
    this.deepen();
    const result = parse();
    this.depth = outer;
    return result;
  }

  fail(problem: string, at: number = this.position): never {
    const excerpt = this.source.slice(Math.max(0, at - 30), at + 30);
    throw new DowseError(
      "bad_pattern",
      `Invalid regex: ${problem}, at character ${at + 1} of ${excerpt}`,
      LITERAL_HINT,
    );
  }
}
