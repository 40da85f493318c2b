import nativePath, { type PlatformPath, posix } from "node:path";
import { wayTo, withSlashes } from "@dowse/base";

/** A folder and its file set. */
export class Source {
  constructor(
    /** Absolute, with no symlink in it. */
    readonly root: string,
    /** The way to the root in results; `""` if paths are shown relative to it. */
    private readonly shownAs: string = "",
    private readonly system: PlatformPath = nativePath,
    /** Set if the caller was given only these files of the folder. */
    readonly only?: readonly string[],
  ) {}

  absolute(path: string): string {
    return this.system.join(this.root, path);
  }

  /** A path of this source as results show it, and as callers may pass it back. */
  shown(path: string): string {
    return this.shownAs === "" ? path : withSlashes(this.system.join(this.shownAs, path), this.system);
  }

  /** The reverse of `shown`. */
  unshown(shown: string): string {
    const { root, shownAs, system } = this;
    return shownAs === "" ? shown : wayTo(system.resolve(root, shownAs), system.resolve(root, shown), system);
  }
}

/** A source whose paths are shown relative to a folder inside it. */
export class SourceSeenFromInside extends Source {
  constructor(
    root: string,
    private readonly folder: string,
  ) {
    super(root);
  }

  override shown(path: string): string {
    return posix.relative(`/${this.folder}`, `/${path}`);
  }

  override unshown(shown: string): string {
    return posix.resolve("/", this.folder, shown).slice(1);
  }
}

/** A file or folder that a caller named and may use. */
export interface Place {
  source: Source;
  /** Relative to the source's root; `""` for the root itself. */
  path: string;
  isFile: boolean;
}
