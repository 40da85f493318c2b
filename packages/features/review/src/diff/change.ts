import { groupBy, sumBy, wayTo } from "@dowse/base";
import type { ProjectVersion } from "@dowse/references";
import type { DiffExport, DiffFile, DiffSymbol } from "./operation.ts";

/** Paths are as results show them. */
export type ChangedFile = Omit<DiffFile, "symbols" | "topLevel">;

/** Decoded. A side is absent if the file is not there. */
export interface Texts {
  before?: string | undefined;
  after?: string | undefined;
}

/** Two versions of a tree, wherever they come from: all that `describeChange` needs to know. */
export interface ChangeSet {
  /** In result order. */
  files: readonly ChangedFile[];
  /** Undefined for a file whose symbols are not to be compared, such as a binary one. */
  texts(files: readonly ChangedFile[]): Promise<(Texts | undefined)[]>;
  /** One for each of `files`, starting with a `diff --git` line and ending with a line end. */
  patches(): Promise<string[]>;
  /** For versions of a dependency: what its users can lose, most pressing first. */
  exports?(): Promise<DiffExport[]>;
  /** Set if the change is only that of some symbols. */
  covers?(symbol: DiffSymbol): boolean;
  /** Without it, no callers or tests are looked for. Undefined if that version is out of reach. */
  tree?(side: keyof Texts): Promise<ProjectVersion | undefined>;
}

/** A page counts one entry for each symbol, and one for each file that lists none. */
export function entriesIn(files: readonly DiffFile[]): number {
  return sumBy(files, ({ symbols }) => symbols?.length || 1);
}

/** A repository's change, followed by those inside its submodules. */
export function joinChanges(outer: ChangeSet, inner: readonly ChangeSet[]): ChangeSet {
  const parts = [outer, ...inner];
  const owners = new Map(parts.flatMap((part) => part.files.map((file) => [file, part])));
  return {
    files: [...owners.keys()],
    patches: async () => (await Promise.all(parts.map((part) => part.patches()))).flat(),
    async texts(files) {
      const texts = new Map<ChangedFile, Texts | undefined>();
      for (const [part, own] of groupBy(files, (file) => owners.get(file) as ChangeSet)) {
        const found = await part.texts(own);
        for (const [index, file] of own.entries()) texts.set(file, found[index]);
      }
      return files.map((file) => texts.get(file));
    },
    async tree(side) {
      const trees = await Promise.all(parts.map((part) => part.tree?.(side)));
      if (!trees.every((tree) => tree !== undefined)) return undefined;
      const top = trees[0] as ProjectVersion;
      const entries = trees.flatMap(({ source, overlay }) =>
        Array.from(overlay, ([path, text]) => [wayTo(top.source.root, source.absolute(path)), text] as const),
      );
      return { ...top, overlay: new Map(entries) };
    },
  };
}
