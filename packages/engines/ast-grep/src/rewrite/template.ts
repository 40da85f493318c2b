// A pattern and its replacement are split into tokens by the same rules, which know no language. That is enough to see
// which parts of the pattern the replacement repeats; whether the result means the same is for a parser to say.

export interface Token {
  text: string;
  start: number;
  end: number;
  /** The white space before it. */
  space: string;
  /** The name after `$` or `$$$`. */
  variable?: string;
}

const VARIABLE = /(?<!\\)\${1,3}([A-Z_][A-Z0-9_]*)|(?<!\\)\${3}/g;
const STRING = /""".*?"""|`[^`]*`|"(?:\\.|[^"\\\n])*"|(?<![&<])'(?:\\.|[^'\\\n])*'/s;
const WORD = /(?:[\p{L}\p{N}_]|\\\$|\$(?!\$*[A-Z_]|\$\$))+/u;
const TOKEN = new RegExp(
  [STRING, WORD, VARIABLE, /[-+*/%=<>!&|^~?:.@#]+|\S/].map(({ source }) => source).join("|"),
  "gsu",
);

export const isOpener = (token?: Token): boolean => token !== undefined && /^[([{]$/.test(token.text);
export const isCloser = (token?: Token): boolean => token !== undefined && /^[)\]}]$/.test(token.text);

/** `\$` is a dollar sign, as is any `$` that cannot start a variable. An empty token comes first, and another last. */
export function tokenize(code: string): Token[] {
  const tokens: Token[] = [{ text: "", start: 0, end: 0, space: "" }];
  const add = (start: number, end: number, variable?: string): void => {
    const space = code.slice((tokens.at(-1) as Token).end, start);
    tokens.push({ text: code.slice(start, end).replaceAll("\\$", "$"), start, end, space, variable });
  };
  for (const { 0: found, index } of code.matchAll(TOKEN)) {
    let start = index;
    // A string may hold variables.
    for (const { 0: written, 1: name = "", index: offset } of found.matchAll(VARIABLE)) {
      if (index + offset > start) add(start, index + offset);
      start = index + offset + written.length;
      add(index + offset, start, name);
    }
    if (start < index + found.length) add(start, index + found.length);
  }
  add(code.length, code.length);
  return tokens;
}

/** For the index of each bracket, that of its partner. */
export function bracketPartners(tokens: readonly Token[]): Map<number, number> {
  const partners = new Map<number, number>();
  const open: number[] = [];
  for (const [index, token] of tokens.entries()) {
    if (isOpener(token)) open.push(index);
    const opener = isCloser(token) ? open.pop() : undefined;
    if (opener !== undefined) partners.set(opener, index).set(index, opener);
  }
  return partners;
}

/** Takes out the lists that are empty, each with the comma and the line that it leaves without a purpose. */
export function withoutEmptyLists(
  written: readonly Token[],
  isEmpty: (token: Token) => boolean,
  commaMakesTuple: boolean,
): Token[] {
  const tokens = [...written];
  for (let at = tokens.findIndex(isEmpty); at !== -1; at = tokens.findIndex(isEmpty)) {
    const { space } = tokens[at] as Token;
    const length = tokens.length;
    if (tokens[at + 1]?.text === ",") tokens.splice(at, 2);
    else if (tokens[at - 1]?.text === "," && /^([)\]}>|]|$)/.test(tokens[at + 1]?.text ?? ""))
      tokens.splice(--at, 2);
    else tokens.splice(at, 1);
    const next = tokens[at] as Token;
    const keepsItsSpace = at > 1 && (isCloser(next) || next.text === "" || next.space.includes("\n"));
    if (!keepsItsSpace) tokens[at] = { ...next, space };
    if (commaMakesTuple && tokens.length === length - 2) keepTuple(tokens, at);
  }
  return tokens;
}

/** `(x, $$$REST)` with no rest is still a tuple, and `(x)` would not be. */
function keepTuple(tokens: Token[], gap: number): void {
  const partners = bracketPartners(tokens);
  const opener = tokens.findLastIndex((_, at) => at < gap && (partners.get(at) ?? -1) >= gap);
  if (tokens[opener]?.text !== "(") return;
  const closer = partners.get(opener) as number;
  const isCall = tokens[opener].space === "" && /[\w)\]>!]$/.test(tokens[opener - 1]?.text ?? "");
  if (isCall || closer === opener + 1) return;
  for (let at = opener + 1; at < closer; at = (partners.get(at) ?? at) + 1)
    if (tokens[at]?.text === ",") return;
  tokens.splice(closer, 0, { text: ",", start: -1, end: -1, space: "" });
}
