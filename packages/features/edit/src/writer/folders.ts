import { join } from "node:path";
import type { Store } from "@dowse/core";

/**
 * Where an apply's journal lies says how far it got, and each move is one rename:
 * `draft` while it is written, `pending` while files may be changing, and `done` once they all have.
 * `rescued` holds what recovery overwrote, and the originals that it could not put back.
 */
export type Stage = "draft" | "pending" | "done" | "rescued";

export function undoFolder({ host }: Store, name: Stage | "locks"): string {
  return join(host.dataDir, "undo", name);
}
