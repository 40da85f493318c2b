import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, posix } from "node:path";
import { getOrInsert } from "@dowse/base";
import type { Request } from "@dowse/core";
import { type Language, languageOfPath, languages } from "@dowse/languages";
import { resolutionOf } from "@dowse/languages/facts";
import {
  codeView,
  isSecretPath,
  languageOfFile,
  offsetOfColumn,
  readListedText,
  type Source,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import type { Use } from "./candidates.ts";
import type { Declaration, Unit } from "./unit.ts";

const MAX_READ_BYTES = 64 * 2 ** 20;

/** Text that takes the place of what is on disk, by path. `undefined` takes a file away. */
export type Overlay = ReadonlyMap<string, string | undefined>;

/** The folders and text of one source as one query sees them. Each is read once, and none lies outside the root. */
export class ProjectText {
  readonly rootName: string;
  private readonly texts = new Map<string, string | undefined>();
  private readonly linesByPath = new Map<string, readonly string[]>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    readonly request: Request,
    readonly source: Source,
    readonly overlay: Overlay,
  ) {
    this.rootName = basename(source.root);
  }

  isFile(path: string): boolean {
    return this.namesIn(posix.dirname(path)).has(posix.basename(path));
  }

  filesIn(folder: string): string[] {
    return Array.from(this.namesIn(folder), (name) => posix.join(folder, name)).sort();
  }

  read(path: string): string | undefined {
    if (this.overlay.has(path)) {
      const text = this.overlay.get(path);
      return text && (codeView(path, text) ?? text);
    }
    return getOrInsert(this.texts, path, () => (this.isFile(path) ? this.onDisk(path) : undefined));
  }

  /** The files whose text here is not what is on disk. */
  unsaved(): { path: string; text: string }[] {
    return [...this.overlay].flatMap(([path, text]) =>
      text === undefined || text === this.onDisk(path) ? [] : { path, text },
    );
  }

  lines(path: string): readonly string[] {
    return getOrInsert(this.linesByPath, path, () => (this.read(path) ?? "").split("\n"));
  }

  line(path: string, line: number): string {
    return this.lines(path)[line - 1] ?? "";
  }

  /** What stands on its line on either side of a name. */
  around({ unit, line, column, name }: Pick<Use, "unit" | "line" | "column" | "name">): {
    before: string;
    after: string;
  } {
    const text = this.line(unit.path, line);
    const start = offsetOfColumn(text, column);
    return { before: text.slice(0, start), after: text.slice(start + name.length) };
  }

  textOf({ unit, line, endLine }: Declaration, from: number = line): string {
    return this.lines(unit.path)
      .slice(from - 1, endLine)
      .join("\n");
  }

  /** As a message names it. */
  place({ path }: Unit, line: number): string {
    return `${this.source.shown(path)}:${line}`;
  }

  /** `read`, for a file that is seldom wanted again. Empty if it has no text. */
  peek(path: string): string {
    const isKnown = this.texts.has(path);
    const text = this.read(path) ?? "";
    if (!isKnown) this.texts.delete(path);
    return text;
  }

  protected forget(path: string): void {
    this.texts.delete(path);
  }

  protected languageOfFile(file: SourceFile): Language | undefined {
    const text = this.overlay.get(file.path);
    return text === undefined
      ? languageOfFile(this.source.root, file)
      : languageOfPath(file.path, codeView(file.path, text));
  }

  protected languageOf(path: string): string {
    // Only its text tells whether a header is C or C++.
    const isShared = languages.some(({ borrows }) => borrows && path.endsWith(`.${borrows.extension}`));
    const language = isShared ? languageOfPath(path, this.read(path)) : this.languageOfFile(sourceFile(path));
    // A component's scripts follow the rules of the language they are written in.
    return language?.embeds?.find((id) => resolutionOf(id).modules) ?? language?.id ?? posix.extname(path);
  }

  protected overlaid(
    onDisk: readonly SourceFile[],
    only = (_: SourceFile): boolean => true,
  ): readonly SourceFile[] {
    if (this.overlay.size === 0) return onDisk;
    const replacements = [...this.overlay].flatMap(([path, text]) =>
      text === undefined ? [] : sourceFile(path),
    );
    return [...onDisk.filter(({ path }) => !this.overlay.has(path)), ...replacements.filter(only)];
  }

  private onDisk(path: string): string | undefined {
    return readListedText(this.source.absolute(path), MAX_READ_BYTES, this.request.encoding);
  }

  /** Every path that an import or a config names comes through here, so none leaves the root, by `..` or by a link. */
  private namesIn(written: string): Set<string> {
    const folder = posix.join(written, ".");
    let names = this.folders.get(folder);
    if (names) return names;
    names = new Set();
    this.folders.set(folder, names);
    if (/(^|\/)(\.\.|\.git)(\/|$)|^\/|\\/.test(folder)) return names;
    for (const [path, text] of this.overlay)
      if (text !== undefined && posix.dirname(path) === folder) names.add(posix.basename(path));
    const { allowSecrets } = this.request.access;
    try {
      const absolute = this.source.absolute(folder);
      if (!statSync(absolute, { throwIfNoEntry: false }) || realpathSync.native(absolute) !== absolute)
        return names;
      for (const entry of readdirSync(absolute, { withFileTypes: true })) {
        if (this.overlay.has(posix.join(folder, entry.name))) continue;
        if (this.source.only?.includes(posix.join(folder, entry.name)) === false) continue;
        if (entry.isFile() && (allowSecrets || !isSecretPath(posix.join(folder, entry.name))))
          names.add(entry.name);
      }
    } catch {
      // A folder that cannot be listed holds no module that could be read, and imports of it are reported as unresolved.
    }
    return names;
  }
}
