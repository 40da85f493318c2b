import { isInside } from "@dowse/base";
import { type RootOptions, Roots } from "@dowse/sources";
import type { Target } from "@dowse/targets";

export interface Rights extends Pick<RootOptions, "rootsMayBeFiles" | "base"> {
  /** No path may leave the roots. */
  confined?: boolean | undefined;
  /** By default, only when not confined. */
  allowSecrets?: boolean | undefined;
  /** The operation itself withholds them, so no option would bring them in. */
  neverSecrets?: boolean | undefined;
  readOnly?: boolean | undefined;
  /** Targets come only from this machine and the cache. */
  offline?: boolean | undefined;
  /** If confined: the hosts that repositories may be fetched from, with the user's git credentials. */
  allowedHosts?: readonly string[] | undefined;
  /** Hears of `Access.needsCaller`. The background process throws here, and hands the call back. */
  onNeedsCaller?: (() => void) | undefined;
}

/** What one caller may see and do. A `Store` knows nothing of this, so callers with different rights can share one. */
export class Access extends Roots {
  readonly readOnly: boolean;
  readonly offline: boolean;
  readonly allowedHosts: readonly string[];

  constructor(
    private readonly paths: readonly [string, ...string[]],
    private readonly rights: Rights,
    /** Set if the root is a target's folder. */
    readonly target?: Target,
  ) {
    const { confined = false, allowSecrets = !confined } = rights;
    super(paths, { ...rights, confined, allowSecrets }, target?.name);
    this.readOnly = rights.readOnly ?? false;
    this.offline = rights.offline ?? false;
    this.allowedHosts = rights.allowedHosts ?? [];
  }

  /** The base and then every other root. A stored result is valid only for a caller that has the same. */
  get view(): string[] {
    return [
      ...new Set([
        this.base,
        ...this.sources.flatMap((source) => source.only?.map((name) => source.absolute(name)) ?? source.root),
      ]),
    ];
  }

  /**
   * Call this before anything but reading the roots: a write, a fetch, a read elsewhere, or work that depends on the
   * caller's environment. It is then done in the caller's own process, inside whatever sandbox that has.
   */
  needsCaller(): void {
    this.rights.onNeedsCaller?.();
  }

  override admit(written: string): ReturnType<Roots["admit"]> {
    const admitted = super.admit(written);
    if (!this.folders.some((folder) => isInside(folder, admitted.real))) this.needsCaller();
    return admitted;
  }

  withoutSecrets(): Access {
    return new Access(this.paths, { ...this.rights, allowSecrets: false, neverSecrets: true }, this.target);
  }

  get neverSecrets(): boolean {
    return this.rights.neverSecrets === true;
  }

  /** The same rights, confined to a target. */
  within(target: Target): Access {
    return new Access(
      [target.folder],
      { ...this.rights, allowSecrets: this.allowSecrets, confined: true, base: undefined },
      target,
    );
  }
}
