import * as z from "zod";
import { boundedText } from "./fields.ts";

/** A revision or a name. It can never be read as an option, and it fits a command line. */
export const gitName = boundedText(4_096)
  .refine((name) => !name.startsWith("-"), "cannot start with a dash")
  .refine((name) => !/[\0\n]/.test(name), "cannot hold a line end or a NUL character");

export const repoPath = z.string().optional().describe("The repository's folder (default: the root)");
export const offset = z.int().min(1).optional().describe("Where to continue a cut reply");
export const repoFlags = { repo_path: "-C, --repo-path" } as const;

export function positionFields() {
  return {
    total: z.int(),
    totalExact: z.boolean(),
    offset: z.int(),
    nextOffset: z.int().optional().describe("Repeat the call with this offset for the rest"),
  };
}
