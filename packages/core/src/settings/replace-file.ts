import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { renameWhenFree } from "@dowse/base";

/**
 * Writes a settings file so that a reader, or a crash, sees all of the old text or all of the new. A link to
 * it stays a link, and it keeps its mode and owner. `newMode` is for a file that does not exist yet.
 */
export function replaceFile(path: string, text: string, newMode: number = 0o666): void {
  const before = statSync(path, { throwIfNoEntry: false });
  const target = linkTarget(path);
  // A rename would pass over a file that its owner made read-only.
  if (before) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.${process.pid}-${Date.now()}.tmp`;
  try {
    writeFileSync(draft, text, { mode: before ? 0o600 : newMode, flag: "wx", flush: true });
    if (before && process.getuid?.() === 0) chownSync(draft, before.uid, before.gid);
    if (before) chmodSync(draft, before.mode);
    renameWhenFree(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Unlike `realpath`, follows a link whose target does not exist yet. */
function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return linkTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
