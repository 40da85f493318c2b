// The file set of a Zoekt target, for one call.

import { extname } from "node:path/posix";
import { counted, DowseError } from "@dowse/base";
import {
  type Candidates,
  type FileProvider,
  type FileScope,
  type Narrowing,
  type Request,
  type Snapshot,
  withheldFrom,
} from "@dowse/core";
import { type Needles, NO_NEEDLES, requiresNothing, satisfies } from "@dowse/engine";
import { languageOfPath, languages } from "@dowse/languages";
import {
  compareFiles,
  compileFilters,
  type Place,
  requiredGlobs,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import {
  Cluster,
  type Endpoint,
  explainOmission,
  folderOf,
  type Mirror,
  query,
  type RemoteFile,
  type RemoteListing,
  splitPath,
} from "@dowse/zoekt";

/** Not source code, but text that is often saved as UTF-16. */
const TEXT_EXTENSIONS = "txt csv tsv log ini inf reg rc resx strings xml ps1 psm1 bat cmd sql".split(" ");

const TEXT_GLOBS: readonly string[] = [
  ...TEXT_EXTENSIONS,
  ...languages.flatMap(({ extensions }) => extensions),
].map((one) => `*.${one}`);

export const BINARY_EXTENSIONS: readonly string[] = [
  "png jpg jpeg gif webp avif heic ico icns cur tif tiff bmp psd pdf docx xlsx pptx odt ods",
  "mp3 mp4 m4a mov avi webm wav ogg flac woff woff2 otf ttf ttc eot",
  "zip gz tgz bz2 xz lzma zst br 7z rar tar jar war aar apk whl egg nupkg deb rpm",
  "so dylib dll exe a o lib wasm class pyc mo sqlite sqlite3 parquet npy npz onnx der p12 pfx jks",
].flatMap((row) => row.split(" "));

/** With fewer files than this to download, doing so is quicker than having Zoekt run the regex. */
const WORTH_MATCHING = 500;
const MATCHING_MS = 2_000;
/** Parsing cannot stop at the first page, so it may take only this share of a call's downloads. */
const PARSED_SHARE = 1 / 10;

export class ZoektFiles implements FileProvider {
  /** If set, these downloaded files are the only ones that can be selected. */
  pool: SourceFile[] | undefined;
  /** Whole servers or many files were left out, so any total is only a lower bound. */
  isShort = false;
  private readonly cluster: Cluster;
  private readonly listings = new Map<string, RemoteListing>();
  private readonly known = new Map<string, RemoteFile>();

  constructor(
    private readonly owner: Request,
    readonly endpoint: Endpoint,
    readonly mirror: Mirror,
    /** The stored results that this call continues. */
    private readonly earlier?: Snapshot,
  ) {
    this.cluster = new Cluster(endpoint, owner.signal);
  }

  async select(
    request: Request,
    place: Place,
    filters: FileScope,
    narrowing: Narrowing,
  ): Promise<Candidates> {
    const { containing = NO_NEEDLES, regex, only } = narrowing;
    const { source } = place;
    const isWanted = (file: SourceFile): boolean => only?.(file) ?? true;
    if (this.pool) return { source, names: this.pool.filter(isWanted), read: async (some) => [...some] };

    const mayBeTiny = satisfies(containing, ({ text }) => text.length < 3);
    const list = (content: query.Filter, withinMs?: number): Promise<RemoteListing> =>
      this.list(request, place, filters, query.or(content, this.unsearchable(mayBeTiny)), { withinMs });
    const holding = query.holding(containing);
    let listing = await list(holding);
    const enough = Math.min(WORTH_MATCHING, this.endpoint.maxDownloads);
    const matching =
      regex && (listing.isCut || this.mirror.lacksMoreThan(enough, listing.files)) && query.matching(regex);
    if (matching) {
      const isOptional = !listing.isCut && listing.files.length <= this.endpoint.maxDownloads;
      const fewer = await list(query.and(holding, matching), isOptional ? MATCHING_MS : undefined);
      if (!fewer.isCut || listing.isCut) listing = fewer;
    }
    this.report(request, listing);

    const files = this.admit(request, place, filters, listing)
      .filter(({ path }) => mayBeTiny || this.known.get(path)?.omission !== "tiny")
      .filter(isWanted);
    const asked = requiresNothing(containing) ? "file" : "candidate";
    request.report.explain(
      `Zoekt listed ${counted(listing.files.length, asked)}; ${files.length} after filters`,
    );
    return {
      source,
      names: files,
      isRemote: true,
      read: (some, purpose) =>
        purpose === "parse"
          ? this.downloadForParsing(request, place, filters, containing, some)
          : this.download(request, some),
    };
  }

  /** What Zoekt can apply of the filters goes into the query, so that its limits count only files that may be wanted. */
  async list(
    request: Request,
    { path }: Pick<Place, "path">,
    filters: FileScope,
    content: query.Filter,
    {
      maxFiles = this.endpoint.maxCandidates,
      withinMs,
    }: { maxFiles?: number; withinMs?: number | undefined } = {},
  ): Promise<RemoteListing> {
    // It says what is wrong with them, before anything is sent.
    compileFilters(filters, "");
    const within = splitPath(path);
    const where = within
      ? query.and(query.repositories([within.repository]), query.filesAt(within.name))
      : path === ""
        ? undefined
        : query.repositoriesUnder(path);
    const filter = query.and(where, ...requiredGlobs(filters).map(query.filesNamed), content);
    const key = `${maxFiles} ${path} ${filter}`;
    const listing =
      this.listings.get(key) ??
      (await this.serversFor(request).files(filter, { maxFiles, withinMs, within }));
    this.listings.set(key, listing);
    for (const file of listing.files) this.known.set(file.path, file);
    this.refuseMoved(listing, within ? [path] : []);
    return listing;
  }

  report(request: Request, { problems, files }: RemoteListing): void {
    for (const problem of problems) this.fallShort(request, problem);
    const commits = new Map<string, string>();
    for (const { repository, commit } of files) {
      if ((commits.get(repository) ?? commit) !== commit)
        request.report.add(
          "stale",
          `The servers hold ${repository} at different commits, and each is searched.`,
        );
      commits.set(repository, commit);
    }
  }

  /** The listed files that pass the filters, in result order. Globs and hidden names start from each repository's root. */
  admit(
    request: Request,
    { source, path }: Place,
    filters: FileScope,
    { files }: RemoteListing,
  ): SourceFile[] {
    const within = splitPath(path);
    const folder = within?.name ?? "";
    const passes = compileFilters(filters, folder);
    const isWithheld = withheldFrom(request, source);
    return files
      .filter((file) => {
        const isHidden = `/${file.name.slice(folder.length)}`.includes("/.");
        if (isHidden ? !filters.includeHidden : filters.hiddenOnly) return false;
        if (within && file.commit !== within.commit) return false;
        return !isWithheld(file.path) && (passes?.(sourceFile(file.name)) ?? true);
      })
      .map((file) => sourceFile(file.path))
      .sort(compareFiles);
  }

  /** Makes these files readable, and returns those that now are. The rest are reported, unless they are binary. */
  async download(request: Request, files: readonly SourceFile[]): Promise<SourceFile[]> {
    const indexed: RemoteFile[] = [];
    for (const { path } of files) {
      const file = this.known.get(path) as RemoteFile;
      if (!file.omission) indexed.push(file);
      else if (mayBeText(file)) request.report.skipFile(path, explainOmission(file.omission));
    }
    const { skipped, overLimit, fetched } = await this.mirror.fill(this.serversFor(request), indexed);
    for (const { path, reason } of skipped) request.report.skipFile(path, reason);
    if (overLimit.length > 0) {
      const limit = `One call downloads at most ${counted(this.endpoint.maxDownloads, "file")} (maxDownloads) and 1 GB`;
      this.fallShort(
        request,
        `${limit}, so the rest were not searched. Run it again to get further, or narrow it.`,
      );
    }
    if (indexed.length > 0)
      request.report.explain(`downloaded ${fetched} of ${counted(indexed.length, "file")}`);
    const absent = new Set([...skipped.map(({ path }) => path), ...overLimit]);
    return files.filter(({ path }) => !absent.has(path) && !this.known.get(path)?.omission);
  }

  private fallShort(request: Request, message: string): void {
    request.report.add("unavailable", message);
    this.isShort ||= request.report === this.owner.report;
  }

  serversFor(request: Request): Cluster {
    return this.cluster.until(request.signal);
  }

  /** Files that may hold anything, for all that Zoekt knows. */
  unsearchable(withTiny: boolean): query.Filter {
    return query.or(
      query.unindexed("large"),
      query.unindexed("varied"),
      query.unindexed("missing"),
      query.unindexed("unexplained"),
      query.and(query.unindexed("binary"), query.filesNamed(TEXT_GLOBS)),
      ...(withTiny ? [query.unindexed("tiny")] : []),
    );
  }

  /** If there are too many, those in which Zoekt's own ctags saw such a name go first. */
  private async downloadForParsing(
    request: Request,
    place: Place,
    filters: FileScope,
    containing: Needles,
    files: readonly SourceFile[],
  ): Promise<SourceFile[]> {
    const code = files.filter(
      ({ path }) => languageOfPath(path) && this.known.get(path)?.omission !== "tiny",
    );
    const most = Math.ceil(this.endpoint.maxDownloads * PARSED_SHARE);
    if (code.length <= most) return this.download(request, code);
    const defining = query.defining(containing);
    const likely = new Set(
      defining && (await this.list(request, place, filters, defining)).files.map(({ path }) => path),
    );
    const first = code
      .toSorted((a, b) => Number(likely.has(b.path)) - Number(likely.has(a.path)))
      .slice(0, most);
    const which = likely.size > 0 ? ", starting with those where Zoekt saw such a definition" : "";
    this.fallShort(
      request,
      `Only ${most} of ${code.length} candidate files were parsed${which}. Narrow it with path.`,
    );
    return this.download(request, first.sort(compareFiles));
  }

  /** A query goes on from the path of its last result, which means nothing at another commit. */
  private refuseMoved({ files }: RemoteListing, paths: string[]): void {
    const earlier = [...paths, ...(this.earlier?.items ?? []).map(({ path }) => path)].flatMap(
      (path) => splitPath(path) ?? [],
    );
    const listed = new Set(files.map(folderOf));
    const gone = new Set(
      earlier.filter((one) => !listed.has(folderOf(one))).map(({ repository }) => repository),
    );
    const moved = files.find(({ repository }) => gone.has(repository));
    if (!moved) return;
    const message = `${moved.repository} was indexed again, at ${moved.commit}, after this query began`;
    throw new DowseError("expired", message, "Run the query again without searchId.");
  }
}

/** Zoekt keeps only the name of a file that is too large or holds a NUL, so the name must tell whether text was missed. */
export function mayBeText({ name, omission }: RemoteFile): boolean {
  const extension = extname(name).slice(1).toLowerCase();
  return omission === "binary"
    ? Boolean(languageOfPath(name)) || TEXT_EXTENSIONS.includes(extension)
    : !BINARY_EXTENSIONS.includes(extension);
}
