// What a local search might have read and Zoekt cannot.

import { counted } from "@dowse/base";
import type { FileScope, Request } from "@dowse/core";
import { folderOf, query, splitPath } from "@dowse/zoekt";
import { BINARY_EXTENSIONS, mayBeText } from "./file-names.ts";
import type { ZoektFiles } from "./files.ts";

const IGNORE_FILE = ".sourcegraph/ignore";
const MAX_FILES = 1_000;

export async function noteBlindSpots(
  request: Request,
  remote: ZoektFiles,
  operation: string,
  input: FileScope & { type?: string },
): Promise<void> {
  if (operation === "read" || request.access.locate(input.path).isFile) return;
  // Only a text search reads files whose names say nothing of what they hold.
  const readsAnyFile =
    ["search", "count"].includes(operation) && ["regex", "text"].includes(input.type ?? "regex");
  const [ignored, doubtful] = await Promise.all([
    ignoreFiles(request, remote, input),
    readsAnyFile ? doubtfulBinaries(request, remote, input) : undefined,
  ]);
  // Like any ignore file, it sets the scope of a search.
  if (ignored) request.report.add("left_out", ignored);
  if (doubtful) request.report.add("skipped", doubtful);
}

async function ignoreFiles(
  request: Request,
  remote: ZoektFiles,
  filters: FileScope,
): Promise<string | undefined> {
  const { path } = request.access.locate(filters.path);
  const within = splitPath(path);
  const place = { path: within ? folderOf(within) : path };
  const { files } = await remote.list(request, place, {}, query.files([IGNORE_FILE]), {
    maxFiles: MAX_FILES,
  });
  const [first] = files.map((file) => file.path).sort();
  const others = files.length > 1 ? `, and likewise in ${files.length - 1} more` : "";
  return first && `Zoekt leaves out the files listed in ${first}${others}.`;
}

/** A NUL also marks UTF-16, and one late in a file does not make it binary locally. */
async function doubtfulBinaries(
  request: Request,
  remote: ZoektFiles,
  filters: FileScope,
): Promise<string | undefined> {
  const place = request.access.locate(filters.path);
  const filter = query.and(query.unindexed("binary"), query.filesWithout(BINARY_EXTENSIONS));
  const listing = await remote.list(request, place, filters, filter, { maxFiles: MAX_FILES });
  const files = listing.files.filter((file) => file.omission === "binary" && !mayBeText(file));
  const admitted = remote.admit(request, place, filters, { ...listing, files });
  const [first] = admitted;
  const many = `${listing.isCut ? "at least " : ""}${counted(admitted.length, "file")}, such as ${first?.path},`;
  return first && `Zoekt takes ${admitted.length > 1 ? many : first.path} for binary, as it does UTF-16.`;
}
