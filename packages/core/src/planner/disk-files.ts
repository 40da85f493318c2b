import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { counted } from "@dowse/base";
import {
  anyOf,
  describeNeedles,
  type Listing,
  type ListRequest,
  type Needles,
  requiresNothing,
  type Skipped,
} from "@dowse/engine";
import type { TextIndex } from "@dowse/index";
import {
  compareFiles,
  compileFilters,
  hiddenTest,
  isSecretPath,
  type PassedBy,
  type Place,
  type Source,
  type SourceFile,
  sourceFile,
  surveyTop,
  TrackedFiles,
  type Unentered,
  unenteredAmong,
} from "@dowse/sources";
import type { Candidates, FileProvider, FileScope, Narrowing, Request } from "../request/request.ts";
import type { Filters } from "../schema/fields.ts";
import { hasHugeHiddenFolders } from "./omissions.ts";

interface FolderListing {
  files: SourceFile[];
  /** Those that `includeHidden` would add, if they were listed too. */
  hidden: SourceFile[] | undefined;
  skipped: Skipped[];
  /** All the secret files in the folder, whatever they hold. */
  secrets(includeHidden: boolean): Promise<SourceFile[]> | SourceFile[];
  passedBy(): PassedBy;
  /** For `--explain`. */
  how: string;
  indexed?: number | undefined;
}

/** What engines, which know only the ignore rules, do not tell of a folder. */
interface FolderSurvey extends PassedBy {
  tracked: string[];
}

/** Tests for what no option brings into the file set: the folders that dowse writes, and secret files if withheld. */
export function withheldFrom(
  { store, access }: Pick<Request, "store" | "access">,
  source: Source,
): (path: string) => boolean {
  const isOwnFile = store.ownFilesTest(source.root);
  return (path) =>
    access.target?.excluded?.some((folder) => path.startsWith(`${folder}/`)) ||
    (!access.allowSecrets && isSecretPath(path)) ||
    isOwnFile(path);
}

/** The files of folders on this machine, for one request: from the index where it can be trusted, or else from a walk. */
export class DiskFiles implements FileProvider {
  /** A search asks next what it left out, and the same listing can answer. By folder, and then by needles. */
  private readonly listings = new Map<string, Map<string, FolderListing>>();
  private readonly surveys = new Map<string, FolderSurvey>();
  /** Stored indexes that this request has checked against the disk, by root. */
  private readonly checked = new Map<string, TextIndex>();
  private readonly began = performance.now();

  async select(
    request: Request,
    place: Place,
    filters: FileScope,
    { containing, only }: Narrowing,
  ): Promise<Candidates> {
    const { source } = place;
    const passesFilters = compileFilters(filters, place.path, source.root);
    const isWanted = (file: SourceFile): boolean =>
      (!filters.hiddenOnly || `/${file.path.slice(place.path.length)}`.includes("/.")) &&
      (passesFilters?.(file) ?? true) &&
      (only?.(file) ?? true);
    const needles = containing && !requiresNothing(containing) ? containing : undefined;
    const listed = await this.list(request, place, filters, needles, passesFilters !== undefined);

    // What could not be listed may be a folder, so only an exclusion shows that it is not wanted.
    const isIncluded = compileFilters({ excludePattern: filters.excludePattern }, place.path);
    const skipped = listed.skipped.filter(({ path }) => isIncluded?.(sourceFile(path)) ?? true);
    const names = listed.files.filter((file) => {
      if (!isWanted(file)) return false;
      // A file that the index has read has a name that works.
      const misnamed = !file.form && file.path.includes("\ufffd") && !existsSync(source.absolute(file.path));
      if (misnamed) skipped.push({ path: file.path, reason: "its name is not valid UTF-8" });
      return !misnamed;
    });
    request.report.skip(source, skipped);
    request.report.explain(`${listed.how}; ${counted(names.length, "file")} after filters`);
    const read = async (files: readonly SourceFile[]): Promise<SourceFile[]> => files as SourceFile[];
    return { source, names, indexed: listed.indexed, isAside: filters.hiddenOnly, read };
  }

