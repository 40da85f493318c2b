import { DowseError } from "@dowse/base";
import type { Filters } from "../operation/fields.ts";
import { counted } from "../operation/style.ts";
import type { Call } from "../request/call.ts";
import type { Query } from "../request/query-fields.ts";
import type { Strategy } from "../request/search-mode.ts";
import { type FileScope, selectFiles } from "./select.ts";

const NAME_FILTERS = ["filePattern", "excludePattern", "fileType", "language", "intent"] as const;

/** Says why a search may have found nothing, so that the next call can be the right one. */
export async function explainEmptySearch(call: Call, query: Query, strategy: Strategy): Promise<void> {
  const hidden: string[] = [];
  // Apart from the rest, since a pattern need not be valid in the languages of the hidden files.
  if (!query.includeHidden) {
    await aside(call, async (quiet) => {
      const elsewhere: Query & FileScope = { ...query, includeHidden: true, hiddenOnly: true };
      const search = await quiet.startSearch(elsewhere);
      for await (const [path] of search.counts("lines")) hidden.push(path);
    });
  }
  await aside(call, async (quiet) => {
    if (hidden.length > 0) {
      call.warn(
        `${counted(hidden.length, "hidden file")} would match, such as ${hidden[0]}. Set includeHidden (--hidden).`,
      );
    } else if (!(await explainEmptyFileSet(call, quiet, query))) await strategy.hintAtEmptiness();
  });
  call.explain("looked for the reason that nothing was found");
}

export async function explainEmptyListing(call: Call, filters: Filters): Promise<void> {
  await aside(call, (quiet) => explainEmptyFileSet(call, quiet, filters, true));
}

async function explainEmptyFileSet(
  call: Call,
  quiet: Call,
  filters: Filters,
  always = false,
): Promise<boolean> {
  const given = NAME_FILTERS.filter((name) => filters[name] !== undefined);
  const hasFiles = async (changes: Filters): Promise<boolean> =>
    (await selectFiles(quiet, { ...filters, ...changes })).files.length > 0;
  // Listing a whole tree again just to learn that it has files would slow every search that finds nothing.
  if ((given.length === 0 && filters.path === undefined && !always) || (await hasFiles({}))) return false;
  // What could not be read is named already, and may well hold files.
  if (call.skipped.size > 0) return true;
  const subject =
    given.length > 0
      ? `No file passes ${given.map((name) => `${name} ${filters[name]}`).join(" and ")}`
      : "There are no files here";
  if (await hasFiles({ includeHidden: true }))
    call.warn(`${subject}, apart from hidden ones. Set includeHidden (--hidden).`);
  else if (await hasFiles({ includeHidden: true, noIgnore: true }))
    call.warn(`${subject}, apart from ignored ones. Set noIgnore (--no-ignore).`);
  else
    call.warn(
      `${subject}.${filters.filePattern ? " A glob without a slash matches names at any depth; * does not cross a slash, and ** does." : ""}`,
    );
  return true;
}

/** Extra work whose skipped files and failures are no fault of the answer itself. */
async function aside(call: Call, work: (quiet: Call) => Promise<unknown>): Promise<void> {
  const quiet = call.aside();
  quiet.memo = call.memo;
  try {
    await work(quiet);
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
  } finally {
    quiet.end();
  }
}
