// How large a reply may be, and the one way to fit results to that. An operation says what each result looks like as
// text, and which detail it would give up first. The budget measures it, in whichever format the caller asked for.

import { sumBy } from "@dowse/base";

/** Clients cut a longer reply, or move it to a file. */
export const MAX_REPLY_CHARACTERS = 36_000;
/** The most that results may take. The rest is for warnings and the paging line. */
const MAX_RESULT_CHARACTERS = 31_000;
/** For text, unless the caller asks for more. */
const DEFAULT_RESULT_CHARACTERS = 28_000;

/** The pieces that a tokenizer seldom joins: part of a word with the mark before it, digits, marks, blanks. */
const PIECE = /[ _.]?(?:[A-Z]?[a-z]{1,7}|[A-Z]{1,3})|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}| {1,16}|\t{1,4}|[\s\S]/g;
const CHARACTERS_PER_TOKEN = 3.6;

/** An estimate that errs on the high side, for any common tokenizer and for readers who count characters. */
export function tokensOf(text: string): number {
  const pieces = text.match(PIECE)?.length ?? 0;
  // Outside ASCII, a character often takes more than one token.
  const wide = (Buffer.byteLength(text) - text.length) / 3;
  return Math.ceil(Math.max(pieces + wide, text.length / CHARACTERS_PER_TOKEN));
}

/** An item as the text format shows it or, where that is not at hand, about how many characters it takes there. */
export type AsText<Item> = (item: Item) => string | number;

/** Gives up one kind of detail. */
export type TruncationStep<Item> = (item: Item) => Item;

/** Where a page lies in a list that can be made again, so the same call with `offset` continues it. */
export interface PagePosition {
  total: number;
  totalExact: boolean;
  offset: number;
  nextOffset?: number;
}

/** An amount of room in a reply. It never changes: what is left after spending some is another budget. */
export class Budget {
  static readonly UNLIMITED = new Budget(Number.POSITIVE_INFINITY, "characters", false);

  private constructor(
    readonly limit: number,
    private readonly unit: "characters" | "tokens",
    readonly isJson: boolean,
  ) {}

  /** That of a whole reply. `tokens` is the caller's own limit, and only a reply to a model has one without it. */
  static of(reply: { forModel: boolean; json: boolean; tokens?: number | undefined }): Budget {
    const { forModel, json, tokens } = reply;
    const most = json || tokens ? MAX_RESULT_CHARACTERS : DEFAULT_RESULT_CHARACTERS;
    const budget = new Budget(forModel ? most : Number.POSITIVE_INFINITY, "characters", json);
    return tokens ? budget.atMost(tokens, "tokens") : budget;
  }

  atMost(amount: number, unit: "characters" | "tokens"): Budget {
    const limit = unit === "tokens" ? this.inTokens : this.inCharacters;
    return new Budget(Math.min(amount, limit), unit, this.isJson);
  }

  get inTokens(): number {
    return this.unit === "tokens" ? this.limit : Math.floor(this.limit / CHARACTERS_PER_TOKEN);
  }

  get inCharacters(): number {
    return this.unit === "tokens" ? this.limit * CHARACTERS_PER_TOKEN : this.limit;
  }

  share(fraction: number): Budget {
    return new Budget(this.limit * fraction, this.unit, this.isJson);
  }

  less(characters: number): Budget {
    return new Budget(this.limit - this.costOfLength(characters), this.unit, this.isJson);
  }

  /** What is left once these are in the reply. */
  after<Item>(items: readonly Item[], asText: AsText<Item> = String): Budget {
    const spent = sumBy(items, (item) => this.costOf(item, asText));
    return new Budget(this.limit - spent, this.unit, this.isJson);
  }

  holds<Item>(items: readonly Item[], asText: AsText<Item> = String): boolean {
    return this.fit(items, asText).length === items.length;
  }

  /** The leading items that fit, and `atLeast` so many even if they do not. */
  fit<Item>(items: readonly Item[], asText: AsText<Item> = String, atLeast: number = 0): Item[] {
    let left = this.limit;
    const firstOver = items.findIndex((item) => {
      left -= this.costOf(item, asText);
      return left < 0;
    });
    return items.slice(0, firstOver === -1 ? undefined : Math.max(atLeast, firstOver));
  }

  /** The items from `offset` on that fit, and always at least one. */
  page<Item>(
    all: readonly Item[],
    offset: number = 1,
    asText: AsText<Item> = String,
  ): { items: Item[]; position: PagePosition } {
    const items = this.fit(all.slice(offset - 1), asText, 1);
    return { items, position: positionOf(all.length, offset, offset - 1 + items.length) };
  }

  /**
   * Takes one step after another until the items fit or no step is left, and says which steps saved anything.
   * A step is taken for `"all"` the items, or for as `"few"` as will do, counting from the last.
   */
  truncate<Item>(
    whole: readonly Item[],
    asText: AsText<Item>,
    steps: readonly TruncationStep<Item>[],
    reach: "all" | "few",
  ): { items: Item[]; taken: Set<TruncationStep<Item>> } {
    const items = [...whole];
    const costs = items.map((item) => this.costOf(item, asText));
    let total = sumBy(costs, (cost) => cost);
    const taken = new Set<TruncationStep<Item>>();
    for (const step of steps) {
      if (total <= this.limit) break;
      for (let index = items.length - 1; index >= 0 && (reach === "all" || total > this.limit); index--) {
        const shorter = step(items[index] as Item);
        const saved = (costs[index] as number) - this.costOf(shorter, asText);
        if (saved > 0) taken.add(step);
        items[index] = shorter;
        costs[index] = (costs[index] as number) - saved;
        total -= saved;
      }
    }
    return { items, taken };
  }

  /** With the comma or line end that follows it. */
  private costOf<Item>(item: Item, asText: AsText<Item>): number {
    if (this.limit === Number.POSITIVE_INFINITY) return 0;
    const shown = this.isJson ? JSON.stringify(item) : asText(item);
    if (typeof shown === "number") return this.costOfLength(shown);
    return (this.unit === "tokens" ? tokensOf(shown) : shown.length) + 1;
  }

  private costOfLength(characters: number): number {
    return this.unit === "tokens" ? characters / CHARACTERS_PER_TOKEN : characters;
  }
}

/** `end` is the number of the page's last item. */
export function positionOf(total: number, offset: number, end: number): PagePosition {
  return { total, totalExact: true, offset, ...(end < total ? { nextOffset: end + 1 } : {}) };
}

export function clip(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const kept = text.slice(0, characters);
  return `${kept.toWellFormed()}… [${text.length - kept.length} more characters]`;
}

const CUT = "…";

/** At most `max` characters of a line, around the place where the match starts. */
export function excerpt(line: string, max: number, matchStart: number = 0): string {
  if (line.length <= max) return line;
  const start = Math.max(0, Math.min(matchStart - Math.floor(max / 4), line.length - max));
  const end = start + max;
  const middle = line.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/gu, CUT);
  // A slice would keep the whole line alive.
  return Buffer.from(`${start > 0 ? CUT : ""}${middle}${end < line.length ? CUT : ""}`).toString();
}