  async countWithheld(request: Request, place: Place, filters: Filters): Promise<number> {
    const secrets = await (await this.anyListing(request, place, filters)).secrets(
      filters.includeHidden ?? false,
    );
    return secrets.filter(compileFilters(filters, place.path) ?? (() => true)).length;
  }

  async unentered(request: Request, place: Place, filters: Filters): Promise<Unentered> {
    const passed = (await this.anyListing(request, place, filters)).passedBy();
    const { repositories, linkedFolders, absent } = unenteredAmong(place.source.root, place.path, passed);
    const isWithheld = withheldFrom(request, place.source);
    const isIncluded = compileFilters({ excludePattern: filters.excludePattern }, place.path) ?? (() => true);
    const passesFilters = compileFilters(filters, place.path) ?? (() => true);
    const isWanted = (folder: string): boolean => !isWithheld(`${folder}/`) && isIncluded(sourceFile(folder));
    return {
      repositories: repositories.filter(isWanted),
      linkedFolders: linkedFolders.filter(isWanted),
      absent: absent.filter(
        (path) => !isWithheld(path) && (path.endsWith("/") ? isIncluded : passesFilters)(sourceFile(path)),
      ),
    };
  }

  /** With no watcher, checks a stored index against the disk, which costs about one scan and saves one for each selection. */
  async expectManySelections(request: Request, { root }: Source): Promise<void> {
    const { store } = request;
    if (store.longLived || !isIndexed(request, root)) return;
    const { storedIndexOf } = await import("./text-indexes.ts");
    const index = storedIndexOf(store, root);
    if (!index) return;
    await index.update(request.signal);
    this.checked.set(root, index);
    request.report.explain("checked the stored index against the disk");
  }

  private async list(
    request: Request,
    place: Place,
    filters: FileScope,
    needles: Needles | undefined,
    filtersByName: boolean,
  ): Promise<FolderListing> {
    const [scope, sought] = [scopeOf(place, filters), JSON.stringify(needles ?? null)];
    const listings = this.listings.get(scope) ?? new Map<string, FolderListing>();
    const earlier = filters.hiddenOnly ? (listings.get(sought) ?? listings.get("null")) : undefined;
    if (earlier?.hidden) return { ...earlier, files: earlier.hidden, skipped: [] };
    const listed =
      listGranted(request, place.source) ??
      (await this.listByIndex(request, place, filters, needles)) ??
      // Reading every file during the walk is wasted when names will rule most of them out.
      (await this.listByEngine(request, place, filters, filtersByName ? undefined : needles));
    if (!filters.hiddenOnly) this.listings.set(scope, listings.set(sought, listed));
    return listed;
  }

  private async anyListing(request: Request, place: Place, filters: Filters): Promise<FolderListing> {
    const [earlier] = this.listings.get(scopeOf(place, filters))?.values() ?? [];
    return earlier ?? this.list(request, place, filters, undefined, false);
  }

  private async listByIndex(
    request: Request,
    { source, path: folder }: Place,
    { includeHidden = false, noIgnore = false }: Filters,
    containing: Needles | undefined,
  ): Promise<FolderListing | undefined> {
    const { store, access, report } = request;
    if (noIgnore || !isIndexed(request, source.root)) return undefined;
    // For one call, loading an index and proving it fresh takes as long as scanning.
    const index = store.longLived
      ? store.open((await import("./text-indexes.ts")).TextIndexes).of(source)
      : this.checked.get(source.root);
    if (!index) return undefined;
    const selected = await index.select({
      folder,
      includeHidden,
      includeSecrets: access.allowSecrets,
      since: this.began,
      signal: request.signal,
      containing,
    });
    if (typeof selected === "string") {
      report.explain(`passed over the index, because ${selected}`);
      return undefined;
    }
    const { files, hidden, of } = selected;
    const how = `the index kept ${files.length} of ${counted(of, "file")}`;
    return { ...selected, hidden: includeHidden ? undefined : hidden, indexed: of, how };
  }

