// What an answer says of the files that it did not cover.

import { homedir } from "node:os";
import { counted, DowseError, listed } from "@dowse/base";
import { aside, type FileScope, type Request } from "../request/request.ts";
import { type Strategy, startSearch } from "../request/search-mode.ts";
import type { Filters } from "../schema/fields.ts";
import type { Query } from "../schema/query-fields.ts";
import { listCandidates } from "./select.ts";

const NAME_FILTERS = ["filePattern", "excludePattern", "fileType", "language", "intent"] as const;

const NAMED = 3;

/** Gives `work` the same search over just the hidden files, unless the query covers them already. */
export async function searchHiddenFiles(
  request: Request,
  query: Query,
  work: (search: Strategy) => Promise<void>,
): Promise<void> {
  if (query.includeHidden) return;
  const elsewhere: Query & FileScope = { ...query, includeHidden: true, hiddenOnly: true };
  // Apart from the rest, since a pattern need not be valid in the languages of the hidden files.
  await quietly(request, async (quiet) => work(await startSearch(quiet, elsewhere)));
}

/** Counts the hidden files that match, and returns whether there are any. */
export async function noteHiddenMatches(request: Request, query: Query): Promise<boolean> {
  const paths: string[] = [];
  await searchHiddenFiles(request, query, async (search) => {
    for await (const [path] of search.counts("lines")) paths.push(path);
  });
  noteHidden(request, paths);
  return paths.length > 0;
}

/** For a listing: counts the hidden files that pass its filters. */
export async function noteHiddenNames(request: Request, filters: Filters): Promise<void> {
  const { source, path } = request.access.locate(filters.path);
  if (filters.includeHidden || hasHugeHiddenFolders(source.absolute(path))) return;
  await quietly(request, async (quiet) => {
    const hidden = await listCandidates(quiet, { ...filters, includeHidden: true, hiddenOnly: true });
    noteHidden(
      request,
      hidden.names.map((file) => hidden.source.shown(file.path)),
    );
  });
}

function noteHidden(request: Request, paths: readonly string[]): void {
  if (paths.length === 0) return;
  request.report.add(
    "left_out",
    `${counted(paths.length, "hidden file")} would match, such as ${paths[0]}. Set includeHidden (--hidden).`,
  );
}

/** The same for an answer that has matches. A ranking has no set of them to be missing from. */
export async function noteMoreHiddenMatches(request: Request, query: Query): Promise<void> {
  const { source, path } = request.access.locate(query.path);
  if (query.type !== "ranked" && !hasHugeHiddenFolders(source.absolute(path)))
    await noteHiddenMatches(request, query);
}

export function noteHiddenDefinitions(
  request: Request,
  name: string,
  filters: Filters,
  exact: boolean,
): Promise<void> {
  return noteMoreHiddenMatches(request, {
    ...filters,
    type: "symbol",
    query: name,
    wordMatch: exact,
    caseSensitive: exact,
  });
}

/** The home folder's hidden files are mostly caches, too large to read on the off chance. */
export function hasHugeHiddenFolders(folder: string): boolean {
  return folder === homedir();
}

/** It never depends on what they hold, or a caller could learn a secret one guess at a time. */
export async function noteWithheld(request: Request, filters: Filters): Promise<void> {
  if (filters.paths) return forEachPath(request, filters, noteWithheld);
  const place = request.access.locate(filters.path);
  if (request.access.allowSecrets || place.isFile) return;
  await quietly(request, async (quiet) => {
    const count = await request.files.countWithheld?.(quiet, place, filters);
    if (!count) return;
    const hint = request.access.neverSecrets ? "" : " --allow-secrets includes such files.";
    request.report.add("left_out", `Left out ${counted(count, "file")} that may hold secrets.${hint}`);
  });
}

/** Names the places that an empty answer did not enter, and counts the files withheld from it. */
export async function noteUnseen(request: Request, filters: Filters): Promise<void> {
  if (filters.paths) return forEachPath(request, filters, noteUnseen);
  const place = request.access.locate(filters.path);
  if (place.isFile || place.source.only) return;
  await noteWithheld(request, { ...filters, includeHidden: true });
  await quietly(request, async (quiet) => {
    const unentered = await request.files.unentered?.(quiet, place, filters);
    const note = (paths: string[] = [], what: string, advice: string): void => {
      const shown = paths.map((path) => place.source.shown(path));
      if (shown.length > 0)
        request.report.add("left_out", `Not searched, ${what}: ${listed(shown, NAMED)}. ${advice}`);
    };
    note(
      unentered?.repositories,
      "being an ignored repository",
      "Name it as path, or set noIgnore (--no-ignore).",
    );
    const linkAdvice = request.access.confined
      ? "Name it as path, if it leads into a root."
      : "Name it as path.";
    note(unentered?.linkedFolders, "being a link to a folder", linkAdvice);
    note(unentered?.absent, "being outside this sparse checkout", "Target git:HEAD has every file.");
  });
}

async function forEachPath(
  request: Request,
  { paths = [], ...filters }: Filters,
  note: typeof noteUnseen,
): Promise<void> {
  for (const path of paths) await note(request, { ...filters, path });
}

/** Extra work whose skipped files and failures are no fault of the answer itself. */
export async function quietly(request: Request, work: (quiet: Request) => Promise<unknown>): Promise<void> {
  try {
    await work(aside(request));
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
  }
}

/** Says why a search may have found nothing, so that the next call can be the right one. */
export async function explainEmptySearch(request: Request, query: Query, strategy: Strategy): Promise<void> {
  const hasHiddenMatches = await noteHiddenMatches(request, query);
  await noteUnseen(request, query);
  await quietly(request, async (quiet) => {
    if (!hasHiddenMatches && !(await explainEmptyFileSet(request, quiet, query)))
      await strategy.hintAtEmptiness();
  });
  request.report.explain("looked for the reason that nothing was found");
}

export async function explainEmptyListing(request: Request, filters: Filters): Promise<void> {
  await quietly(request, (quiet) => explainEmptyFileSet(request, quiet, filters, true));
}

async function explainEmptyFileSet(
  request: Request,
  quiet: Request,
  filters: Filters,
  always = false,
): Promise<boolean> {
  const given = NAME_FILTERS.filter((name) => filters[name] !== undefined);
  const hasFiles = async (changes: Filters): Promise<boolean> =>
    (await listCandidates(quiet, { ...filters, ...changes })).names.length > 0;
  // Listing a whole tree again just to learn that it has files would slow every search that finds nothing.
  if (
    (given.length === 0 && (filters.path ?? filters.paths) === undefined && !always) ||
    (await hasFiles({}))
  )
    return false;
  // What could not be read is named already, and may well hold files.
  if (request.report.hasSkipped()) return true;
  const subject =
    given.length > 0
      ? `No file passes ${given.map((name) => `${name} ${filters[name]}`).join(" and ")}`
      : "There are no files here";
  if (await hasFiles({ includeHidden: true }))
    request.report.add("left_out", `${subject}, apart from hidden ones. Set includeHidden (--hidden).`);
  else if (await hasFiles({ includeHidden: true, noIgnore: true }))
    request.report.add("left_out", `${subject}, apart from ignored ones. Set noIgnore (--no-ignore).`);
  else
    request.report.add(
      "hint",
      `${subject}.${filters.filePattern ? " A glob without a slash matches names at any depth; * does not cross a slash, and ** does." : ""}`,
    );
  return true;
}
