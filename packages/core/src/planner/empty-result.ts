import type { Request } from "../request/request.ts";
import type { Strategy } from "../request/search-mode.ts";
import type { Filters } from "../schema/fields.ts";
import type { Query } from "../schema/query-fields.ts";
import { noteHiddenMatches, noteUnseen, quietly } from "./omissions.ts";
import { listCandidates } from "./select.ts";

const NAME_FILTERS = ["filePattern", "excludePattern", "fileType", "language", "intent"] as const;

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
