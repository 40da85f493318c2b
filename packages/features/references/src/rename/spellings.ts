// The uses that spell a symbol's name another way, which no search for the name finds.
import { groupBy } from "@dowse/base";
import { excerpt } from "@dowse/core";
import type { RenameGroup } from "./group.ts";
import { LINE_LENGTH, type Occurrence, type RenamedFile } from "./occurrences.ts";

/** `files`, with those uses added. One is undecided unless it is resolved and the new name can be spelled likewise. */
export function withOtherSpellings(
  group: RenameGroup,
  newName: string,
  files: readonly RenamedFile[],
): RenamedFile[] {
  const {
    project,
    declarations: [{ kind, unit: home }],
  } = group;
  const byPath = new Map(files.map((file) => [file.path, file]));
  const spelled = group.uses.filter(({ spelling }) => spelling);
  for (const [path, uses] of groupBy(spelled, ({ unit }) => unit.path)) {
    const lines = project.lines(path);
    const added = uses.map(({ name, line, column, doubt, spelling }): Occurrence => {
      const text = lines[line - 1] ?? "";
      const lineStart = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
      const to = spelling?.spell({ name: newName, kind, language: home.language });
      return {
        ...(doubt || !to ? { is: "undecided", reason: "other spelling" } : { is: "symbol" }),
        line,
        column,
        offset: lineStart + [...text].slice(0, column - 1).join("").length,
        text: excerpt(text, LINE_LENGTH, column - 1).trim(),
        spelled: { from: name, to: to ?? newName },
      };
    });
    const file = byPath.get(path) ?? { path, text: project.read(path) ?? "", occurrences: [] };
    // `$name` holds the name itself.
    const isInside = ({ offset }: Occurrence): boolean =>
      added.some((one) => one.offset <= offset && offset < one.offset + (one.spelled?.from.length ?? 0));
    const occurrences = [...file.occurrences.filter((one) => !isInside(one)), ...added];
    byPath.set(path, { ...file, occurrences: occurrences.sort((a, b) => a.offset - b.offset) });
  }
  return [...byPath.values()];
}
