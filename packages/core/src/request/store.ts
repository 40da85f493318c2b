import { DowseError, getOrInsert, type Host, realPath, wayTo } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import type { WatchMode } from "@dowse/index";
import { Engines } from "../engines/engines.ts";
import { type UserFolders, userFolders } from "../settings/config.ts";

/** Where result pages are kept in a project. */
export const PROJECT_PAGES = ".cache/code-search";

export interface StoreOptions {
  /** It will answer many calls, so watching and indexing in the background pay off. */
  longLived?: boolean | undefined;
  /** Tried before dowse's own. */
  engines?: readonly Engine[] | undefined;
  env?: Host["env"] | undefined;
}

export interface Resource {
  close?(): Promise<void> | void;
}

/**
 * All that outlives one call and is the same for every caller: the settings, the engines and the open caches. It holds
 * what it finds in its roots, secret files included, so whatever it gives out must first pass the caller's `Access`.
 */
export class Store {
  readonly host: Host & UserFolders;
  readonly engines: Engines;
  /** A server turns it on when it finds that it has no background process. */
  longLived: boolean;
  /** Set if the user has chosen how the index learns of changes. */
  readonly watchMode: WatchMode | undefined;
  private readonly resources = new Map<unknown, Resource>();

  constructor(
    /** Absolute, with no symlink in them. */
    readonly roots: readonly [string, ...string[]],
    { env = process.env, engines, longLived = false }: StoreOptions = {},
    /** The background process's store, if this one stands for it with one caller's PATH. */
    private readonly parent?: Store,
  ) {
    this.host = { env, roots, ...userFolders(env), parent: parent?.host };
    this.engines = new Engines(this.host, engines);
    this.longLived = longLived;
    this.watchMode = chosenWatchMode(env);
  }

  /** False under `DOWSE_INDEX=off`: nothing is watched, and no index is read or stored. */
  get indexing(): boolean {
    return this.host.env.DOWSE_INDEX !== "off";
  }

  /** Tests paths under `root` for the folders that dowse itself writes, which are never part of a file set. */
  ownFilesTest(root: string): (path: string) => boolean {
    const cache = wayTo(root, realPath(this.host.cacheDir));
    return (path) =>
      (path.includes(PROJECT_PAGES) && `/${path}/`.includes(`/${PROJECT_PAGES}/`)) ||
      (path.startsWith(cache) && `${path}/`.startsWith(`${cache}/`));
  }

  /**
   * The one instance of `Kind` for this store, made on first use and closed with it. A kind that finds no program
   * says `isShared`, and the background process then keeps one for all its callers.
   */
  open<Instance extends object>(Kind: { new (store: Store): Instance; isShared?: boolean }): Instance {
    if (this.parent && Kind.isShared) return this.parent.open(Kind);
    return getOrInsert(this.resources, Kind, () => new Kind(this)) as Instance;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.resources.values(), this.engines].map(async (resource) => resource.close?.()),
    );
    this.resources.clear();
  }
}

export function chosenWatchMode({ DOWSE_WATCH: mode }: Host["env"]): WatchMode | undefined {
  if (mode === "events" || mode === "marker" || mode === "stamps") return mode;
  if (!mode) return undefined;
  throw new DowseError(
    "setup",
    `DOWSE_WATCH names an unknown mode, "${mode}"`,
    "Use events, marker or stamps, or unset it.",
  );
}
