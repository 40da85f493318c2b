import { readdirSync } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "@dowse/base";
import type { Workspace } from "@dowse/core";

/**
 * Where an apply's journal lies says how far it got, and each move is one rename:
 * `draft` while it is written, `pending` while files may be changing, and `done` once they all have.
 * `rescued` holds what recovery overwrote, and the originals that it could not put back.
 */
export type Stage = "draft" | "pending" | "done" | "rescued";

export function undoFolder({ host }: Workspace, name: Stage | "locks"): string {
  return join(host.dataDir, "undo", name);
}

/** In order, which for journals is oldest first. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return [];
    throw error;
  }
}
