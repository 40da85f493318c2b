/**
 * Where a file can be cut into whole declarations and statements (its items) without parsing it. A rule that misses a
 * cut only costs time, but one that cuts inside an item changes what the rest means: when in doubt, do not cut.
 */
export interface LayoutRules {
  /** These two are sticky, and are tried at each `/`, `#`, `\` and quotation mark. Look behind for a prefix. */
  comment: RegExp;
  literal: RegExp;
  /** Tested on each literal. Its group `if`, `else` or `end` says which part of a compile-time condition that is. */
  conditional?: RegExp;
  /** Blocks are made by indentation, not by braces. */
  indented?: boolean;
  /** A line of code, less its comment, that may be the last of an item. */
  ends: RegExp;
  /** Sticky. The start of a line that carries on the item before it even so. */
  continues: RegExp;
  /** Sticky. The start of a line that begins an item, unless the line before ends with `,` or `<`. */
  starts?: RegExp;
  /** Tested on a block's head and closing line together: its items mean something else without each other. */
  indivisible?: RegExp;
  /** Macros give valid code many small syntax errors, so one in an excerpt is no sign of a wrong cut. */
  hasRoutineErrors?: boolean;
  /** A block with such a `head` is code to run, and holds no symbol unless its text matches `declares`. */
  body?: { head: RegExp; declares: RegExp };
}

export const SLASH_COMMENT: RegExp = /\/\/[^\n]*|\/\*[\s\S]*?\*\//y;
export const STRING: string = /"(?:\\[\s\S]|[^"\\\n])*"/.source;
export const SINGLE_QUOTED: string = /'(?:\\[\s\S]|[^'\\\n])*'/.source;
/** Where an apostrophe may also stand alone, as in a lifetime or between digits. */
export const CHARACTER: string = /'(?:\\.[^'\n]{0,8}|[\ud800-\udbff].|[^'\\\n])'/.source;

/** A sticky regex for any of these. */
export function oneOf(...patterns: (RegExp | string)[]): RegExp {
  return new RegExp(patterns.map((one) => (typeof one === "string" ? one : one.source)).join("|"), "my");
}
