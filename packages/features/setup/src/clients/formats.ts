// Edits a client's file in place: text that is not ours, comments included, stays as it is.

import { isDeepStrictEqual } from "node:util";
import { groupBy, type Span } from "@dowse/base";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { parse as parseToml, type TomlError } from "smol-toml";

export type ConfigTable = Record<string, unknown>;

/** Each method throws the reason if it cannot. */
export interface Format {
  read(text: string): unknown;
  /** Sets these fields of the table at `[key, name]`, making it if need be. */
  set(text: string, key: string, name: string, fields: ConfigTable): string;
  /** Takes out the table at `[key, name]`, and the one at `key` if that leaves it blank. */
  remove(text: string, key: string, name: string): string;
}

export function formatOf(path: string): Format {
  return path.endsWith(".toml") ? toml : jsonc;
}

export function isTable(value: unknown): value is ConfigTable {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whatever the order of their keys and the prototypes that a parser gave them. */
export function sameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

const jsonc: Format = {
  read(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    throw new Error(
      `${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`,
    );
  },
  set(text, key, name, fields) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = {
      insertSpaces: indent[0] === " ",
      tabSize: indent.length,
      eol: lineEndOf(text),
    };
    // First, because a property added last would take over the comment at the end of its neighbour's line.
    const put = (into: string, path: string[], value: unknown): string =>
      applyEdits(into, modify(into, path, value, { formattingOptions, getInsertionIndex: () => 0 }));
    const start = parse(text) === undefined ? `${withLineEnd(text)}{}${lineEndOf(text)}` : text;
    if (parse(start)[key]?.[name] === undefined) return put(start, [key, name], fields);
    return Object.entries(fields).reduce(
      (edited, [field, value]) => put(edited, [key, name, field], value),
      start,
    );
  },
  remove(text, key, name) {
    const edited = withoutProperty(text, [key, name]);
    const { offset, length } = nodeAt(edited, [key]);
    return /^\{\s*\}$/.test(edited.slice(offset, offset + length)) ? withoutProperty(edited, [key]) : edited;
  },
};

function nodeAt(text: string, path: string[]): Node {
  return findNodeAtLocation(parseTree(text) as Node, path) as Node;
}

/** The library's own removal also takes the comments between a property and its neighbour. */
function withoutProperty(text: string, path: string[]): string {
  const property = nodeAt(text, path).parent as Node;
  const siblings = property.parent?.children as Node[];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const edits = [{ offset: property.offset, length: property.length, content: "" }];
  if (comma !== undefined) edits.push({ offset: comma, length: 1, content: "" });
  const edited = applyEdits(text, edits);
  const gap = property.offset - (comma !== undefined && comma < property.offset ? 1 : 0);
  const [head, tail] = [edited.slice(0, gap), edited.slice(gap)];
  // Its line goes too, if nothing else is on it.
  return (/^\r?\n/.test(tail) ? head.replace(/\r?\n[ \t]*$/, "") : head) + tail;
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const toml: Format = {
  read(text) {
    try {
      return parseToml(text);
    } catch (error) {
      const { message, line } = error as TomlError;
      throw new Error(`${message.split("\n")[0]} on line ${line}`);
    }
  },
  set(text, key, name, fields) {
    const eol = lineEndOf(text);
    const isOurs = ({ table }: Statement): boolean => sameData(table, [key, name]);
    const header = `${withLineEnd(text)}${text.trim() ? eol : ""}[${key}.${name}]${eol}`;
    let edited = statementsOf(text).some(isOurs) ? text : header;
    for (const [field, value] of Object.entries(fields)) {
      const ours = statementsOf(edited).filter(isOurs);
      const present = ours.find((one) => one.field === field);
      const { lineEnd } = ours.at(-1) as Statement;
      const [from, to] = present ? [present.start, present.end] : [lineEnd, lineEnd];
      edited = `${edited.slice(0, from)}${present ? "" : eol}${field} = ${tomlValue(value)}${edited.slice(to)}`;
    }
    return edited;
  },
  remove(text, key, name) {
    const ours = statementsOf(text).filter(({ table }) => sameData(table.slice(0, 2), [key, name]));
    return [...groupBy(ours, ({ table }) => table).values()].reduceRight((edited, statements) => {
      const head = edited.slice(0, statements[0]?.start).replace(/(\r?\n)\r?\n$/, "$1");
      return head + edited.slice(statements.at(-1)?.lineEnd).replace(/^\r?\n/, "");
    }, text);
  },
};

/** A table's header, or one of its fields. A comment may lie between its `end` and its `lineEnd`. */
interface Statement extends Span {
  table: string[];
  field?: string | undefined;
  lineEnd: number;
}

/** The parser gives no places, but a statement ends at the first comment or line end up to which it parses. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  for (const { index: start } of text.matchAll(/(?<=^[ \t]*)[^\s#]/gm)) {
    if (start < (statements.at(-1)?.end ?? 0)) continue;
    for (const { index } of text.slice(start).matchAll(/(?<![ \t])(?=[ \t]*(?:#|$))/gm)) {
      const parsed = parsedOrNot(text.slice(start, start + index));
      if (!parsed) continue;
      const end = start + index;
      if (text[start] === "[") table = keysDownTo(parsed);
      const field = text[start] === "[" ? undefined : Object.keys(parsed)[0];
      statements.push({ start, end, lineEnd: end + text.slice(end).search(/\r?\n|$/), table, field });
      break;
    }
  }
  return statements;
}

function parsedOrNot(text: string): ConfigTable | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function keysDownTo(value: unknown): string[] {
  return Object.entries(isTable(value) ? value : {}).flatMap(([key, inner]) => [key, ...keysDownTo(inner)]);
}

/** Strings, lists of them and tables of them. A JSON string is also a TOML one. */
function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([name, one]) => `${name} = ${tomlValue(one)}`)
    .join(", ")} }`;
}

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function withLineEnd(text: string): string {
  return text === "" || text.endsWith("\n") ? text : text + lineEndOf(text);
}
