import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import { pacer } from "@dowse/base";
import {
  areAscii,
  asciiNeedles,
  describeNeedles,
  holdsNeedles,
  type Listing,
  MAX_PARSED_BYTES,
  type Needles,
  requiresNothing,
  type Skipped,
} from "@dowse/engine";
import type { TextIndex } from "@dowse/index";
import { languageOfPath } from "@dowse/languages";
import type { Regex } from "@dowse/regex";
import {
  compareFiles,
  compileFilters,
  decodeText,
  type FileTest,
  hiddenTest,
  isMalformed,
  keepsAscii,
  type Place,
  readListedFile,
  type Source,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import type { Filters } from "../operation/fields.ts";
import { counted } from "../operation/style.ts";
import type { Call } from "../request/call.ts";
import { skipInvalidBytes } from "../request/invalid-bytes.ts";
import { withheldFrom } from "../request/withheld.ts";

export interface Selection {
  source: Source;
  /** In result order. */
  files: SourceFile[];
  /** How many files the live index holds, if it made this selection. */
  indexed?: number | undefined;
  /** Set if the files are on a server. Each must be called before reading, and returns those that can now be read. */
  download?(files: readonly SourceFile[]): Promise<SourceFile[]>;
  downloadForParsing?(files: readonly SourceFile[]): Promise<SourceFile[]>;
}

export interface Narrowing {
  containing?: Needles | undefined;
  /** What `containing` came from, for a server that can run it. The caller then scans for it with `TextScan`. */
  regex?: Regex | undefined;
  only?: FileTest | undefined;
}

export interface RemoteFiles {
  select(call: Call, place: Place, filters: FileScope, narrowing: Narrowing): Promise<Selection>;
}

export interface FileScope extends Filters {
  /** Leave out the files that would be selected without `includeHidden`, because they have been searched. */
  hiddenOnly?: boolean;
}

/**
 * The files that a query covers, as of now. `containing` lets files that cannot satisfy it be left out; some that
 * do not may remain. `only` is a further test on paths. Binary files are included: only reading tells.
 */
export async function selectFiles(
  call: Call,
  given: FileScope,
  narrowing: Narrowing = {},
): Promise<Selection> {
  const { encoding } = call;
  const { containing, regex, only } = narrowing;
  if (containing && encoding !== undefined && encoding !== "utf-8") {
    // Engines, indexes and servers know files as UTF-8, so only their ASCII can rule one out.
    return select(call, given, {
      only,
      containing: keepsAscii(encoding) ? asciiNeedles(containing) : undefined,
    });
  }
  const selection = await select(call, given, narrowing);
  if (containing && !regex) await reportInvalidBytes(call, selection, containing);
  return selection;
}

/** Names the files in which text that is not ASCII could be hiding among invalid bytes. */
async function reportInvalidBytes(call: Call, { source, files }: Selection, sought: Needles): Promise<void> {
  if (call.encoding !== undefined || areAscii(sought)) return;
  const ascii = asciiNeedles(sought);
  const pause = pacer(call.signal);
  for (const { path, form = "malformed" } of files) {
    if (form !== "malformed" || !languageOfPath(path)) continue;
    await pause();
    const file = readListedFile(source.absolute(path), MAX_PARSED_BYTES, { borrow: true });
    const text = "bytes" in file && isMalformed(file.bytes, undefined) && decodeText(file.bytes, undefined);
    if (text && holdsNeedles(text, ascii)) skipInvalidBytes(call, source, path);
  }
}

async function select(
  call: Call,
  given: FileScope,
  { containing, regex, only }: Narrowing,
): Promise<Selection> {
  const place = call.locate(given.path);
  const { source } = place;
  const filters = withRelativeGlobs(given, source);
  const passesFilters = compileFilters(filters, place.isFile ? "" : place.path);
  const isInScope: FileTest = ({ path }) =>
    !filters.hiddenOnly || `/${path.slice(place.path.length)}`.includes("/.");
  const isWanted: FileTest = (file) =>
    isInScope(file) && (passesFilters?.(file) ?? true) && (only?.(file) ?? true);
  if (place.isFile) return { source, files: [sourceFile(place.path)].filter(isWanted) };
  if (call.workspace.remote)
    return call.workspace.remote.select(call, place, filters, { containing, regex, only });

  const needles = containing && !requiresNothing(containing) ? containing : undefined;
  const found =
    (await listByIndex(call, place, filters, needles)) ??
    // Reading every file during the walk is wasted when names will rule most of them out.
    (await listByEngine(call, place, filters, passesFilters ? undefined : needles));

  // What could not be listed may be a folder, so only an exclusion shows that it is not wanted.
  const isIncluded = compileFilters({ excludePattern: filters.excludePattern }, place.path);
  const skipped = found.skipped.filter(({ path }) => isIncluded?.(sourceFile(path)) ?? true);
  const files = found.files.filter((file) => {
    if (!isWanted(file)) return false;
    // A file that the index has read has a name that works.
    const misnamed = !file.form && file.path.includes("\ufffd") && !existsSync(source.absolute(file.path));
    if (misnamed) skipped.push({ path: file.path, reason: "its name is not valid UTF-8" });
    return !misnamed;
  });
  call.skip(source, skipped);
  call.explain(`${found.how}; ${counted(files.length, "file")} after filters`);
  return { source, files, indexed: found.indexed };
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

/**
 * For a call that will select from a whole root many times. With no watcher, it checks a stored index against the
 * disk once, which costs about one scan and saves one for each selection.
 */
export async function prepareForManySelections(call: Call, source: Source): Promise<void> {
  const { workspace } = call;
  if (!workspace.indexing || workspace.options.longLived || !workspace.roots.sources.includes(source)) return;
  const { filterPath, TextIndex } = await import("@dowse/index");
  const { cacheDir } = workspace.host;
  if (!existsSync(filterPath(cacheDir, source.root))) return;
  const index = new TextIndex(source.root, cacheDir, {
    watch: false,
    excludes: withheldFrom(workspace, source),
  });
  await index.update(call.signal);
  call.memo.set(sweptKey(source), index);
  call.explain("checked the stored index against the disk");
}

function sweptKey({ root }: Source): string {
  return `swept index ${root}`;
}

interface Found {
  files: SourceFile[];
  skipped: Skipped[];
  how: string;
  indexed?: number;
}

async function listByIndex(
  call: Call,
  { source, path: folder }: Place,
  { includeHidden = false, noIgnore = false }: Filters,
  containing: Needles | undefined,
): Promise<Found | undefined> {
  const { workspace } = call;
  if (!workspace.indexing || noIgnore || !workspace.roots.sources.includes(source)) return undefined;
  // With no watcher, proving an index fresh takes as long as scanning.
  const index = workspace.options.longLived
    ? workspace.open((await import("./text-indexes.ts")).TextIndexes).of(source)
    : (call.memo.get(sweptKey(source)) as TextIndex | undefined);
  if (!index) return undefined;
  const selected = await index.select({ folder, includeHidden, containing });
  if (typeof selected === "string") {
    call.explain(`passed over the index, because ${selected}`);
    return undefined;
  }
  const { files, skipped, of } = selected;
  return { files, skipped, indexed: of, how: `the index kept ${files.length} of ${counted(of, "file")}` };
}

async function listByEngine(
  call: Call,
  { source, path: folder }: Place,
  { includeHidden = false, ...filters }: Filters,
  containing: Needles | undefined,
): Promise<Found> {
  // A target holds only what was committed or published, and ignore files, its own or those above it, must hide none of that.
  const noIgnore = filters.noIgnore === true || call.workspace.target !== undefined;
  // An empty search asks next whether hidden files match, and one pass over the tree can answer both.
  // The home folder's hidden files are mostly caches, too large to read on the off chance.
  const peeks = !includeHidden && containing !== undefined && source.absolute(folder) !== homedir();
  const request = { root: source.root, folder, includeHidden: includeHidden || peeks, noIgnore, containing };
  const key = `listing ${JSON.stringify(request)}`;
  const { answer, engine } =
    (call.memo.get(key) as { answer: Listing; engine: string } | undefined) ??
    (await call.workspace.engines.ask(call, "listing", (one) =>
      one.listFiles?.({ ...request, signal: call.signal }),
    ));
  if (peeks) call.memo.set(key, { answer, engine });

  const isWithheld = withheldFrom(call.workspace, source);
  const isHidden = peeks ? hiddenTest(source.root, folder, noIgnore) : undefined;
  const isListed = (path: string): boolean => !isWithheld(path) && !isHidden?.(path);
  const files = answer.paths.filter(isListed).map(sourceFile).sort(compareFiles);
  const holding = answer.narrowed && containing ? ` that may hold ${describeNeedles(containing)}` : "";
  return {
    files,
    skipped: answer.skipped.filter(({ path }) => isListed(path)),
    how: `${engine} listed ${counted(files.length, "file")}${holding}`,
  };
}

/** The files from the one that results show as `shownPath` onwards, for resuming a paged query. */
export function filesFrom({ source, files }: Selection, shownPath: string | undefined): SourceFile[] {
  if (shownPath === undefined) return files;
  const first = sourceFile(source.unshown(shownPath));
  return files.filter((file) => compareFiles(file, first) >= 0);
}
