// What a rename would change, as plain values. It is an accounting over the text: every whole-word occurrence of the
// name gets exactly one verdict, and one that nothing explains is undecided. So a gap in a grammar or in the resolver
// costs a question to the caller, and not a broken build.

import { posix } from "node:path";
import { DowseError, groupBy } from "@dowse/base";
import { excerpt, type Request } from "@dowse/core";
import type { Position } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { DATA, DOCUMENT, hasFileType, type Source, sourceFile } from "@dowse/sources";
import { forgetParseFailures } from "@dowse/symbols";
import { findSubject } from "../subject.ts";
import { isInFamily, isNested, staysInFolder } from "../unit.ts";
import { findWords, isInText, type Word } from "../words.ts";
import { refuseChangedMeaning, refuseCollisions, refuseInvalidName } from "./collisions.ts";
import { askAboutNamesakes } from "./doubts.ts";
import { type Holder, RenameFiles } from "./files.ts";
import { findGroup, type RenameGroup } from "./group.ts";
import { findMoves, type Move } from "./moves.ts";
import { checkOutsideTies } from "./outside.ts";
import { type SiteDecision, Sites, SOMETHING_ELSE } from "./sites.ts";

const LINE_LENGTH = 120;

export interface Rename {
  source: Source;
  oldName: string;
  files: RenamedFile[];
  moves: Move[];
}

/** How a file stands to the symbol: its code can name it, it may be code that can, or it is neither. */
type Bearing = "code" | "unknown" | "docs" | "data" | "unrelated";

/** `path` says where the symbol is defined. Throws if it must keep its name, or cannot take the new one. */
export async function analyseRename(
  request: Request,
  symbol: string,
  newName: string,
  path?: string,
): Promise<Rename> {
  // One file that was not parsed stops a rename, and the machine may only have been busy.
  forgetParseFailures(request.store);
  let everything!: RenameFiles;
  const subject = await findSubject(request, symbol, path, async (project) => {
    everything = await RenameFiles.open(request, project.source);
    project.coverEverything(everything.unlisted);
  });
  const group = await findGroup(subject, symbol);
  const { project, name } = group;
  if (newName === name)
    throw new DowseError("bad_input", `It is already called ${name}`, "Give a different name.");
  refuseInvalidName(group, newName);
  refuseChangedMeaning(group, newName);
  const outsideDoubts = await checkOutsideTies(group);
  await askAboutNamesakes(group);
  await refuseCollisions(group, newName);

  const holders = await everything.holding(name, (path) =>
    ["code", "unknown"].includes(bearingOf(group, path)),
  );
  const bearings = new Map(holders.map((holder) => [holder, bearingOf(group, holder.path, holder.text)]));
  // Bytes with a NUL are source only if their name says so.
  const texts = holders.filter((holder) => !holder.text.includes("\0") || bearings.get(holder) === "code");
  const resolvable = texts.filter((holder) => !holder.obstacle && bearings.get(holder) === "code");
  const units = await project.include(resolvable.map(({ path }) => path));
  const wordsByPath = await findWords(request, texts, name);

  const home = group.declarations[0].unit.family;
  const unitsByPath = new Map(
    units.filter((unit) => unit.facts.references && unit.family === home).map((unit) => [unit.path, unit]),
  );
  const usesByUnit = groupBy(group.uses, ({ unit }) => unit);
  const files = await project.resolveEach(texts, (holder): RenamedFile => {
    const { path, text } = holder;
    const words = wordsByPath.get(path) as Word[];
    const unit = unitsByPath.get(path);
    if (unit && text !== project.read(path))
      throw new DowseError(
        "conflict",
        `${project.source.shown(path)} changed during the call, so nothing was written`,
        "Run it again.",
      );
    const sites = unit && new Sites(group, unit, text, words, usesByUnit.get(unit) ?? [], outsideDoubts);
    const lines = text.split("\n");
    const occurrences = words.flatMap((word): Occurrence | [] => {
      const verdict = sites
        ? sites.verdictOn(word)
        : unresolvedVerdict(holder, bearings.get(holder) as Bearing, word);
      if (verdict.is === "something else") return [];
      const { line, column, offset } = word;
      const shown = excerpt(lines[line - 1] ?? "", LINE_LENGTH, column - 1).trim();
      return { ...verdict, line, column, offset, text: shown };
    });
    return { ...holder, occurrences };
  });
  const moves = await findMoves(
    group,
    newName,
    texts.filter((holder) => bearings.get(holder) !== "docs"),
  );
  noteEponym(group, moves);
  return {
    source: project.source,
    oldName: name,
    moves,
    files: withOtherSpellings(group, newName, files).filter(({ occurrences }) => occurrences.length > 0),
  };
}

function bearingOf({ declarations }: RenameGroup, path: string, text?: string): Bearing {
  const [first] = declarations;
  const language = languageOfPath(path, text);
  const isRelated =
    isInFamily(language, first.unit.family) || first.unit.resolution.rename?.usedFrom?.test(path);
  const isInReach = declarations.some((one) =>
    isNested(one)
      ? one.unit.path === path
      : !staysInFolder(one) || posix.dirname(one.unit.path) === posix.dirname(path),
  );
  if (isRelated) return isInReach ? "code" : "unrelated";
  if (language ? language.prose : DOCUMENT.test(path)) return "docs";
  if (language) return language.data ? "data" : "unrelated";
  if (DATA.test(path) || sourceFile(path).intent === "fixture") return "data";
  return hasFileType(path) ? "data" : isInReach ? "unknown" : "unrelated";
}

/** For a file in which references are not resolved. */
function unresolvedVerdict({ obstacle }: Holder, bearing: Bearing, word: Word): SiteDecision {
  if (bearing === "docs") return { is: "docs" };
  if (isInText(word)) return { is: word.mention?.kind === "comment" ? "comment" : "string" };
  if (bearing === "unrelated") return SOMETHING_ELSE;
  return bearing === "data"
    ? { is: "string" }
    : { is: "undecided", reason: obstacle ?? "code that dowse cannot read" };
}

function noteEponym(group: RenameGroup, moves: readonly Move[]): void {
  const eponym = group.declarations.find(
    ({ unit, parent }) => parent === undefined && posix.parse(unit.path).name === group.name,
  );
  if (eponym && !moves.some(({ from }) => from === eponym.unit.path))
    group.project.request.report.add(
      "not_changed",
      `The file ${group.project.source.shown(eponym.unit.path)} keeps its name.`,
    );
}

// The uses that spell a symbol's name another way, which no search for the name finds.

/** `files`, with those uses added. One is undecided unless it is resolved and the new name can be spelled likewise. */
function withOtherSpellings(
  group: RenameGroup,
  newName: string,
  files: readonly RenamedFile[],
): RenamedFile[] {
  const { project } = group;
  const [{ kind, unit: home }] = group.declarations;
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

export type Occurrence = SiteDecision &
  Position & {
    offset: number;
    /** The line around it. */
    text: string;
    /** Set if it is not written as the name itself is. */
    spelled?: { from: string; to: string };
  };

export interface RenamedFile extends Holder {
  /** All but those that are shown to be something else. */
  occurrences: Occurrence[];
}
