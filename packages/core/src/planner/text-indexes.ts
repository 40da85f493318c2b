import { existsSync } from "node:fs";
import { getOrInsert } from "@dowse/base";
import { filterPath, TextIndex } from "@dowse/index";
import type { Source } from "@dowse/sources";
import type { Store } from "../request/store.ts";

/** One text index for each root of a store. */
export class TextIndexes {
  static readonly isShared = true;
  private readonly byRoot = new Map<string, TextIndex>();

  constructor(private readonly store: Store) {}

  of({ root }: Source): TextIndex {
    return getOrInsert(this.byRoot, root, () => indexOf(this.store, root));
  }

  async close(): Promise<void> {
    await Promise.all([...this.byRoot.values()].map((index) => index.close()));
  }
}

/** An index of its own for one request, if an earlier run left one in the cache. */
export function storedIndexOf(store: Store, root: string): TextIndex | undefined {
  return existsSync(filterPath(store.host.cacheDir, root)) ? indexOf(store, root) : undefined;
}

function indexOf(store: Store, root: string): TextIndex {
  return new TextIndex(root, store.host.cacheDir, {
    watch: store.longLived,
    mode: store.watchMode,
    excludes: store.ownFilesTest(root),
  });
}
