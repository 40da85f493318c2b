// The words after `dowse mcp` in a client's entry.
import { win32 } from "node:path";
import { parseArgs } from "node:util";
import { SERVER_FLAGS } from "@dowse/core";
import type { ConfigTable } from "./formats.ts";

const PROGRAM = /^dowse(-mcp)?(\.js|\.cmd)?$/;
const INTERPRETER = /^(node|nodejs|sh)(\.exe)?$/;

export interface ServerArguments {
  /** The positional ones. */
  roots: string[];
  /** Each with its words as they were written. */
  options: { name: string; value: string | undefined; words: string[] }[];
}

export function parseServerArguments(args: string[]): ServerArguments {
  const { tokens } = parseArgs({ args, options: SERVER_FLAGS, strict: false, tokens: true });
  const parsed: ServerArguments = { roots: [], options: [] };
  for (const token of tokens) {
    if (token.kind === "positional") parsed.roots.push(token.value);
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const words = value === undefined ? [rawName] : inlineValue ? [`--${name}=${value}`] : [rawName, value];
    parsed.options.push({ name, value, words });
  }
  return parsed;
}

/** `undefined` if the entry starts dowse through something else, such as `docker`, `npx` or `sh -c`. */
export function argumentsOfEntry({ command = "", args = [] }: ConfigTable = {}): ServerArguments | undefined {
  const words = [command, args].flat();
  if (!words.every((word) => typeof word === "string")) return undefined;
  // Windows' rule reads paths of both kinds.
  const [first = "", second = ""] = words.map((word) => win32.basename(word));
  const start = INTERPRETER.test(first) && PROGRAM.test(second) ? 2 : 1;
  if (start === 1 && !PROGRAM.test(first) && (words.length > 1 || first.includes(" "))) return undefined;
  const rest = words.slice(start);
  return parseServerArguments(rest.filter((_, at) => at !== rest.indexOf("mcp")));
}

/** Every old option stays, unless it takes one value and is given a new one. */
export function mergeArguments(old: ServerArguments, given: ServerArguments): ServerArguments {
  const isRepeatable = (name: string): boolean => "multiple" in Object(SERVER_FLAGS[name as never]);
  const options = [...old.options];
  for (const option of given.options) {
    const { name, value } = option;
    const at = options.findIndex((one) => one.name === name && (one.value === value || !isRepeatable(name)));
    options[at === -1 ? options.length : at] = option;
  }
  return { roots: [...new Set([...old.roots, ...given.roots])], options };
}

/** Every folder that the arguments make a root. */
export function foldersOf({ roots, options }: ServerArguments): string[] {
  const named = options.filter(({ name }) => name === "repository" || name === "root");
  return [...roots, ...named.flatMap(({ value }) => value ?? [])];
}

export function wordsOf({ roots, options }: ServerArguments): string[] {
  return [...roots, ...options.flatMap(({ words }) => words)];
}
