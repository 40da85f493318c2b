/** Text that goes over the same number of characters, so that every offset stays. */
export interface Patch {
  at: number;
  text: string;
}

export interface Respelling {
  /** Global. */
  find: RegExp;
  /** What to put there, filled up with spaces, or patches for anywhere in the text. By default the match is hidden. */
  as?: string | ((found: string, at: number, text: string) => string | Patch[]);
  /** What it finds is common in code that parses, so it applies only where the parser stumbled. */
  atError?: boolean;
}

/** For a language whose grammar leaves a macro's arguments as bare tokens. */
export interface Macros {
  /** The kind of node that holds them. */
  kind: string;
  /** A query that matches this is about the macros themselves. */
  mention: RegExp;
  /** The text with each macro's name hidden, so that its arguments parse as code. */
  open(text: string): string;
}

/** Of two that overlap, the earlier or longer one is used. */
export function applyPatches(text: string, patches: readonly Patch[]): string {
  let patched = "";
  for (const patch of patches.toSorted((a, b) => a.at - b.at || b.text.length - a.text.length))
    if (patch.at >= patched.length) patched += text.slice(patched.length, patch.at) + patch.text;
  return patched + text.slice(patched.length);
}

/** Spaces, with the line ends of `text`. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

/** A name as long as `text`, for a word or a phrase that the grammar cannot take where it stands. */
export function asName(text: string): string {
  return "_".repeat(text.length);
}

/** Comments, strings and characters as the languages of C's family write them. */
export const C_LIKE_LITERAL: RegExp =
  /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"""[\s\S]*?"""|@"(?:[^"]|"")*"|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;

/** The offset of the bracket that closes the one at `start`. */
export function closingBracket(text: string, start: number): number | undefined {
  const tokens = new RegExp(`${C_LIKE_LITERAL.source}|[()[\\]{}]`, "g");
  tokens.lastIndex = start;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if ("([{".includes(token)) depth++;
    else if (token.length === 1 && --depth === 0) return index;
  }
  return undefined;
}
