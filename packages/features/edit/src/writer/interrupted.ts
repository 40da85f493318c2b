import { messageOf, namesIn } from "@dowse/base";
import type { Call } from "@dowse/core";
import { undoFolder } from "./folders.ts";

/** Tells a call that only reads of an apply that was killed. Every such call asks, so the usual case is one `readdir`. */
export async function noteInterruptedApply(call: Call): Promise<void> {
  try {
    if (namesIn(undoFolder(call.workspace, "pending")).length === 0) return;
    const [{ reportInterrupted }, { projectsOf }] = [
      await import("./restore.ts"),
      await import("./project.ts"),
    ];
    reportInterrupted(call, projectsOf(call));
  } catch (error) {
    call.warnOfRequest(`An interrupted replacement could not be looked for: ${messageOf(error)}.`);
  }
}
