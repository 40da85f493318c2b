/** git can be asked again, so these pages need no stored snapshot: the same call with `offset` continues. */
export interface Position {
  total: number;
  totalExact: boolean;
  offset: number;
  nextOffset?: number;
}

/** The items from `offset` on that fit `room` characters, and always at least one. */
export function pageOf<Item>(
  all: readonly Item[],
  offset: number = 1,
  room: number,
  sizeOf: (item: Item) => number,
): { items: Item[]; position: Position } {
  let end = offset - 1;
  for (let left = room; end < all.length; end++) {
    left -= sizeOf(all[end] as Item);
    if (left < 0 && end >= offset) break;
  }
  return { items: all.slice(offset - 1, end), position: positionOf(all.length, offset, end) };
}

/** `end` is the number of the page's last item. */
export function positionOf(total: number, offset: number, end: number): Position {
  return { total, totalExact: true, offset, ...(end < total ? { nextOffset: end + 1 } : {}) };
}

export function clip(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${text.slice(0, characters).toWellFormed()}… [${text.length - characters} more characters]`;
}
