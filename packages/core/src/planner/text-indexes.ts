import { TextIndex } from "@dowse/index";
import type { Source } from "@dowse/sources";
import { withheldFrom } from "../request/withheld.ts";
import type { Workspace } from "../request/workspace.ts";

/** One text index for each root of a workspace. */
export class TextIndexes {
  private readonly byRoot = new Map<string, TextIndex>();

  constructor(private readonly workspace: Workspace) {}

  of(source: Source): TextIndex {
    const { host, options } = this.workspace;
    const index =
      this.byRoot.get(source.root) ??
      new TextIndex(source.root, host.cacheDir, {
        watch: options.longLived === true,
        excludes: withheldFrom(this.workspace, source),
      });
    this.byRoot.set(source.root, index);
    return index;
  }

  async close(): Promise<void> {
    await Promise.all([...this.byRoot.values()].map((index) => index.close()));
  }
}
