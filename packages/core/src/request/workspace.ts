import type { Host } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { Roots } from "@dowse/sources";
import type { Target } from "@dowse/targets";
import { Engines } from "../engines/engines.ts";
import type { RemoteFiles } from "../planner/select.ts";
import { type UserFolders, userFolders } from "../settings/folders.ts";

export interface WorkspaceOptions {
  /** Paths are relative to the first. */
  roots: readonly [string, ...string[]];
  /** No path may leave the roots. */
  confined?: boolean | undefined;
  /** By default, only when not confined. */
  allowSecrets?: boolean | undefined;
  readOnly?: boolean | undefined;
  /** Targets come only from this machine and the cache. */
  offline?: boolean | undefined;
  /** If confined: the hosts that repositories may be fetched from, with the user's git credentials. */
  allowedHosts?: readonly string[] | undefined;
  /** It will answer many calls, so watching and indexing in the background pay off. */
  longLived?: boolean | undefined;
  /** Tried before dowse's own. */
  engines?: readonly Engine[] | undefined;
  env?: Host["env"] | undefined;
}

export interface Resource {
  close?(): Promise<void> | void;
}

/** All that outlives one call: the roots, the settings, the engines and the open caches. */
export class Workspace {
  readonly roots: Roots;
  readonly host: Host & UserFolders;
  readonly engines: Engines;
  /** Set on a view whose files are on a server, and reach its root only as they are downloaded. */
  remote: RemoteFiles | undefined;
  private readonly resources = new Map<unknown, Resource>();

  constructor(
    readonly options: WorkspaceOptions,
    /** Set if its root is a target's folder. */
    readonly target?: Target,
    private readonly parent?: Workspace,
  ) {
    const { confined = false, allowSecrets = !confined, env = process.env } = options;
    this.roots = new Roots(options.roots, { confined, allowSecrets }, target?.name);
    this.host = parent?.host ?? { env, roots: this.roots.folders, ...userFolders(env) };
    this.engines = parent?.engines ?? new Engines(this.host, options.engines);
  }

  /** False under `DOWSE_INDEX=off`: nothing is watched, and no index is read or stored. */
  get indexing(): boolean {
    return this.host.env.DOWSE_INDEX !== "off";
  }

  /** A view confined to a target. Its engines, facts and pages are this workspace's, so it needs no closing. */
  within(target: Target): Workspace {
    const { allowSecrets } = this.roots.access;
    const options = {
      ...this.options,
      roots: [target.folder] as const,
      confined: true,
      longLived: false,
      allowSecrets,
    };
    return new Workspace(options, target, this);
  }

  /** The one instance of `Kind` for this workspace, made on first use and closed with it. */
  open<Instance extends object>(Kind: new (workspace: Workspace) => Instance & Resource): Instance {
    if (this.parent) return this.parent.open(Kind);
    if (!this.resources.has(Kind)) this.resources.set(Kind, new Kind(this));
    return this.resources.get(Kind) as Instance;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.resources.values(), this.engines].map(async (resource) => resource.close?.()),
    );
    this.resources.clear();
  }
}
