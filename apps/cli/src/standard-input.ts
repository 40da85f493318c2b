// This always runs in the caller's own process, and never in the background one.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Terminal } from "@dowse/daemon";
import { type Arguments, DowseError } from "@dowse/library";

const FILE_NAME = "stdin";

export function namesStandardInput({ path, paths }: Arguments): boolean {
  return [path, paths].flat().includes("-");
}

/** Saves standard input as the only file of a folder, so that it is decoded and searched as any other file is. */
export async function saveStandardInput(
  { path, paths, ...given }: Arguments,
  terminal: Terminal,
): Promise<{ root: string; given: Arguments }> {
  if ([path, paths].flat().some((one) => one !== undefined && one !== "-") || given.target)
    throw new DowseError(
      "bad_input",
      "Standard input cannot be searched along with files",
      "Run one search for each.",
    );
  if (![undefined, "regex", "text"].includes(given.type as string | undefined))
    throw new DowseError(
      "bad_input",
      "Standard input is searched only as text",
      "Save it to a file, whose name gives its language.",
    );
  const root = mkdtempSync(join(tmpdir(), "dowse-"));
  // A closed pipe ends the process at once.
  process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  writeFileSync(join(root, FILE_NAME), await terminal.readInput());
  return { root, given: { ...given, path: FILE_NAME } };
}
