/** Names on one line, and never very many. */
export function listed(names: readonly string[], most: number = 20): string {
  const shown = names.slice(0, most).join(", ").replaceAll("\n", "␊");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** The same for a list with a line for each item. */
export function listedLines(lines: readonly string[], most: number): string {
  return (lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines).join(
    "\n",
  );
}

/** `counted(2, "match", "matches")` is "2 matches". */
export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

export function linesWithEnds(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The characters that git escapes by a letter, and those letters. */
const [ESCAPED, LETTERS] = ['\x07\b\t\n\v\f\r"\\', 'abtnvfr"\\'];

/** As git writes a name with `core.quotePath` off. */
export function quoteForGit(path: string): string {
  const escaped = path.replace(
    /[^ -~\x80-\uffff]|["\\]/g,
    (character) =>
      `\\${LETTERS[ESCAPED.indexOf(character)] ?? character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === path ? path : `"${escaped}"`;
}
