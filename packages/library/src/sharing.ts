// What a process needs in order to answer for others.
import type { Operation } from "@dowse/core";
import { BackgroundFill } from "@dowse/indexing";
import type { Workspace } from "./workspace.ts";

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
