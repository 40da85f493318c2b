const LONE_CR = /\r(?!\n)/g;

export function hasLoneCr(text: string): boolean {
  return text.includes("\r") && text.search(LONE_CR) !== -1;
}

/**
 * Most grammars end a statement or a comment only at LF, so text whose lines mostly end in a lone CR is given to them
 * with LF. Offsets stay the same. A stray CR among LFs is left, since it is more likely part of a string or a comment.
 */
export function withLfLineEnds(text: string): string {
  if (!hasLoneCr(text)) return text;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(LONE_CR) > count(/\n/g) ? text.replace(LONE_CR, "\n") : text;
}
