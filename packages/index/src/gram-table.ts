import { allOf, mapNeedles, type Needles } from "@dowse/engine";
import { type Grams, hashesOf } from "./grams.ts";

/** Where one file's grams lie: `length` words, `2 ** shift` apart. */
export interface Placed {
  words: Int32Array;
  start: number;
  length: number;
  shift: number;
}

const GROWTH = 1.5;
/** Longer sets are few, and a shelf of them would stand mostly empty. */
const MAX_SHELVED_WORDS = 4096;
const NARROW_SHIFT = 4;
const WIDE_SHIFT = 8;
/** Shelves are wide once this many sets have one length, so that the last of them leaves little room unused. */
const FILES_BEFORE_WIDE = 4 * 2 ** WIDE_SHIFT;

export function unplaced(grams: Grams): Placed {
  return { words: grams, start: 0, length: grams.length, shift: 0 };
}

/**
 * Every file's grams in one array, found through columns of numbers, so that a query touches one word a file and no
 * object. Sets of one length share shelves, interleaved word by word: a gram is then in one stretch of memory
 * for up to 256 files, where it would cost each of them a trip there.
 */
export class GramTable {
  /** Word 0 has every bit set, and stands for the grams of any file that has none. */
  private words: Int32Array = new Int32Array(1024).fill(-1, 0, 1);
  private used = 1;
  private starts: Int32Array = new Int32Array(1024);
  private masks: Int32Array = new Int32Array(1024);
  private shifts: Int32Array = new Int32Array(1024);
  private readonly freeSlots: number[] = [];
  private slotCount = 0;
  /** By length of set: the next free place, how many more its shelf has, and how many sets have been shelved. */
  private readonly shelves = new Map<number, { start: number; shift: number; room: number; files: number }>();

  /** Takes over an array whose first `used` words are in use, so that `set` need not copy grams that lie in it. */
  adopt(words: Int32Array, used: number): void {
    words[0] = -1;
    this.words = words;
    this.used = used;
    this.shelves.clear();
  }

  /** The words to store, which will not change again. Places taken before this call may be outside them. */
  seal(): Int32Array {
    if (this.used > this.liveWords() * 1.25) this.compact(0);
    this.shelves.clear();
    return this.words.subarray(0, this.used);
  }

  claim(): number {
    if (this.slotCount === this.starts.length)
      for (const column of ["starts", "masks", "shifts"] as const) this[column] = doubled(this[column]);
    return this.freeSlots.pop() ?? this.slotCount++;
  }

  release(slot: number): void {
    this.set(slot, undefined);
    this.freeSlots.push(slot);
  }

  /** The view stays valid, since words are never overwritten. */
  get(slot: number): Placed | undefined {
    const start = this.starts[slot] as number;
    const [length, shift] = [(this.masks[slot] as number) + 1, this.shifts[slot] as number];
    return start === 0 ? undefined : { words: this.words, start, length, shift };
  }

  set(slot: number, grams: Placed | undefined): void {
    const placed = !grams || grams.words === this.words ? grams : this.append(grams);
    this.starts[slot] = placed?.start ?? 0;
    this.shifts[slot] = placed?.shift ?? 0;
    this.masks[slot] = grams ? grams.length - 1 : 0;
  }

  /** The slots, in the same order, whose files may satisfy the needles. */
  keep(slots: Int32Array, needles: Needles): Int32Array {
    // Only ASCII case is folded, so other letters say nothing when case is ignored.
    const testable = mapNeedles(needles, (needle) =>
      needle.ignoreCase ? allOf(needle.text.split(/[^\t -~]+/).map((text) => ({ ...needle, text }))) : needle,
    );
    return this.narrow(slots, testable);
  }

  private narrow(slots: Int32Array, needles: Needles): Int32Array {
    if ("text" in needles)
      return hashesOf(needles).reduce<Int32Array>((kept, bit) => this.withBit(kept, bit), slots.slice());
    if ("all" in needles) return needles.all.reduce((kept, part) => this.narrow(kept, part), slots);
    const passed = new Uint8Array(this.slotCount);
    for (const part of needles.any) for (const slot of this.narrow(slots, part)) passed[slot] = 1;
    return slots.filter((slot) => passed[slot] === 1);
  }

  /** Overwrites `slots`. */
  private withBit(slots: Int32Array, bit: number): Int32Array {
    const { words, starts, masks, shifts } = this;
    let count = 0;
    // With no branch on the word, the processor fetches many words at once.
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as number;
      const offset = ((bit >>> 5) & (masks[slot] as number)) << (shifts[slot] as number);
      slots[count] = slot;
      count += ((words[(starts[slot] as number) + offset] as number) >>> bit) & 1;
    }
    return slots.subarray(0, count);
  }

  private append(grams: Placed): Placed {
    const { words: from, start: fromStart, shift: fromShift, length } = grams;
    const { start, shift } =
      length > MAX_SHELVED_WORDS ? { start: this.reserve(length), shift: 0 } : this.shelve(length);
    const { words } = this;
    for (let index = 0; index < length; index++)
      words[start + (index << shift)] = from[fromStart + (index << fromShift)] as number;
    return { words, start, length, shift };
  }

  private shelve(length: number): Pick<Placed, "start" | "shift"> {
    let shelf = this.shelves.get(length);
    if (!shelf?.room) {
      const files = shelf?.files ?? 0;
      const shift = files < FILES_BEFORE_WIDE ? NARROW_SHIFT : WIDE_SHIFT;
      shelf = { start: this.reserve(length << shift), shift, room: 2 ** shift, files };
      this.shelves.set(length, shelf);
    }
    shelf.room--;
    shelf.files++;
    return { start: shelf.start++, shift: shelf.shift };
  }

  private reserve(length: number): number {
    if (this.used + length > this.words.length) this.compact(length);
    this.used += length;
    return this.used - length;
  }

  /** What the sets in use take up once they are packed together, with a part-filled narrow shelf of every length. */
  private liveWords(): number {
    let words = 1 + 2 * MAX_SHELVED_WORDS * 2 ** NARROW_SHIFT;
    for (let slot = 0; slot < this.slotCount; slot++) words += (this.masks[slot] as number) + 1;
    return words;
  }

  /** Moves the grams still in use to a new array with room to spare. */
  private compact(extra: number): void {
    const live = Array.from({ length: this.slotCount }, (_, slot) => this.get(slot));
    this.adopt(new Int32Array(Math.ceil((this.liveWords() + extra) * GROWTH)), 1);
    for (const [slot, grams] of live.entries()) this.set(slot, grams);
  }
}

function doubled(column: Int32Array): Int32Array {
  const larger = new Int32Array(column.length * 2);
  larger.set(column);
  return larger;
}
