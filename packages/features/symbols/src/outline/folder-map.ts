import { addTo } from "@dowse/base";
import { excerpt, type Request } from "@dowse/core";
import { CALLABLE_KINDS, MEMBER_KINDS, TYPE_KINDS } from "@dowse/engine";
import { Tier } from "@dowse/sources";
import { FolderSurvey, type SurveyedFile, type TopDefinition } from "./folder-survey.ts";
import type { OutlinedFile, OutlinedSymbol, OutlineInput, OutlineOutput } from "./operation.ts";
import { isWanted, outlined } from "./outline-file.ts";
import { fileHeading, packageRow, symbolRow } from "./render.ts";

const DEFAULT_TOKENS = { text: 2_500, json: 10_000 };
const SIGNATURE_LENGTH = 100;
/** For the first and last lines. */
const RESERVED_CHARACTERS = 130;
const OVERVIEW_HEADING = 45;
/** The most of the budget that each part may take. Definitions get whatever is left. */
const SHARES = { packages: 0.25, calls: 0.15, everyFile: 0.45, unlisted: 0.1 };

export async function mapFolder(input: OutlineInput, request: Request): Promise<OutlineOutput> {
  const survey = await FolderSurvey.of(request, input.path);
  const tokens = input.budget ?? DEFAULT_TOKENS[request.budget.isJson ? "json" : "text"];
  const given = request.budget
    .atMost(tokens, "tokens")
    .less(RESERVED_CHARACTERS + request.report.warnings.join("Incomplete: ").length);
  const isFiltered = input.name !== undefined || input.kinds !== undefined;

  const overview =
    request.access.locate(input.path).path === "" && !isFiltered
      ? await (await import("./packages.ts")).packagesIn(
          request,
          survey.source,
          [...survey.files.keys()],
          given.share(SHARES.packages),
        )
      : undefined;
  const whole = given
    .after(overview?.packages ?? [], (one) => packageRow(one))
    .less(overview ? OVERVIEW_HEADING : 0);
  const headingOf = ({ file, heuristic }: SurveyedFile): OutlinedFile => ({
    path: survey.source.shown(file.path),
    symbols: [],
    ...(heuristic && { heuristic }),
  });

  const outgoing = isFiltered ? [] : survey.outgoing.list();
  const firstTo = new Map(outgoing.toReversed().map((call) => [call.to, call]));
  const callText = (call: (typeof outgoing)[number]): string =>
    `${firstTo.get(call.to) === call ? `Calls that leave it: ${call.to}: ` : ""}${call.name} ×${call.count}`;
  const calls = whole.share(SHARES.calls).fit(outgoing, callText);

  const definitions = ranked(survey).filter(({ definition }) => isWanted(definition.symbol, input));
  const holders = new Set(definitions.map(({ file }) => file));
  const all = [...survey.files.values()].filter((file) => !isFiltered || holders.has(file));
  const listsEveryFile = whole.share(SHARES.everyFile).holds(all.map(headingOf), fileHeading);
  const listed = new Map<SurveyedFile, OutlinedSymbol[]>(listsEveryFile ? all.map((file) => [file, []]) : []);
  let room = (
    listsEveryFile ? whole.after(all.map(headingOf), fileHeading) : whole.share(1 - SHARES.unlisted)
  ).after(calls, callText);
  for (const { file, definition, usedIn } of definitions) {
    const { id, symbol } = definition;
    const shown = {
      ...outlined(id, symbol, 0),
      signature: excerpt(symbol.signature, SIGNATURE_LENGTH),
      usedIn,
    };
    const left = room
      .after([shown], (one) => `  ${symbolRow(one)}`)
      .after(listed.has(file) ? [] : [headingOf(file)], fileHeading);
    if (left.limit < 0) break;
    room = left;
    addTo(listed, file, shown);
  }
  const bare = all.filter((file) => !listed.has(file));
  // With only documents to show, those at the top say most about the rest.
  const depthOf = ({ file }: SurveyedFile): number => file.path.split("/").length;
  if (survey.definitionCount === 0) bare.sort((a, b) => depthOf(a) - depthOf(b));
  for (const file of bare.slice(0, room.fit(bare.map(headingOf), fileHeading).length)) listed.set(file, []);

  const files = all.flatMap((file): OutlinedFile[] => {
    const symbols = listed.get(file)?.sort((a, b) => a.line - b.line);
    return symbols ? [{ ...headingOf(file), symbols }] : [];
  });
  const folders = foldersOf(
    all.filter((file) => !listed.has(file)).map(({ file }) => file.path),
    request.access.locate(input.path).path,
  ).map(([folder, fileCount]) => ({ path: `${survey.source.shown(folder) || "."}/`, fileCount }));
  const unlisted = whole.share(SHARES.unlisted).fit(folders, ({ path, fileCount }) => `${path} ${fileCount}`);
  return {
    ...overview,
    files,
    fileCount: all.length,
    symbolCount: isFiltered ? definitions.length : survey.definitionCount,
    calls,
    ...(unlisted.length > 0 && { unlisted }),
  };
}

/** By how many other files use the name, shared among its namesakes. Each further one from a file counts for less. */
function ranked({ files, users, definers }: FolderSurvey) {
  const scored = [...files.values()].flatMap((file) =>
    file.definitions
      .map((definition) => {
        const { symbol, isPublic, isUsedAtHome } = definition;
        const usedIn = isPublic ? (users.get(symbol.name) ?? 0) - Number(isUsedAtHome) : 0;
        const share =
          usedIn / (definers.get(symbol.name) ?? 1) ** 2 + (isPublic ? 0.1 : 0.01) * (isUsedAtHome ? 4 : 1);
        return { file, definition, usedIn, score: share * weightOf(definition, file) };
      })
      .sort((a, b) => b.score - a.score)
      .map((entry, place) => ({ ...entry, score: entry.score / (1 + place / 4) })),
  );
  return scored.sort((a, b) => b.score - a.score);
}

/** Short names and those of members are mostly used for something else. */
function weightOf({ symbol: { kind, name } }: TopDefinition, { file }: SurveyedFile): number {
  const ofKind = MEMBER_KINDS.has(kind) ? 0.2 : TYPE_KINDS.has(kind) || CALLABLE_KINDS.has(kind) ? 1 : 0.5;
  const ofName = /^[a-z]{1,6}$/.test(name) ? 0.2 : 1;
  return ofKind * ofName * (file.tier === Tier.source ? 1 : 0.05);
}

/** The subfolders of `folder` that hold these paths, fullest first. */
function foldersOf(paths: readonly string[], folder: string): [string, number][] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const end = path.indexOf("/", folder.length + 1);
    const holder = end === -1 ? folder : path.slice(0, end);
    counts.set(holder, (counts.get(holder) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}
