import { counted, DowseError } from "@dowse/base";
import { aside, type FileScope, type Request } from "../request/request.ts";
import { type Strategy, startSearch } from "../request/search-mode.ts";
import type { Filters } from "../schema/fields.ts";
import type { Query } from "../schema/query-fields.ts";
import { listCandidates } from "./select.ts";

const NAME_FILTERS = ["filePattern", "excludePattern", "fileType", "language", "intent"] as const;

/** Says why a search may have found nothing, so that the next call can be the right one. */
export async function explainEmptySearch(request: Request, query: Query, strategy: Strategy): Promise<void> {
  const hidden: string[] = [];
  // Apart from the rest, since a pattern need not be valid in the languages of the hidden files.
  if (!query.includeHidden) {
    await quietly(request, async (quiet) => {
      const elsewhere: Query & FileScope = { ...query, includeHidden: true, hiddenOnly: true };
      const search = await startSearch(quiet, elsewhere);
      for await (const [path] of search.counts("lines")) hidden.push(path);
    });
  }
  await quietly(request, async (quiet) => {
    if (hidden.length > 0) {
      request.report.add(
        "left_out",
        `${counted(hidden.length, "hidden file")} would match, such as ${hidden[0]}. Set includeHidden (--hidden).`,
      );
    } else if (!(await explainEmptyFileSet(request, quiet, query))) await strategy.hintAtEmptiness();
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
  if ((given.length === 0 && filters.path === undefined && !always) || (await hasFiles({}))) return false;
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

/** Extra work whose skipped files and failures are no fault of the answer itself. */
async function quietly(request: Request, work: (quiet: Request) => Promise<unknown>): Promise<void> {
  try {
    await work(aside(request));
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
  }
}
