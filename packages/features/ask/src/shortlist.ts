// Chooses the files worth scanning, when there are too many to scan them all.
// Invariant: the choice depends on the files' names and content alone. What the index or an engine says a file may
// hold only bounds its priority from above, so that it need not be read; no figure is ever taken from it.

import { pacer, partitionPoint } from "@dowse/base";
import type { Request } from "@dowse/core";
import { anyOf, type Needles } from "@dowse/engine";
import type { SourceFile } from "@dowse/sources";
import type { FileSet } from "./file-set.ts";
import { pathMatch, priorOf } from "./rank/files.ts";
import { SURE, TermScanner } from "./words/scanner.ts";
import type { Term } from "./words/terms.ts";
import { isReport, mainNamesOf, mainTermsOf, type Wording } from "./words/wording.ts";

export interface Shortlist {
  files: SourceFile[];
  /** Whether files that may hold a term were left out. */
  isCut: boolean;
  /** By term, how rare it is in the whole set. Absent if the shortlist is the whole set, and for a very short term. */
  rarities: (number | undefined)[];
}

export interface Reach {
  /** How much text may be scanned, at least. */
  bytes?: number;
  /** Keep files that hold no term too. */
  everyFile?: boolean;
}

/** Text whose presence raises a file's priority: a term, or a name of several words. */
interface Clue {
  needles: Needles;
  pattern: RegExp;
  length: number;
  weight: number;
  term?: number;
}

/** How much text is scanned: this much, or more in a very large tree. */
const LEAST_BYTES = 2 * 2 ** 20;
const BYTES_A_FILE = 300;
/** The text filter knows nothing of shorter text. */
const FILTERABLE = 4;
/** A report has too many words to choose files by, so up to this much production source is all scanned. */
const WHOLE_SOURCE = { files: 5_000, bytes: 32 * 2 ** 20 };
const SAMPLED_HOLDERS = 12;
/** The most files that are read for a term too short to filter by, and scanned for one that may only be part of a word. */
const READ_UNFILTERED = 5_000;
const MOST_TRIES = 100;
/** A file this large holds most words by chance. */
const BULKY_BYTES = 2 ** 19;
/** So that a few large files cannot use up the room. */
const MOST_CHARGED = 2 ** 17;

export async function shortlist(
  request: Request,
  set: FileSet,
  wording: Wording,
  scanner: TermScanner,
  { bytes = LEAST_BYTES, everyFile = false }: Reach,
): Promise<Shortlist> {
  const { files } = set;
  if (set.isSmall) return { files: [...files], isCut: false, rarities: [] };
  const pause = pacer(request.signal);
  const source = isReport(wording) && !everyFile ? await wholeSource(set, wording, pause) : undefined;
  if (source) return { files: source, isCut: source.length < files.length, rarities: [] };
  const clues = cluesOf(wording);
  const possible = new Int32Array(files.length);
  for (const [bit, clue] of clues.entries()) {
    const flags = await set.mayHold(clue.needles);
    for (let index = 0; index < files.length; index++)
      (possible[index] as number) |= (flags[index] as number) << bit;
  }

  const held = new Int32Array(files.length);
  const sizes = new Int32Array(files.length).fill(-1);
  const inspect = (index: number): number => {
    if (sizes[index] !== -1) return held[index] as number;
    const text = set.read(files[index] as SourceFile) ?? "";
    sizes[index] = text.length;
    for (const [bit, { pattern }] of clues.entries())
      if (((possible[index] as number) >> bit) & 1 && pattern.test(text)) (held[index] as number) |= 1 << bit;
    return held[index] as number;
  };

  const rarities: Shortlist["rarities"] = [];
  const worths: number[] = [];
  for (const [bit, clue] of clues.entries()) {
    const holds = (index: number): boolean =>
      (((possible[index] as number) >> bit) & 1) === 1 && ((inspect(index) >> bit) & 1) === 1;
    const rarity = Math.log(1 + 1 / shareHolding(files.length, clue.length, holds));
    if (clue.term !== undefined) rarities[clue.term] = rarity;
    worths.push(rarity * clue.weight);
    await pause();
  }
  request.report.explain("estimated how rare each term is");

  const termWorths = wording.terms.map(({ weight }, term) => weight * (rarities[term] ?? 3));
  const named = new Float64Array(files.length);
  const priorityOf = (index: number, mask: number): number => {
    const file = files[index] as SourceFile;
    let sum = named[index] as number;
    for (let bit = 0; mask >> bit !== 0; bit++) if ((mask >> bit) & 1) sum += worths[bit] as number;
    // Among equals, code near the top of the tree is more often the heart of the matter.
    return sum * priorOf(file, wording) * (1 - Math.min(depthOf(file.path), 10) / 100) * (1 - index * 1e-12);
  };
  const bounds = new Float64Array(files.length);
  const order: number[] = [];
  for (const [index, file] of files.entries()) {
    const { name, folder } = pathMatch(file.path, scanner, termWorths);
    named[index] = name + folder / 2 + (everyFile ? 0.01 : 0);
    bounds[index] = priorityOf(index, possible[index] as number);
    if ((bounds[index] as number) > 0) order.push(index);
  }
  order.sort((a, b) => (bounds[b] as number) - (bounds[a] as number));

  const chosen: SourceFile[] = [];
  /** Read, but some unread file may still beat them. The best is last. */
  const waiting: { index: number; priority: number }[] = [];
  let room = Math.max(bytes, files.length * BYTES_A_FILE, (wording.length * WHOLE_SOURCE.bytes) / 4);
  for (let next = 0; next < order.length || waiting.length > 0; ) {
    const index = order[next];
    const best = waiting.at(-1);
    if (best && (index === undefined || best.priority >= (bounds[index] as number))) {
      if (room <= 0) return { files: chosen, isCut: true, rarities };
      waiting.pop();
      chosen.push(files[best.index] as SourceFile);
      room -= Math.min(sizes[best.index] as number, MOST_CHARGED);
    } else if (index !== undefined) {
      next++;
      const priority = priorityOf(index, inspect(index)) * ((sizes[index] as number) > BULKY_BYTES ? 0.7 : 1);
      if (priority > 0 && sizes[index] !== 0)
        waiting.splice(placeOf(waiting, priority), 0, { index, priority });
      await pause();
    }
  }
  return { files: chosen, isCut: false, rarities };
}

