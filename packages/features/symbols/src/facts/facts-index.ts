import type { Store } from "@dowse/core";
import { databasePath, FactStore } from "@dowse/index/facts";

/** What a store keeps of parsed files between calls. */
export class FactsIndex {
  static readonly isShared = true;
  readonly facts: FactStore;
  /** Why the parser gave up, by content key. Trying again would cost each query the same timeout. */
  readonly failures = new Map<string, { reason: string; until: number }>();

  constructor(store: Store) {
    this.facts = new FactStore(store.indexing ? databasePath(store.host.cacheDir) : undefined);
  }

  close(): void {
    this.facts.close();
  }
}