  private async listByEngine(
    request: Request,
    { source, path: folder }: Place,
    { includeHidden = false, ...filters }: Filters,
    containing: Needles | undefined,
  ): Promise<FolderListing> {
    // A target holds only what was committed or published, and ignore files, its own or those above it, must hide none of that.
    const noIgnore = filters.noIgnore === true || request.access.target !== undefined;
    const { root } = source;
    const withHidden = includeHidden || !hasHugeHiddenFolders(source.absolute(folder));
    const walk = { root, folder, includeHidden: withHidden, noIgnore };
    const key = JSON.stringify([root, folder, noIgnore]);
    const [{ answer, engine }, survey] = await Promise.all([
      askForListing(request, { ...walk, containing: containing && orNotebooks(containing) }),
      // After a turn, by when the engine is usually at work.
      nextTurn().then(() => this.surveys.get(key) ?? surveyOf(walk)),
    ]);
    this.surveys.set(key, survey);
    const withTracked = (paths: readonly string[]): Iterable<string> =>
      survey.tracked.length === 0 ? paths : new Set([...paths, ...survey.tracked]);
    const everyPath = async (): Promise<string[]> =>
      answer.narrowed ? (await askForListing(request, walk)).answer.paths : answer.paths;

    const isWithheld = withheldFrom(request, source);
    const isHidden = hiddenTest(root, folder, noIgnore);
    const [files, hidden]: [SourceFile[], SourceFile[]] = [[], []];
    for (const path of withTracked(answer.paths))
      if (!isWithheld(path)) (includeHidden || !isHidden(path) ? files : hidden).push(sourceFile(path));
    const holding = answer.narrowed && containing ? ` that may hold ${describeNeedles(containing)}` : "";
    return {
      files: files.sort(compareFiles),
      hidden: withHidden && !includeHidden ? hidden.sort(compareFiles) : undefined,
      skipped: answer.skipped.filter(({ path }) => !isWithheld(path) && (includeHidden || !isHidden(path))),
      secrets: async (all) =>
        [...withTracked(await everyPath())]
          .filter((path) => isSecretPath(path) && (all || !isHidden(path)))
          .map(sourceFile),
      passedBy: () => survey,
      how: `${engine} listed ${counted(files.length, "file")}${holding}`,
    };
  }
}

type Walk = Omit<ListRequest, "signal">;

function askForListing(request: Request, walk: Walk): Promise<{ answer: Listing; engine: string }> {
  return request.store.engines.ask(request, "listing", (one) =>
    one.listFiles?.({ ...walk, signal: request.signal }),
  );
}

/** An engine looks at a notebook as it is saved, where the text that is sought may be escaped. */
function orNotebooks(needles: Needles): Needles {
  return mayBeEscaped(needles) ? anyOf([needles, { text: '"cell_type"' }]) : needles;
}

function mayBeEscaped(needles: Needles): boolean {
  // A word may follow the `n` of an escaped line end.
  if ("text" in needles) return needles.isWord || /[^ -~]|["'\\/<>&=]/.test(needles.text);
  return ("all" in needles ? needles.all : needles.any).some(mayBeEscaped);
}

function surveyOf({ root, folder, noIgnore }: Walk): FolderSurvey {
  const { repositories, ...passed } = surveyTop(root, folder, noIgnore);
  return { ...passed, tracked: noIgnore ? [] : new TrackedFiles(root).ignoredIn(folder, repositories) };
}

/** For a source of which only a few files were granted. Its folder may be of any size, and is never walked. */
function listGranted(request: Request, source: Source): FolderListing | undefined {
  if (!source.only) return undefined;
  const isWithheld = withheldFrom(request, source);
  const paths = source.only.filter((path) => !isWithheld(path) && existsSync(source.absolute(path)));
  return {
    files: paths.map(sourceFile).sort(compareFiles),
    hidden: [],
    skipped: [],
    secrets: () => [],
    passedBy: () => ({ folders: [], links: [] }),
    how: "the roots name each file",
  };
}

function scopeOf({ source, path }: Place, { noIgnore = false }: Filters): string {
  return JSON.stringify([source.root, path, noIgnore]);
}

function isIndexed({ store, access }: Request, root: string): boolean {
  return store.indexing && !access.target && store.roots.includes(root) && access.folders.includes(root);
}
