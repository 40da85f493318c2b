import { DowseError, type Program } from "@dowse/base";
import { findGit, GIT_INSTALL_HINT } from "@dowse/git";
import type { Store } from "../request/store.ts";

export class GitProgram {
  private found: Program | undefined;

  constructor(private readonly store: Store) {}

  /** A failure is not remembered, so installing git needs no restart. */
  async path(): Promise<string> {
    if (!this.found?.available) this.found = await findGit(this.store.host);
    if (this.found.available) return this.found.path;
    throw new DowseError("setup", `git is not available: ${this.found.reason}`, GIT_INSTALL_HINT);
  }

  close(): void {}
}
