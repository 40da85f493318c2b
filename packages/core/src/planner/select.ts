// How every operation gets its files.

import { sep } from "node:path";
import { wayTo } from "@dowse/base";
import { asciiNeedles, mapNeedles } from "@dowse/engine";
import {
  compareFiles,
  compileFilters,
  keepsAscii,
  type Source,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import type { Candidates, FileScope, Narrowing, Request, Selection } from "../request/request.ts";
import { reportHiddenText } from "./malformed-code.ts";

/** The files that a query covers, as of now, ready to be read. */
export async function selectFiles(
  request: Request,
  filters: FileScope,
  narrowing?: Narrowing,
): Promise<Selection> {
  const { source, names, read } = await listCandidates(request, filters, narrowing);
  return { source, files: await read(names) };
}

/** The same by name alone, for a caller that reads none of them or may stop early. */
export async function listCandidates(
  request: Request,
  filters: FileScope,
  narrowing: Narrowing = {},
): Promise<Candidates> {
  if (filters.paths) {
    const { paths, ...others } = filters;
    const parts: Candidates[] = [];
    for (const path of paths) parts.push(await listCandidates(request, { ...others, path }, narrowing));
    return joined(parts);
  }
  const { encoding } = request;
  const { containing, regex, only } = narrowing;
  if (containing && encoding !== undefined && encoding !== "utf-8") {
    // Engines, indexes and servers know files as UTF-8, so only their ASCII can rule one out.
    // A word's neighbour may be half of a character that reads as a letter.
    const inText = mapNeedles(asciiNeedles(containing), ({ isWord: _isWord, ...needle }) => needle);
    return select(request, filters, { only, containing: keepsAscii(encoding) ? inText : undefined });
  }
  const candidates = await select(request, filters, narrowing);
  if (containing && !regex) await reportHiddenText(request, candidates.source, candidates.names, containing);
  return candidates;
}

/** Each file once, named from the first part's source. */
function joined(parts: readonly Candidates[]): Candidates {
  const first = parts[0] as Candidates;
  const byPath = new Map<string, SourceFile>();
  for (const { source, names } of parts) {
    for (const file of names) {
      const path = source === first.source ? file.path : wayTo(first.source.root, source.absolute(file.path));
      byPath.set(path, path === file.path ? file : sourceFile(path));
    }
  }
  const reader = parts.find(({ isRemote }) => isRemote) ?? first;
  return { ...reader, source: first.source, names: [...byPath.values()].sort(compareFiles) };
}

async function select(request: Request, given: FileScope, narrowing: Narrowing): Promise<Candidates> {
  const place = request.access.locate(given.path);
  const { source } = place;
  const filters = withRelativeGlobs(given, source);
  if (!place.isFile) return request.files.select(request, place, filters, narrowing);
  const file = sourceFile(place.path);
  const isWanted =
    !filters.hiddenOnly &&
    (compileFilters(filters, "", source.root)?.(file) ?? true) &&
    (narrowing.only?.(file) ?? true);
  return { source, names: isWanted ? [file] : [], read: async (files) => files as SourceFile[] };
}

/** Agents often write paths in full, and globs are matched against paths from the root. */
function withRelativeGlobs(filters: FileScope, { root }: Source): FileScope {
  const prefix = `${root.replaceAll(sep, "/")}/`;
  const relative = (glob: string): string => {
    const sign = glob.startsWith("!") ? "!" : "";
    return glob.startsWith(prefix, sign.length) ? `${sign}/${glob.slice(sign.length + prefix.length)}` : glob;
  };
  const { filePattern, excludePattern } = filters;
  return {
    ...filters,
    filePattern: filePattern?.map(relative),
    excludePattern: excludePattern?.map(relative),
  };
}

/** The files from the one that results show as `shownPath` onwards, for resuming a paged query. */
export function filesFrom(
  { source, names }: Candidates,
  ...shownPaths: (string | undefined)[]
): SourceFile[] {
  const starts = shownPaths.flatMap((path) => (path === undefined ? [] : sourceFile(source.unshown(path))));
  return starts.length === 0
    ? names
    : names.filter((file) => starts.every((start) => compareFiles(file, start) >= 0));
}
