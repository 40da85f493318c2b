import { messageOf, namesIn } from "@dowse/base";
import type { Request } from "@dowse/core";
import { projectsOf, undoFolder } from "./project.ts";

/** Tells a call that only reads of an apply that was killed. Every such call asks, so the usual case is one `readdir`. */
export async function noteInterruptedApply(request: Request): Promise<void> {
  try {
    if (namesIn(undoFolder(request.store, "pending")).length === 0) return;
    const { reportInterrupted } = await import("./restore.ts");
    reportInterrupted(request, projectsOf(request));
  } catch (error) {
    request.report.add(
      "interrupted_write",
      `An interrupted replacement could not be looked for: ${messageOf(error)}.`,
    );
  }
}
