import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { counted } from "@dowse/base";
import { describeNeedles, type Listing, type Needles, requiresNothing, type Skipped } from "@dowse/engine";
import type { TextIndex } from "@dowse/index";
import {
  compareFiles,
  compileFilters,
  hiddenTest,
  isSecretPath,
  type Place,
  type Source,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import type { Candidates, FileProvider, FileScope, Narrowing, Request } from "../request/request.ts";
import type { Filters } from "../schema/fields.ts";

interface Listed {
  files: SourceFile[];
  skipped: Skipped[];
  /** For `--explain`. */
  how: string;
  indexed?: number;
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
  /** An empty search asks next whether hidden files match, and one walk can answer both. */
  private readonly walks = new Map<string, { answer: Listing; engine: string }>();
  /** Stored indexes that this request has checked against the disk, by root. */
  private readonly checked = new Map<string, TextIndex>();

  async select(
    request: Request,
    place: Place,
    filters: FileScope,
    { containing, only }: Narrowing,
  ): Promise<Candidates> {
    const { source } = place;
    const passesFilters = compileFilters(filters, place.path);
    const isWanted = (file: SourceFile): boolean =>
      (!filters.hiddenOnly || `/${file.path.slice(place.path.length)}`.includes("/.")) &&
      (passesFilters?.(file) ?? true) &&
      (only?.(file) ?? true);
    const needles = containing && !requiresNothing(containing) ? containing : undefined;
    const listed =
      listGranted(request, source) ??
      (await this.listByIndex(request, place, filters, needles)) ??
      // Reading every file during the walk is wasted when names will rule most of them out.
      (await this.listByEngine(request, place, filters, passesFilters ? undefined : needles));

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
    return { source, names, indexed: listed.indexed, read: async (files) => files as SourceFile[] };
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

  private async listByIndex(
    request: Request,
    { source, path: folder }: Place,
    { includeHidden = false, noIgnore = false }: Filters,
    containing: Needles | undefined,
  ): Promise<Listed | undefined> {
    const { store, access, report } = request;
    if (noIgnore || !isIndexed(request, source.root)) return undefined;
    // With no watcher, proving an index fresh takes as long as scanning.
    const index = store.longLived
      ? store.open((await import("./text-indexes.ts")).TextIndexes).of(source)
      : this.checked.get(source.root);
    if (!index) return undefined;
    const selected = await index.select({
      folder,
      includeHidden,
      includeSecrets: access.allowSecrets,
      containing,
    });
    if (typeof selected === "string") {
      report.explain(`passed over the index, because ${selected}`);
      return undefined;
    }
    const { files, skipped, of } = selected;
    return { files, skipped, indexed: of, how: `the index kept ${files.length} of ${counted(of, "file")}` };
  }

  private async listByEngine(
    request: Request,
    { source, path: folder }: Place,
    { includeHidden = false, ...filters }: Filters,
    containing: Needles | undefined,
  ): Promise<Listed> {
    // A target holds only what was committed or published, and ignore files, its own or those above it, must hide none of that.
    const noIgnore = filters.noIgnore === true || request.access.target !== undefined;
    // The home folder's hidden files are mostly caches, too large to read on the off chance.
    const addsHidden = !includeHidden && containing !== undefined && source.absolute(folder) !== homedir();
    const walk = {
      root: source.root,
      folder,
      includeHidden: includeHidden || addsHidden,
      noIgnore,
      containing,
    };
    const key = JSON.stringify(walk);
    const { answer, engine } =
      this.walks.get(key) ??
      (await request.store.engines.ask(request, "listing", (one) =>
        one.listFiles?.({ ...walk, signal: request.signal }),
      ));
    if (addsHidden) this.walks.set(key, { answer, engine });

    const isWithheld = withheldFrom(request, source);
    const isHidden = addsHidden ? hiddenTest(source.root, folder, noIgnore) : undefined;
    const isListed = (path: string): boolean => !isWithheld(path) && !isHidden?.(path);
    const files = answer.paths.filter(isListed).map(sourceFile).sort(compareFiles);
    const holding = answer.narrowed && containing ? ` that may hold ${describeNeedles(containing)}` : "";
    return {
      files,
      skipped: answer.skipped.filter(({ path }) => isListed(path)),
      how: `${engine} listed ${counted(files.length, "file")}${holding}`,
    };
  }
}

/** For a source of which only a few files were granted. Its folder may be of any size, and is never walked. */
function listGranted(request: Request, source: Source): Listed | undefined {
  if (!source.only) return undefined;
  const isWithheld = withheldFrom(request, source);
  const paths = source.only.filter((path) => !isWithheld(path) && existsSync(source.absolute(path)));
  return { files: paths.map(sourceFile).sort(compareFiles), skipped: [], how: "the roots name each file" };
}

function isIndexed({ store, access }: Request, root: string): boolean {
  return store.indexing && !access.target && store.roots.includes(root) && access.folders.includes(root);
}
