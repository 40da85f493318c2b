// The places that a replacement is restricted to: the lines of a symbol, or the uses of one.

import { contains, groupBy, type LineRange } from "@dowse/base";
import type { Edit, Restriction } from "@dowse/engine";
import type { UsePlace } from "@dowse/references";
import { Lines, offsetOfColumn } from "@dowse/sources";
import { changedMeanwhile, type OpenFile } from "./plan.ts";

export interface Places {
  /** `path` is relative to the source's root. */
  includes(path: string): boolean;
  /** The places as offsets into `text`, which is the file's. */
  restrictionOf(file: OpenFile, text: string): Restriction;
  /** Hears which of a file's spans the query matched. */
  noteMatched(file: OpenFile, indices: readonly number[]): void;
  /** The query has matched somewhere, whether or not that is edited. */
  readonly hasMatched: boolean;
}

export function linesAsPlaces({ line, endLine }: LineRange): Places {
  return {
    includes: () => true,
    restrictionOf(_, text) {
      const lines = new Lines(text);
      return { rule: "inside", spans: [{ start: lines.startOf(line), end: lines.startOf(endLine + 1) }] };
    },
    noteMatched() {},
    hasMatched: false,
  };
}

/** Each use that the query matches is added to `matched`. */
export function usesAsPlaces(
  uses: readonly UsePlace[],
  rule: Restriction["rule"],
  matched: Set<UsePlace>,
): Places {
  const byPath = groupBy(uses, ({ path }) => path);
  return {
    includes: (path) => byPath.has(path),
    restrictionOf({ source, path }, text) {
      const lines = new Lines(text);
      const spans = (byPath.get(path) ?? []).map(({ line, column, name }) => {
        const lineStart = lines.startOf(line);
        const start = lineStart + offsetOfColumn(text.slice(lineStart), column);
        const end = start + name.length;
        if (text.slice(start, end).toLowerCase() === name.toLowerCase()) return { start, end };
        throw changedMeanwhile(source.shown(path));
      });
      return { rule, spans };
    },
    noteMatched({ path }, indices) {
      for (const index of indices) matched.add(byPath.get(path)?.[index] as UsePlace);
    },
    get hasMatched() {
      return matched.size > 0;
    },
  };
}

/** For text, which has no structure: a match belongs to each use whose name it overlaps. */
export function textEditsAt(places: Places, file: OpenFile, text: string, edits: readonly Edit[]): Edit[] {
  const { rule, spans } = places.restrictionOf(file, text);
  if (rule === "inside") return edits.filter((edit) => spans.some((span) => contains(span, edit)));
  const owners = spans.map(({ start, end }) => edits.find((edit) => edit.start < end && start < edit.end));
  const matched = owners.flatMap((owner, index) => (owner ? index : []));
  places.noteMatched(file, matched);
  return edits.filter((edit) => owners.includes(edit));
}
