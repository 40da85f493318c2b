import type { Workspace } from "@dowse/core";
import { databasePath, FactStore } from "@dowse/index/facts";

/** What a workspace keeps of parsed files between calls. */
export class FactsIndex {
  readonly store: FactStore;
  /** Why the parser gave up, by content key. Trying again would cost each query the same timeout. */
  readonly failures = new Map<string, { reason: string; until: number }>();

  constructor(workspace: Workspace) {
    this.store = new FactStore(workspace.indexing ? databasePath(workspace.host.cacheDir) : undefined);
  }

  close(): void {
    this.store.close();
  }
}
