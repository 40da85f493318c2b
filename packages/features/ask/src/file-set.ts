// Which files a question may draw on. Everything that `ask` shows or sends is read through here.

import { basename } from "node:path";
import { DowseError, getOrInsert, withSlashes } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import { selectFiles } from "@dowse/core/planner";
import { areAscii, MAX_PARSED_BYTES, type Needles } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import {
  decodeText,
  isSecretPath,
  type Place,
  readListedFile,
  type Source,
  type SourceFile,
  textView,
} from "@dowse/sources";
import { parsesFile } from "@dowse/symbols";

const NOISE =
  /[.-]min\.(js|css)$|\.(js|css|ts)\.map$|\.(lock|lockb|svg)$|-lock\.(json|yaml)$|(^|\/)(go\.sum|npm-shrinkwrap\.json)$/;
/** Text whose lines are longer than this on average was not written to be read. */
const MINIFIED_LINE = 400;
/** Up to here, reading every file is quicker than asking an engine which to read. */
const FEW_FILES = 400;
/** Most files are looked at twice or more in one call. */
const KEPT_CHARACTERS = 16 * 2 ** 20;

export class FileSet {
  /** Source files that were not read, because of their size. */
  readonly oversized = new Set<string>();
  private readonly texts = new Map<string, string | undefined>();
  private room = KEPT_CHARACTERS;
  private readonly holders = new Map<string, Promise<Uint8Array>>();

  private constructor(
    private readonly request: Request,
    private readonly filters: Filters,
    readonly source: Source,
    /** In result order. */
    readonly files: readonly SourceFile[],
    private readonly isNamed: boolean,
  ) {}

  static async of(request: Request, filters: Filters): Promise<FileSet> {
    const { source, path, isFile } = locateOpenly(request, filters.path);
    const isOwn = parsesFile(request, filters);
    // The root may itself be a folder of secrets.
    const top = basename(source.root);
    const isSecret = (inSource: string): boolean => isSecretPath(`${top}/${inSource}`);
    if (path === "") await request.files.expectManySelections?.(request, source);
    const { files } = await selectFiles(request, filters, {
      only: (file) => (isFile || !NOISE.test(file.path)) && isOwn(file) && !isSecret(file.path),
    });
    return new FileSet(request, filters, source, files, isFile);
  }

  get isSmall(): boolean {
    return this.files.length <= FEW_FILES;
  }

  /** The same set with fewer files. */
  within(keeps: (file: SourceFile) => boolean): FileSet {
    return new FileSet(this.request, this.filters, this.source, this.files.filter(keeps), this.isNamed);
  }

  /** The files on either side of this one in result order, which keeps folders together. Nearest first. */
  nearest(path: string, count: number): SourceFile[] {
    const home = this.files.findIndex((file) => file.path === path);
    const near: SourceFile[] = [];
    for (let step = 1; step < this.files.length && near.length < count; step++)
      near.push(...[home + step, home - step].flatMap((index) => this.files[index] ?? []));
    return near;
  }

  /**
   * For each of `files`, 0 if it cannot hold this text. Which others are 1 depends on the engine and the index, so
   * a caller may use it only to save reading.
   */
  mayHold(containing: Needles): Promise<Uint8Array> {
    return getOrInsert(this.holders, JSON.stringify(containing), () => this.narrow(containing));
  }

  /** `undefined` for a file that is gone, binary, minified, too large or unreadable. */
  read({ path }: SourceFile): string | undefined {
    if (this.texts.has(path)) return this.texts.get(path);
    const text = this.readAfresh(path);
    this.room -= text?.length ?? 0;
    if (this.room > 0) this.texts.set(path, text);
    return text;
  }

  private readAfresh(path: string): string | undefined {
    const read = readListedFile(this.source.absolute(path), MAX_PARSED_BYTES, { borrow: true });
    if ("unreadable" in read) this.request.report.skip(this.source, [{ path, reason: read.unreadable }]);
    if ("tooLarge" in read && (this.isNamed || languageOfPath(path))) this.oversized.add(path);
    const saved = "bytes" in read ? decodeText(read.bytes, this.request.encoding) : undefined;
    const text = saved && textView(path, saved);
    return text !== undefined && !this.isNamed && isMinified(path, text) ? undefined : text;
  }

  private async narrow(containing: Needles): Promise<Uint8Array> {
    if (this.isSmall && areAscii(containing)) return new Uint8Array(this.files.length).fill(1);
    const { files } = await selectFiles(this.request, this.filters, { containing });
    const paths = new Set(files.map(({ path }) => path));
    return new Uint8Array(this.files.map(({ path }) => Number(paths.has(path))));
  }
}

/** `Access.locate`, but secret files are refused even where other operations may read them. */
export function locateOpenly(request: Request, written: string = "."): Place {
  const refusal = new DowseError(
    "secret_file",
    `${written} may hold secrets, going by its name, so it is never used to answer a question`,
    "Name another path.",
  );
  if (isSecretPath(written.replaceAll("\\", "/"))) throw refusal;
  const place = request.access.locate(written);
  if (isSecretPath(withSlashes(place.source.absolute(place.path)))) throw refusal;
  return place;
}

function isMinified(path: string, text: string): boolean {
  if (text.length < MINIFIED_LINE * 5) return false;
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
    if (++lines * MINIFIED_LINE > text.length) return false;
  }
  return !languageOfPath(path)?.prose;
}
