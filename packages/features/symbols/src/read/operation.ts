import { counted, listed } from "@dowse/base";
import { defineOperation, encoding, type Style, textOrJson } from "@dowse/core";
import * as z from "zod";
import { heuristicField, lineRange } from "../symbol-fields.ts";

const input = z.object({
  locators: z
    .array(z.string())
    .min(1)
    .describe(
      "a.ts#Cart.add, #Cart.add (any file), a.ts:10-40, a.ts, a stack trace, or a.ts:7#add (definition of the add on line 7)",
    ),
  encoding,
  outputFormat: textOrJson,
});

function output() {
  const item = z.object({
    locator: z.string().describe("As given"),
    path: z.string(),
    target: z.string().optional().describe("Set if a name led into a dependency: the target that holds path"),
    line: z.int(),
    endLine: z.int(),
    totalLines: z.int().describe("Of the file"),
    text: z.string(),
    before: z.array(z.string()).optional().describe("For a single line, those just above it"),
    after: z.array(z.string()).optional(),
    id: z.string().optional().describe("The symbol that was read"),
    overloads: z.array(z.string()).optional().describe("The ids of its namesakes in the same file"),
    scope: z.string().optional().describe("For a single line, the id of the symbol around it"),
    heuristic: heuristicField(),
    next: z.string().optional().describe("The locator of the lines that did not fit"),
  });
  return z.object({ items: z.array(item) });
}

export type ReadOutput = z.output<ReturnType<typeof output>>;
export type ReadItem = ReadOutput["items"][number];

export const read = defineOperation({
  name: "read",
  toolset: "code",
  description: "Read symbols by name, line ranges, files or a stack trace's frames, several at once.",
  effect: "read",
  input,
  output,
  cli: [{ name: "read", positionals: ["locators"], dashIsStdin: "locators" }],
  examples: [{ locators: ["#Cart.add"] }, { locators: ["src/cart.ts#Cart.add", "src/cart.ts:1-10"] }],
  run: async ({ locators }, request) => (await import("./read.ts")).runRead(locators, request),
  render: ({ items }, _input, style) => items.map((item) => renderItem(item, style)).join("\n\n"),
});

function renderItem(item: ReadItem, style: Style): string {
  const { path, id, line, totalLines, overloads, scope, heuristic, next } = item;
  if (totalLines === 0) return `${style.path(path)} is empty`;
  const local = (other: string): string => other.slice(path.length);
  const heading = id
    ? `${style.path(id)} ${lineRange(item)}${heuristic ? ` (range guessed by ${heuristic})` : ""}`
    : `${style.path(path)}:${lineRange(item)} of ${counted(totalLines, "line")}${scope ? `, in ${local(scope)}` : ""}`;
  const { before = [], after = [] } = item;
  const numbered = (texts: string[], first: number, mark: string): string[] =>
    texts.map((text, at) => `${style.paint("line", String(first + at))}${mark}${text && ` ${text}`}`);
  return [
    item.target ? `${heading}, in target ${style.paint("symbol", item.target)}` : heading,
    ...numbered(before, line - before.length, "-"),
    ...numbered(item.text.split("\n"), line, ":"),
    ...numbered(after, item.endLine + 1, "-"),
    ...(overloads ? [`Same name in this file: ${listed(withNameOnce(overloads.map(local)))}`] : []),
    ...(next
      ? [`Continue with ${style.path(next)}${item.target ? ` ${style.argument("target", item.target)}` : ""}`]
      : []),
  ].join("\n");
}

/** `#Cart.add~2, ~3`. */
function withNameOnce(ids: readonly string[]): string[] {
  return ids.map((id, index) => (index > 0 && /~\d+$/.exec(id)?.[0]) || id);
}
