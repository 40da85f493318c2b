// Places that an edit may or may not have to change, and the caller's answer about them.

import { counted, DowseError, listedLines } from "@dowse/base";
import type { Position } from "@dowse/engine";

const LISTED = 50;

export const HOW_TO_DECIDE =
  "undecided (--undecided): rename to change them all, skip to change none, or the places to change, each as PATH, PATH:LINE or PATH:LINE:COLUMN";

export const HOW_TO_SKIP =
  "To write the other matches and list the lines that cannot be parsed, pass undecided=skip (--undecided skip).";

export interface Undecided extends Position {
  /** As shown. */
  path: string;
  /** The line. */
  text: string;
  reason: string;
  /** The edit makes no sense without it, so it can be agreed to but not skipped. */
  required?: boolean | undefined;
  /** Why its file cannot be edited, so that it can only be skipped. */
  obstacle?: string | undefined;
}

/** The places that the caller's answer says to change. With no answer, they all stay undecided. */
export function chosenBy<Place extends Undecided>(
  answer: readonly string[],
  places: readonly Place[],
): Set<Place> {
  const chosen = new Set(answer.flatMap((item) => namedBy(item, places, answer.length === 1)));
  const required = places.filter((place) => place.required && !chosen.has(place));
  if (required.length > 0)
    throw new DowseError(
      "undecided",
      ["Nothing was written: a declaration cannot be skipped.", ...required.map(describe)].join("\n"),
      "If its name is the project's own, name its place in undecided (--undecided), or pass rename.",
    );
  return chosen;
}

/** `alsoNeeded` is what else the next call must pass, so that it is not refused in its turn. */
export function refuseUndecided(places: readonly Undecided[], alsoNeeded: string | undefined): void {
  if (places.length === 0) return;
  const declaration = places.find(({ required }) => required);
  const fixed = places.find(({ obstacle }) => obstacle);
  throw new DowseError(
    "undecided",
    `Nothing was written: ${counted(places.length, "use is", "uses are")} undecided.\n${listedLines(places.map(describe), LISTED)}`,
    [
      `Repeat with ${HOW_TO_DECIDE}.`,
      declaration && `${declaration.path}:${declaration.line} declares the symbol, so it cannot be skipped.`,
      fixed && `Files such as ${fixed.path} (${fixed.obstacle}) can only be skipped.`,
      alsoNeeded && `Pass ${alsoNeeded} too.`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

function namedBy<Place extends Undecided>(
  item: string,
  places: readonly Place[],
  isAlone: boolean,
): readonly Place[] {
  if (isAlone && item === "rename") return places;
  if (isAlone && item === "skip") return [];
  const named = item.split(",").map((written) => {
    const wanted = written.trim().replace(/^\.\//, "");
    return places.filter(({ path, line, column }) =>
      [path, `${path}:${line}`, `${path}:${line}:${column}`].includes(wanted),
    );
  });
  if (named.every((some) => some.length > 0)) return named.flat();
  throw new DowseError(
    "bad_input",
    `Nothing was written: "${item.slice(0, 200)}" names no undecided place`,
    `A preview without it lists them. Then pass ${HOW_TO_DECIDE}.`,
  );
}

function describe({ path, line, column, reason, text }: Undecided): string {
  return `${path}:${line}:${column}: [${reason}] ${text}`;
}
