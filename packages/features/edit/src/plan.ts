import { constants, isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { DowseError, sumBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import { BINARY_SOURCE, type Edit, holdsNeedles, type Needles } from "@dowse/engine";
import {
  decode,
  type Encoding,
  hasByteOrderMark,
  Lines,
  pieceDecoder,
  REPLACEMENT_CHARACTER,
  readListedFile,
  type Source,
} from "@dowse/sources";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import type { Leftover } from "./replace-operation.ts";
import { applyEdits, SavedText } from "./saved-text.ts";
import type { Undecided } from "./undecided.ts";
import { isTaken } from "./writer/put.ts";

const MULTIBYTE = ["big5", "euc-jp", "euc-kr", "gb18030", "gbk", "iso-2022-jp", "shift_jis"];
/** The most that a decoder holds back while it waits for the rest of a character. */
const HELD_BYTES = 3;

export interface OpenFile {
  source: Source;
  /** Relative to the source's root. */
  path: string;
  saved: SavedText;
}

/** The edits of one file. It holds no content, so that a plan for thousands of files stays small. */
export interface FilePlan {
  absolute: string;
  shown: string;
  /** Of the bytes that the edits fit. */
  hash: string;
  /** The encoding that the caller named, if any. */
  encoding: Encoding | undefined;
  /** Offsets into `SavedText.exact`, in order. */
  edits: Edit[];
  /** Where the file goes once it is edited. */
  move?: { absolute: string; shown: string } | undefined;
}

/** All that a replacement would change. A preview shows it and an apply writes it, so the two cannot differ. */
export class Plan {
  files: FilePlan[] = [];
  leftovers: Leftover[] | undefined;
  /** While there are any, the plan cannot be written. */
  undecided: Undecided[] = [];
  /** A syntax error may hide a match, and the caller has not agreed to skip such lines. */
  hasUnreadableLines = false;
  /** Matches that already read as their replacement. */
  unchanged = 0;

  constructor(private readonly request: Request) {}

  get total(): number {
    return sumBy(this.files, ({ edits }) => edits.length);
  }

  /** Changes with any file's content, and with any edit. */
  get digest(): string {
    const hash = createHash("sha256");
    for (const file of this.files)
      hash.update(JSON.stringify([file.absolute, file.hash, file.encoding, file.edits, file.move?.absolute]));
    return hash.digest("hex");
  }

  /** `undefined` for a file that is gone, binary, or skipped. A binary one that holds `sought` is reported. */
  open(source: Source, path: string, sought?: Needles): OpenFile | undefined {
    const read = readListedFile(source.absolute(path), constants.MAX_STRING_LENGTH);
    const skip = (reason: string): void => this.request.report.skip(source, [{ path, reason }]);
    if ("unreadable" in read) skip(read.unreadable);
    if ("tooLarge" in read) skip("it is over 512 MB, too large to edit");
    if (!("bytes" in read)) return undefined;
    const saved = SavedText.of(read.bytes, this.request.encoding);
    if (sought && !saved && holdsNeedles(decode(read.bytes), sought)) skip(BINARY_SOURCE);
    return saved && { source, path, saved };
  }

  /** Once for each file. `found` are offsets into `SavedText.exact`. */
  add(opened: OpenFile, found: readonly Edit[]): void {
    const { saved } = opened;
    const edits = found.filter(({ start, end, text }) => saved.exact.slice(start, end) !== text);
    this.unchanged += found.length - edits.length;
    if (edits.length === 0) return;
    // A slice of a string keeps the whole string alive, and a clone does not.
    editedBytes(this.addFile(opened, structuredClone(edits)), saved);
  }

  /** Gives a file another path of its source. It may also have edits. */
  move(opened: OpenFile, to: string): void {
    const { source, path } = opened;
    const move = { absolute: source.absolute(to), shown: source.shown(to) };
    const isPlanned = this.files.some((file) => file.move?.absolute === move.absolute);
    if (isPlanned || isTaken(move.absolute, source.absolute(path)))
      throw new DowseError(
        "refused",
        `${source.shown(path)} would become ${move.shown}, which already exists`,
        "Nothing was written. Choose another name, or move that file away.",
      );
    const edited = this.files.find(({ absolute }) => absolute === source.absolute(path));
    (edited ?? this.addFile(opened, [])).move = move;
  }

  private addFile({ source, path, saved }: OpenFile, edits: Edit[]): FilePlan {
    const [absolute, shown] = [source.absolute(path), source.shown(path)];
    const file = { absolute, shown, hash: hashOf(saved.bytes), encoding: this.request.encoding, edits };
    this.files.push(file);
    return file;
  }
}

/** The content that a plan was made for. Throws if the file no longer holds it. */
export function reopen({ absolute, shown, hash, encoding }: FilePlan): SavedText {
  const read = readListedFile(absolute, constants.MAX_STRING_LENGTH);
  if ("bytes" in read && hashOf(read.bytes) === hash) return SavedText.of(read.bytes, encoding) as SavedText;
  throw changedMeanwhile(shown);
}

export function changedMeanwhile(shown: string): DowseError {
  const message = `${shown} changed during the call, so nothing was written`;
  return new DowseError("conflict", message, "Run it again.");
}

/** Throws if the edits cannot be saved without harm. */
export function editedBytes({ shown, edits }: FilePlan, saved: SavedText): Buffer {
  const { bytes, encoding, exact } = saved;
  for (const edit of edits) {
    const { problem, hint } = obstacleTo(edit, saved) ?? {};
    if (problem === undefined) continue;
    const line = new Lines(saved.inLines([]).text).lineOf(edit.start);
    throw new DowseError("refused", `${shown}:${line} ${problem}`, `Nothing was written. ${hint}`);
  }
  const edited = splice(bytes, encoding, edits);
  if (decode(edited, encoding) === applyEdits(exact, edits)) return edited;
  throw new DowseError(
    "refused",
    `After the edit ${shown} would no longer read as ${encoding}`,
    "Nothing was written. Convert the file to UTF-8, or exclude it.",
  );
}

function obstacleTo(
  { start, end, text }: Edit,
  saved: SavedText,
): { problem: string; hint: string } | undefined {
  const { bytes, encoding, exact } = saved;
  if (saved.isMalformed) {
    const hint = "Pass its encoding, such as windows-1252 or shift_jis, or utf-8 if it only has stray bytes.";
    // In Shift-JIS, GBK and Big5, the second byte of a character can look like ASCII.
    if (exact.slice(Math.max(0, start - 1), end).includes(REPLACEMENT_CHARACTER))
      return { problem: "would be edited at bytes that are not valid UTF-8", hint };
    if (/\P{ASCII}/u.test(text))
      return {
        problem:
          "would get text that is not ASCII, but the file's encoding is unknown: it is not valid UTF-8",
        hint,
      };
  }
  const copiesInvalid = text.includes(REPLACEMENT_CHARACTER) && exact.includes(REPLACEMENT_CHARACTER);
  if (copiesInvalid && !(encoding === "utf-8" && isUtf8(bytes)))
    return {
      problem: `has bytes that are not valid ${encoding}, which the edit would lose`,
      hint: "Mend them, or exclude the file.",
    };
  const misfit = (text.match(/[^\p{ASCII}]|\0/gu) ?? []).find((character) => !canHold(encoding, character));
  if (misfit === undefined) return undefined;
  const code = misfit.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return {
    problem: `would hold U+${code}, which its encoding, ${encoding}, cannot hold as text`,
    hint: "Write the character as an escape, convert the file to UTF-8, or exclude it.",
  };
}

function canHold(encoding: Encoding, character: string): boolean {
  try {
    encoderFor(encoding)(character);
    return character !== "\0" && character.isWellFormed();
  } catch {
    return false;
  }
}

function hashOf(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("base64");
}

// Edits are made to the bytes. Only new text is encoded and all else is copied, so bytes that are not valid in the
// file's encoding stay, and so do characters that it can spell in two ways.

/** `edits` are in order, and are offsets into the decoded text. Throws if the encoding lacks a character. */
function splice(bytes: Buffer, encoding: Encoding, edits: readonly Edit[]): Buffer {
  // Valid UTF-8 survives decoding, so its text can be edited whole, which is far quicker where edits are many.
  if (encoding === "utf-8" && isUtf8(bytes) && !hasByteOrderMark(bytes))
    return Buffer.from(applyEdits(bytes.toString(), edits));
  const encode = encoderFor(encoding);
  const byteOffsetOf = byteOffsets(bytes, encoding, hasByteOrderMark(bytes) ? encode("\ufeff").length : 0);
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, text } of edits) {
    pieces.push(bytes.subarray(copied, byteOffsetOf(start)), encode(text));
    copied = byteOffsetOf(end);
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/** The encoder throws if the encoding lacks a character. */
function encoderFor(encoding: Encoding): (text: string) => Uint8Array {
  if (encoding === "utf-8") return (text) => Buffer.from(text);
  if (encoding === "utf-16le") return (text) => Buffer.from(text, "utf16le");
  if (encoding === "utf-16be") return (text) => Buffer.from(text, "utf16le").swap16();
  return MULTIBYTE.includes(encoding) ? createMultibyteEncoder(encoding) : createSinglebyteEncoder(encoding);
}

/** Finds where offsets that never go backwards lie in the bytes, by decoding up to each. */
function byteOffsets(bytes: Buffer, encoding: Encoding, markLength: number): (offset: number) => number {
  const decode = pieceDecoder(encoding);
  decode(bytes.subarray(0, markLength));
  let [fed, decoded] = [markLength, 0];
  return (offset) => {
    while (decoded < offset && fed < bytes.length) {
      // No byte gives more than one UTF-16 unit, so this step cannot pass the offset.
      const step = Math.max(1, offset - decoded - HELD_BYTES);
      decoded += decode(bytes.subarray(fed, fed + step)).length;
      fed = Math.min(fed + step, bytes.length);
    }
    // A cut-off character is known to be invalid only at the ASCII byte after it, and the two come out together.
    return fed - Math.max(0, decoded - offset);
  };
}
