import {
  Access,
  DiskFiles,
  Report,
  type Request,
  type RequestOptions,
  type Rights,
  Store,
  type StoreOptions,
} from "@dowse/core";
import { SEARCH_MODES } from "./search-modes.ts";

export interface WorkspaceOptions extends Rights, StoreOptions {
  /** Paths are relative to the first. */
  roots: readonly [string, ...string[]];
}

/** What a front end holds: one caller's access, and the store that answers it. */
export class Workspace {
  readonly access: Access;
  readonly store: Store;

  /** With `shared`, it uses that store, and leaves it open for its other callers. */
  constructor(
    readonly options: WorkspaceOptions,
    private readonly shared?: Store,
  ) {
    this.access = new Access(options.roots, options);
    this.store = shared ?? new Store(this.access.folders, options);
  }

  request(operation: string, signal: AbortSignal, options: RequestOptions = {}): Request {
    return {
      operation,
      signal,
      options,
      access: this.access,
      store: this.store,
      files: new DiskFiles(),
      searchModes: SEARCH_MODES,
      report: new Report(options.explain),
      budget: Number.POSITIVE_INFINITY,
      progress: (message, done, total) => options.onProgress?.({ message, done, total }),
    };
  }

  async close(): Promise<void> {
    if (!this.shared) await this.store.close();
  }
}