/** With the kinds of file that the title asks for. `undefined` if there is none, or too much. */
async function wholeSource(
  set: FileSet,
  wording: Wording,
  pause: () => Promise<void> | undefined,
): Promise<SourceFile[] | undefined> {
  const source = set.files.filter((file) => priorOf(file, wording) >= 1 || wording.wants.has(file.intent));
  if (source.length === 0 || source.length > WHOLE_SOURCE.files) return undefined;
  let room = WHOLE_SOURCE.bytes;
  for (const file of source) {
    room -= set.read(file)?.length ?? 0;
    if (room < 0) return undefined;
    await pause();
  }
  return source;
}

/**
 * A few files that surely hold a term, for one that the shortlist missed. `undefined` if none turned up but there
 * were too many to try them all.
 */
export async function holdersOf(
  request: Request,
  set: FileSet,
  term: Term,
): Promise<SourceFile[] | undefined> {
  const { needles, pattern, length } = clueOf([term.needle], 1);
  const isFilterable = length >= FILTERABLE;
  if (!isFilterable && set.files.length > READ_UNFILTERED) return undefined;
  const possible = await set.mayHold(needles);
  const scanner = new TermScanner([term]);
  const pause = pacer(request.signal);
  const holders: SourceFile[] = [];
  let tries = 0;
  for (const [index, file] of set.files.entries()) {
    if (!possible[index]) continue;
    await pause();
    const text = set.read(file) ?? "";
    if (!pattern.test(text)) continue;
    if (scanner.hitsIn(text).some(({ strength }) => strength >= SURE)) holders.push(file);
    if (holders.length === SAMPLED_HOLDERS || ++tries === MOST_TRIES) return holders[0] && holders;
  }
  return holders;
}

function clueOf(texts: string[], weight: number): Clue {
  return {
    needles: anyOf(texts.map((text) => ({ text, ignoreCase: true }))),
    // Words are letters and digits, so there is nothing to escape.
    pattern: new RegExp(texts.join("|"), "i"),
    length: Math.min(...texts.map(({ length }) => length)),
    weight,
  };
}

function cluesOf(wording: Wording): Clue[] {
  const words = mainTermsOf(wording).map((one) => ({
    ...clueOf([one.needle], one.weight),
    term: wording.terms.indexOf(one),
  }));
  const names = mainNamesOf(wording).map((spellings) => clueOf(spellings, 1));
  const filterable = [...words, ...names].filter(
    ({ length, weight }) => length >= FILTERABLE && weight === 1,
  );
  return filterable.length > 0 ? filterable : words;
}

/** Visits files in a fixed, evenly spread order until a few hold the text, and judges from how many that took. */
function shareHolding(count: number, length: number, holds: (index: number) => boolean): number {
  // The shorter the text, the more files the filter passes in error, and each of those must be read.
  const window = Math.min(count, 100 * 4 ** Math.max(0, length - 3));
  let stride = Math.round(count * 0.618);
  while (greatestDivisor(stride, count) > 1) stride++;
  let holders = 0;
  let visited = 0;
  while (visited < window && holders < SAMPLED_HOLDERS) if (holds((visited++ * stride) % count)) holders++;
  return (holders + 0.5) / visited;
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

function depthOf(path: string): number {
  let depth = 0;
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) depth++;
  return depth;
}

function placeOf(rising: readonly { priority: number }[], priority: number): number {
  return partitionPoint(rising, (one) => one.priority < priority);
}
