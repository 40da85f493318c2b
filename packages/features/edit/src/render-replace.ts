import { counted, groupBy } from "@dowse/base";
import type { Outcome, Style } from "@dowse/core";
import type { GivenReplaceInput, Leftover, ReplaceOutput } from "./replace-operation.ts";
import { HOW_TO_DECIDE } from "./undecided.ts";

/** A common word stands in many strings, and comments and docs break nothing, so past a few their places are enough. */
const MENTIONS = [
  { kinds: ["string"], quoted: 15, title: "strings" },
  { kinds: ["comment", "docs"], quoted: 5, title: "comments and docs" },
];

/** A preview is also a patch: `git apply` passes over the lines before and after the diff. */
export function renderReplace(
  output: ReplaceOutput & Partial<Outcome>,
  input: GivenReplaceInput,
  style: Style,
): string {
  if (input.undo) return style.finish(renderUndo(output, style));
  const { total, fileCount, files, diff, applied, previewId } = output;
  const totals = `${counted(total, "replacement")} in ${counted(fileCount, "file")}`;
  const { undecided = 0 } = output;
  const listed = output.leftovers ?? [];
  const isOpen = ({ kind, reason }: Leftover): boolean =>
    undecided > 0 && kind === "possible" && reason !== undefined;
  const [open, others] = [listed.filter(isOpen), listed.filter((one) => !isOpen(one))];
  const leftovers = [
    ...leftoverLines("Undecided:", open, style),
    ...leftoverLines("Left as they were:", others, style),
  ];
  if (fileCount === 0 && undecided === 0) return style.finish([totals, ...leftovers].join("\n"));
  if (applied) {
    const written = files.map(
      ({ path, count, movedTo }) =>
        `${style.path(path)}: ${count}${movedTo ? `, moved to ${style.path(movedTo)}` : ""}`,
    );
    const undo = style.reader === "model" ? `undo=true dryRun=false previewId=${previewId}` : "`dowse undo`";
    return style.finish([`Wrote ${totals}. ${undo} reverts them.`, ...written, ...leftovers].join("\n"));
  }
  const over = total > input.maxReplacements;
  const next = [
    applyArguments(previewId, style),
    ...(over ? [style.argument("maxReplacements", total)] : []),
  ];
  const shown = over ? `Showing the first ${input.maxReplacements} of ${total}. ` : "";
  let step = `To apply, repeat with ${next.join(" ")}`;
  if (undecided > 0) step = `First decide ${counted(undecided, "use")} with ${HOW_TO_DECIDE}.`;
  if (!output.complete) step = "It cannot be applied until the search is complete.";
  const ending = [...leftovers, `${shown}Nothing is written yet. ${step}`];
  return `${totals} (dry run)\n${renderDiff(diff, style)}${style.finish(ending.join("\n"))}`;
}

function renderUndo({ fileCount, files, applied, previewId }: ReplaceOutput, style: Style): string {
  const paths = files.map(({ path }) => style.path(path));
  if (applied) return [`Restored ${counted(fileCount, "file")}`, ...paths].join("\n");
  const step = `Nothing is written yet. To undo, repeat with ${applyArguments(previewId, style)}`;
  return [`Would restore ${counted(fileCount, "file")} (dry run)`, ...paths, step].join("\n");
}

function applyArguments(previewId: string, style: Style): string {
  return `${style.reader === "model" ? "dryRun=false" : "--write"} ${style.argument("previewId", previewId)}`;
}

/** On a screen it is made harmless. Anywhere else it stays exact, or it would not apply. */
export function renderDiff(diff: string, style: Style): string {
  if (!style.onScreen) return diff;
  const roleOf = (line: string) =>
    line.includes("\n") ? "symbol" : line[0] === "@" ? "faint" : line[0] === "+" ? "added" : "removed";
  const marked = /^--- "?a\/.*\n\+\+\+ .*(?=\n@@ )|^[-+@].*/gm;
  return style.finish(diff.replace(marked, (line) => style.paint(roleOf(line), line)));
}

function leftoverLines(heading: string, all: readonly Leftover[], style: Style): string[] {
  const leftovers = all.filter(
    ({ path, line, kind }, index) =>
      kind === "possible" || path !== all[index - 1]?.path || line !== all[index - 1]?.line,
  );
  if (leftovers.length === 0) return [];
  const surplus = MENTIONS.map(({ kinds, quoted, title }) => ({
    title,
    mentions: leftovers.filter(({ kind }) => kinds.includes(kind)).slice(quoted),
  })).filter(({ mentions }) => mentions.length > 0);
  const unquoted = new Set(surplus.flatMap(({ mentions }) => mentions));
  const quoted = leftovers.filter((one) => !unquoted.has(one));
  const placesOf = (mentions: Leftover[]): string[] =>
    Array.from(
      groupBy(mentions, ({ path }) => path),
      ([path, inFile]) => `${style.path(path)}:${inFile.map(({ line }) => line).join(",")}`,
    );
  return [
    heading,
    ...quoted.flatMap(({ path, line, column, kind, reason, text }, index) => [
      ...(path === quoted[index - 1]?.path ? [] : [style.path(path)]),
      `  ${style.paint("line", kind === "possible" ? `${line}:${column}` : String(line))}: ${style.paint("faint", `[${reason ?? kind}]`)} ${text}`,
    ]),
    ...surplus.map(({ title, mentions }) => `More in ${title}: ${placesOf(mentions).join(" ")}`),
  ];
}
