import { Roots } from "@dowse/sources";
import type { Target } from "@dowse/targets";

export interface Rights {
  /** No path may leave the roots. */
  confined?: boolean | undefined;
  /** By default, only when not confined. */
  allowSecrets?: boolean | undefined;
  readOnly?: boolean | undefined;
  /** Targets come only from this machine and the cache. */
  offline?: boolean | undefined;
  /** If confined: the hosts that repositories may be fetched from, with the user's git credentials. */
  allowedHosts?: readonly string[] | undefined;
}

/** What one caller may see and do. A `Store` knows nothing of this, so callers with different rights can share one. */
export class Access extends Roots {
  readonly readOnly: boolean;
  readonly offline: boolean;
  readonly allowedHosts: readonly string[];

  constructor(
    folders: readonly [string, ...string[]],
    {
      confined = false,
      allowSecrets = !confined,
      readOnly = false,
      offline = false,
      allowedHosts = [],
    }: Rights,
    /** Set if the root is a target's folder. */
    readonly target?: Target,
  ) {
    super(folders, { confined, allowSecrets }, target?.name);
    this.readOnly = readOnly;
    this.offline = offline;
    this.allowedHosts = allowedHosts;
  }

  withoutSecrets(): Access {
    return new Access(this.folders, { ...this, allowSecrets: false }, this.target);
  }

  /** The same rights, confined to a target. */
  within(target: Target): Access {
    return new Access([target.folder], { ...this, confined: true }, target);
  }
}
