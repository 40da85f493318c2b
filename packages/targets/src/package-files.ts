import { join, posix } from "node:path";
import { groupBy } from "@dowse/base";
import { MAX_PARSED_BYTES } from "@dowse/engine";
import type { ProjectFiles } from "@dowse/languages/facts";
import { type Encoding, readListedText } from "@dowse/sources";

/** Some of a folder's files, for a language's own rules to find modules among. */
export class PackageFiles implements ProjectFiles {
  /** The folder's own name may be a hash, so it stands for no module. */
  readonly rootName = "";
  private readonly known: ReadonlySet<string>;
  private readonly byFolder: ReadonlyMap<string, string[]>;

  constructor(
    private readonly root: string,
    private readonly list: readonly string[],
    private readonly encoding?: Encoding,
  ) {
    this.known = new Set(list);
    this.byFolder = groupBy(list, posix.dirname);
  }

  isFile(path: string): boolean {
    return this.known.has(path);
  }

  read(path: string): string | undefined {
    return this.isFile(path)
      ? readListedText(join(this.root, path), MAX_PARSED_BYTES, this.encoding)
      : undefined;
  }

  filesIn(folder: string): readonly string[] {
    return this.byFolder.get(posix.normalize(folder).replace(/\/$/, "")) ?? [];
  }

  paths(): readonly string[] {
    return this.list;
  }
}

/** The files of a module of the package in `root`, as one who imports it in this language sees them. */
export async function moduleFiles(
  root: string,
  paths: string[],
  language: string,
  specifier: string,
): Promise<string[]> {
  const { api, resolution } = (await import("@dowse/languages/facts")).factRules[language] ?? {};
  const found = [api?.describing?.(paths) ?? paths, paths]
    .map((view) => resolution?.modules?.(new PackageFiles(root, view)).find(specifier, "index", []))
    .find((answer) => typeof answer === "object");
  return [...(found?.files ?? [])];
}
