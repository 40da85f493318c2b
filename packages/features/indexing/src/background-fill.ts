import { Idleness, type Workspace } from "@dowse/core";

const FIRST_PASS_AFTER_MS = 1_000;
const BETWEEN_PASSES_MS = 30_000;

/** In a long-lived workspace, parses what no query has needed yet, and what has changed, while none is running. */
export class BackgroundFill {
  constructor(private readonly workspace: Workspace) {
    // It ends when the workspace closes. Whatever else stops it, queries parse what they need and report it.
    if (workspace.options.longLived && workspace.indexing) this.run().catch(() => {});
  }

  private async run(): Promise<void> {
    const idleness = this.workspace.open(Idleness);
    await idleness.rest(FIRST_PASS_AFTER_MS);
    for (let callsSeen = -1; ; await idleness.rest(BETWEEN_PASSES_MS)) {
      // A server that nobody asks has nobody to get ready for.
      if (idleness.calls === callsSeen) continue;
      await idleness.giveWay();
      callsSeen = idleness.calls;
      const { fillInBackground } = await import("./fill.ts");
      await fillInBackground(this.workspace, idleness);
    }
  }
}
