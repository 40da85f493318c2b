import { DowseError, getOrInsert } from "@dowse/base";
import {
  Access,
  Budget,
  DiskFiles,
  Idleness,
  type Operation,
  Report,
  type Request,
  type RequestOptions,
  type Rights,
  Store,
  type StoreOptions,
} from "@dowse/core";
import { BackgroundFill } from "@dowse/indexing";
import { LRUCache } from "lru-cache";
import { NAME_RESOLVER } from "./name-resolver.ts";
import { SEARCH_MODES } from "./search-modes.ts";

export interface WorkspaceOptions extends Rights, StoreOptions {
  /** Paths are relative to the first. */
  roots: readonly [string, ...string[]];
  /** Nobody chose the root, so an answer that finds nothing says where it looked. */
  rootIsGuessed?: boolean | undefined;
}

/** Each has its own index and watcher. */
const MAX_WORKTREES = 4;

/** What a front end holds: one caller's access, and the store that answers it. */
export class Workspace {
  readonly access: Access;
  readonly store: Store;
  private readonly worktrees = new LRUCache<string, Store>({ max: MAX_WORKTREES, dispose: closeWhenIdle });

  /** With `shared`, it uses that store, and leaves it open for its other callers. */
  constructor(
    readonly options: WorkspaceOptions,
    private readonly shared?: Store,
  ) {
    this.access = new Access(options.roots, options);
    this.store = shared ?? new Store(this.access.sources.map(({ root }) => root) as [string], options);
  }

  /** The same roots, with paths relative to a folder in them. */
  from(folder: string): Workspace {
    const { source, path, isFile } = this.access.locate(folder);
    if (isFile) throw new DowseError("bad_path", `The root ${folder} is a file`, "Give a file as path.");
    return new Workspace({ ...this.options, base: source.absolute(path) }, this.store);
  }

  /** The same rights in another tree, and none in this one. */
  inWorktree(root: string): Workspace {
    this.access.needsCaller();
    // The store knows of these roots too, so that it takes no program from them.
    const store = getOrInsert(
      this.worktrees,
      root,
      () => new Store([root, ...this.store.roots], this.options),
    );
    return new Workspace({ ...this.options, roots: [root] }, store);
  }

  /** Its own and its worktrees'. */
  get stores(): Store[] {
    return [this.store, ...this.worktrees.values()];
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
      resolver: NAME_RESOLVER,
      report: new Report(options.explain),
      budget: Budget.UNLIMITED,
      progress: (message, done, total) => options.onProgress?.({ message, done, total }),
    };
  }

  /** Closes it once the calls that are running have ended. */
  async retire(): Promise<void> {
    await Promise.all(this.ownStores().map(closeWhenIdle));
  }

  async close(): Promise<void> {
    await Promise.all(this.ownStores().map((store) => store.close()));
  }

  private ownStores(): Store[] {
    return this.stores.filter((store) => store !== this.shared);
  }
}

async function closeWhenIdle(store: Store): Promise<void> {
  await store.open(Idleness).untilQuiet();
  await store.close();
}

/** Whether it may run outside its caller's process. Its arguments can still say no: see `Access.needsCaller`. */
export function isShareable({ effect, toolset }: Operation): boolean {
  return effect === "read" && (toolset === "code" || toolset === "admin");
}

/** Begins the indexing that the first call would begin, with this workspace's rights. */
export function warmUp(workspace: Workspace): void {
  const { store, access } = workspace;
  store.open(BackgroundFill).start((signal) => workspace.request("background", signal));
  void import("@dowse/core/planner").then(({ TextIndexes }) => {
    for (const source of access.sources) store.open(TextIndexes).of(source).start();
  });
}
