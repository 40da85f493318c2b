import { counted } from "@dowse/base";
import {
  defineOperation,
  encoding,
  flag,
  pagingFields,
  positionFields,
  queryText,
  type Style,
  textOrJson,
} from "@dowse/core";
import * as z from "zod";

const input = z.object({
  locator: z.string().optional().describe("a.ts, a.ts:10-40 or a.ts#Cart.add"),
  query: queryText.refine((text) => !text.includes("\0"), "cannot hold a NUL character").optional(),
  blame: flag,
  patch: flag,
  limit: pagingFields.limit,
  offset: pagingFields.offset,
  encoding,
  outputFormat: textOrJson,
});

function output() {
  return z.object({
    commits: z.array(
      z.object({
        hash: z.string(),
        author: z.string(),
        date: z.string(),
        subject: z.string(),
        detail: z
          .string()
          .optional()
          .describe("What it did there, if more than an edit: added, renamed, moved and so on"),
        message: z.string().optional().describe("With patch: what follows the subject"),
        patch: z
          .string()
          .optional()
          .describe("With patch: its change to the symbol, as hunks without line numbers"),
        lines: z
          .array(z.string())
          .optional()
          .describe("For blame: the lines that it last changed, such as 10-14"),
      }),
    ),
    uncommitted: z.array(z.string()).optional().describe("For blame: the lines that no commit has yet"),
    ...positionFields(),
  });
}

export type HistoryInput = z.output<typeof input>;
export type HistoryOutput = z.output<ReturnType<typeof output>>;

export const history = defineOperation({
  name: "history",
  toolset: "code",
  description:
    "List the commits that changed a symbol, range or file, across renames. With query, those that added or removed that text.",
  effect: "read",
  targets: "none",
  input,
  output,
  help: {
    locator: "A folder, a file, a range or a symbol: a.ts, a.ts:10-40 or a.ts#Cart.add",
    query: "List the commits that added or removed this text",
    patch: "Show each commit's message, and its change to the symbol",
    blame: "List each commit with the lines that it last changed",
  },
  cli: [
    {
      name: "history",
      positionals: ["locator"],
      flags: { query: "-S, --query", limit: "-n, --limit", patch: "-p, --patch" },
    },
  ],
  examples: [
    { locator: "src/cart.ts#Cart.add" },
    { query: "lookupPrice" },
    { locator: "src/cart.ts", blame: true },
  ],
  run: async (given, request) => (await import("./history.ts")).runHistory(given, request),
  render,
  found: ({ total, uncommitted }) => total > 0 || uncommitted !== undefined,
});

function render(
  { commits, uncommitted, total, totalExact }: HistoryOutput,
  _: HistoryInput,
  style: Style,
): string {
  return [
    `${totalExact ? "" : "At least "}${counted(total, "commit")}`,
    ...(uncommitted ? [`Not committed: lines ${uncommitted.join(", ")}`] : []),
    ...commits.map(
      ({ hash, date, author, subject, detail, lines, message, patch }) =>
        `${style.paint("line", hash.slice(0, 10))} ${date.slice(0, 10)} ${author}: ${subject}` +
        (detail ? `\n  ${detail}` : "") +
        (lines ? `\n  lines ${lines.join(", ")}` : "") +
        (message ? `\n${message.replace(/^(?=.)/gm, "    ")}` : "") +
        (patch ? `\n${patch}` : ""),
    ),
  ].join("\n");
}
