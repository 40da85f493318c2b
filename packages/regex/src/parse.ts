// Parses ripgrep's regex syntax, plus look-around and back-references. JavaScript's regex parsers cannot stand
// in: they read `[[:alpha:]]`, `[a-z&&[^x]]`, `\<`, `\A` and `(?i)` as something else, or not at all.
import { parseBracket, parseCharacter } from "./parse-class.ts";
import { type Flags, PatternReader } from "./reader.ts";
import {
  ANY_CHARACTER,
  type AnchorKind,
  NEWLINE,
  type ParsedRegex,
  type RegexNode,
  single,
} from "./syntax.ts";

const MAX_REPEAT = 65_535;
const WORD_ANCHORS: Record<string, string> = { b: "boundary", B: "notBoundary", "<": "start", ">": "end" };

export function parseRegex(source: string, ignoreCase: boolean): ParsedRegex {
  const reader = new PatternReader(source, {
    i: ignoreCase,
    m: true,
    s: false,
    u: true,
    U: false,
    R: false,
    x: false,
  });
  const parser = new RegexParser(reader);
  const root = parser.choice();
  if (!reader.done) reader.fail(") closes nothing");
  return { root, groupNames: parser.groupNames, written: reader.written };
}

class RegexParser {
  readonly groupNames: (string | undefined)[] = [];

  constructor(private readonly reader: PatternReader) {}

  choice(): RegexNode {
    const items = [this.sequence()];
    while (this.reader.take("|")) items.push(this.sequence());
    return items.length === 1 ? (items[0] as RegexNode) : { type: "choice", items };
  }

  private sequence(): RegexNode {
    const { reader } = this;
    const items: RegexNode[] = [];
    for (reader.skipSpace(); !reader.done && !reader.sees("|") && !reader.sees(")"); reader.skipSpace()) {
      const flags = reader.takeMatch(/\(\?([a-zA-Z-]+)\)/y);
      if (flags) this.setFlags(flags[1] as string);
      else items.push(reader.nested(() => this.repeated(this.atom())));
    }
    return items.length === 1 ? (items[0] as RegexNode) : { type: "sequence", items };
  }

  private repeated(body: RegexNode): RegexNode {
    const { reader } = this;
    reader.skipSpace();
    const start = reader.position;
    const match = reader.takeMatch(/(?:([*+?])|\{\s*(\d+)\s*(?:(,)\s*(\d*)\s*)?\})(\??)/y);
    if (!match) return reader.sees("{") ? reader.fail("{ does not start a count such as {2,3}") : body;
    const [, symbol, least, comma, most, lazy] = match;
    const min = symbol ? Number(symbol === "+") : Number(least);
    const unbounded = symbol ? symbol !== "?" : comma && !most;
    const limit = symbol ? 1 : Number(most || least);
    if (limit < min || limit > MAX_REPEAT)
      reader.fail(`the count must rise, and stay under ${MAX_REPEAT + 1}`, start);
    reader.deepen();
    const max = unbounded ? Number.POSITIVE_INFINITY : limit;
    return this.repeated({ type: "repeat", min, max, lazy: (lazy === "?") !== reader.flags.U, body });
  }

  private atom(): RegexNode {
    const { reader } = this;
    const { i: fold, m: byLine, s: dotAll } = reader.flags;
    const operator = reader.takeMatch(/[*+?{]/y);
    if (operator) reader.fail(`${operator[0]} has nothing before it to repeat`, operator.index);
    if (reader.take("[")) return { type: "class", set: parseBracket(reader), fold };
    if (reader.take("."))
      return { type: "class", set: dotAll ? ANY_CHARACTER : { type: "not", set: single(NEWLINE) }, fold };
    if (reader.take("^")) return { type: "anchor", kind: byLine ? "lineStart" : "textStart" };
    if (reader.take("$")) return { type: "anchor", kind: byLine ? "lineEnd" : "textEnd" };
    if (reader.take("\\A")) return { type: "anchor", kind: "textStart" };
    if (reader.take("\\z")) return { type: "anchor", kind: "textEnd" };

    const word = reader.takeMatch(/\\b\{((?:start|end)(?:-half)?)\}|\\([bB<>])/y);
    if (word) {
      const kind = `${reader.flags.u ? "" : "ascii:"}${word[1] ?? WORD_ANCHORS[word[2] as string]}`;
      return { type: "anchor", kind: kind as AnchorKind };
    }
    const reference = reader.takeMatch(/\\([1-9]\d?)|\\k<(\w+)>|\(\?P=(\w+)\)/y);
    if (reference) {
      const index = Number(reference[1] ?? this.groupNames.indexOf(reference[2] ?? reference[3]) + 1);
      if (index < 1 || index > this.groupNames.length)
        reader.fail(`${reference[0]} names no earlier group`, reference.index);
      return { type: "backreference", index, fold };
    }
    if (reader.take("(")) return this.group();
    const value = parseCharacter(reader);
    return typeof value === "number"
      ? { type: "literal", codePoint: value, fold }
      : { type: "class", set: value, fold };
  }

  private group(): RegexNode {
    const { reader } = this;
    const opening = reader.position - 1;
    const outerFlags = reader.flags;
    const [, behind, look, name, flags] =
      reader.takeMatch(/\?(?:(<?)([=!])|P?<([\p{L}_][\p{L}\p{N}_.[\]]*)>|([a-zA-Z-]*):)/uy) ?? [];
    if (reader.position === opening + 1 && reader.sees("?"))
      reader.fail("(? starts no known kind of group", opening);
    if (name !== undefined && this.groupNames.includes(name))
      reader.fail(`two groups are named ${name}`, opening);
    const captures = look === undefined && flags === undefined;
    if (captures) this.groupNames.push(name);
    if (flags) this.setFlags(flags);

    const body = this.choice();
    if (!reader.take(")")) reader.fail("( is never closed", opening);
    reader.flags = outerFlags;
    if (look) return { type: "look", behind: behind === "<", negated: look === "!", body };
    return captures ? { type: "capture", body } : body;
  }

  private setFlags(letters: string): void {
    const flags = { ...this.reader.flags };
    if (!/^[imsuURx]*(-[imsuURx]+)?$/.test(letters)) this.reader.fail(`(?${letters}) holds an unknown flag`);
    const [on = "", off = ""] = letters.split("-");
    for (const letter of on) flags[letter as keyof Flags] = true;
    for (const letter of off) flags[letter as keyof Flags] = false;
    this.reader.flags = flags;
  }
}
