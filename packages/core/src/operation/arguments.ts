import { DowseError } from "@dowse/base";
import type * as z from "zod";
import type { Request } from "../request/request.ts";
import { type ArgumentSchema, inputSchemaOf, type Operation } from "./operation.ts";

export type Arguments = Record<string, unknown>;

/** Names that models bring from other tools, and the first of ours that each may mean. */
const ALIASES = new Map([
  ["pattern", ["query", "filePattern"]],
  ["query", ["name", "symbol"]],
  ["symbol", ["name"]],
  ["name", ["symbol"]],
  ["glob", ["filePattern"]],
  ["head_limit", ["limit"]],
]);

const ZERO_MEANS_UNSET = ["limit", "offset", "maxResults", "budget", "maxLineLength"];

/** Reads arguments as clients really send them: with blanks for unused ones, and other types as strings. */
export function normalizeArguments(operation: Operation, given: Arguments, request: Request): Arguments {
  const { properties } = inputSchemaOf(operation);
  const isKnown = (name: string): boolean => Object.hasOwn(properties, name);
  const normal: Arguments = {};
  const unknown: string[] = [];
  const keepEmpty = [operation, ...(request.options.printed ? operation.cli : [])].flatMap(
    (one) => one.keepEmpty ?? [],
  );
  for (const [written, raw] of Object.entries(given)) {
    const name = [written, ...(ALIASES.get(written) ?? [])].find(isKnown);
    const blanks = keepEmpty.includes(name ?? written) ? [null, undefined] : [null, undefined, ""];
    const value = name === undefined ? raw : coerce(raw, properties[name] as ArgumentSchema, blanks);
    if (isBlank(value, name ?? written, blanks)) continue;
    if (name === undefined) unknown.push(written);
    else if (name === written || !(name in normal)) normal[name] = value;
  }
  if (unknown.length > 0) {
    const problem = `Unknown argument${unknown.length > 1 ? "s" : ""} ${unknown.join(", ").slice(0, 200)}`;
    const listed = Object.keys(properties).filter((name) => !operation.unlisted?.includes(name));
    const known = `${operation.name} takes ${listed.join(", ")}.`;
    if (operation.effect === "write") throw new DowseError("bad_input", problem, known);
    request.report.add("ignored_argument", `${problem}, ignored. ${known}`);
  }
  return isKnown("path") && isKnown("paths") ? withPathsJoined(normal) : normal;
}

/** Either argument may hold one path or several. One ends up in `path`, and several in `paths`. */
function withPathsJoined({ path = [], paths = [], ...others }: Arguments): Arguments {
  const all = [...new Set([typeof path === "string" ? (parseList(path) ?? path) : path, paths].flat())];
  if (all.length > 1) return { ...others, paths: all };
  return all.length === 1 ? { ...others, path: all[0] } : others;
}

export function parseArguments(operation: Operation, normal: Arguments): Arguments {
  const parsed = operation.input.safeParse(normal, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  const name = String(issue.path[0]);
  const description = inputSchemaOf(operation).properties[name]?.description;
  const hint = description ? `${name}: ${description}` : `Correct ${name} and try again.`;
  throw new DowseError(
    issue.code === "too_big" ? "over_limit" : "bad_input",
    `${name} ${describe(issue)}`,
    hint,
  );
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return "is required";
  const given = `, not ${JSON.stringify(issue.input).slice(0, 60)}`;
  switch (issue.code) {
    case "too_big": {
      const unit = { string: " characters", array: " items" }[issue.origin as string];
      return `must be at most ${issue.maximum.toLocaleString("en")}${unit ?? given}`;
    }
    case "too_small":
      return `must be at least ${issue.minimum}${given}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}${given}`;
    case "invalid_type":
      return `must be ${{ int: "a whole number", boolean: "true or false", array: "a list" }[issue.expected as string] ?? `a ${issue.expected}`}${given}`;
    default:
      return issue.message;
  }
}

function isBlank(value: unknown, name: string, blanks: unknown[]): boolean {
  if (value === 0) return ZERO_MEANS_UNSET.includes(name);
  return blanks.includes(value) || (Array.isArray(value) && value.length === 0);
}

/** A value that cannot be read as the type is left alone, for the schema to refuse. */
function coerce(value: unknown, { type }: ArgumentSchema, blanks: unknown[]): unknown {
  if (type === "string")
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (type === "array") {
    const list = typeof value === "string" ? (parseList(value) ?? [value]) : value;
    return Array.isArray(list) ? list.filter((item) => !blanks.includes(item)) : list;
  }
  if (typeof value !== "string") return value;
  if (type === "boolean") return /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value;
  return /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
}

/** Only a list of strings counts, so that the glob `[12]` stays a glob. */
function parseList(text: string): string[] | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return Array.isArray(parsed) && parsed.every((item) => typeof item === "string") ? parsed : undefined;
  } catch {
    return undefined;
  }
}
