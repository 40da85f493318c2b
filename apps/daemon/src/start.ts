import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, parse, resolve } from "node:path";
import { pathsUpFrom } from "@dowse/base";
import { type Identity, inodesOf, SCRIPT } from "./identity.ts";

/** How long a caller's claim that it is starting a process keeps others from starting one too. */
const CLAIM_MS = 10_000;

/**
 * Starts one and does not wait. It has no stream, terminal or working folder of ours. "claimed" means that another
 * caller has just done so, and `undefined` that none can be had. With "later", it indexes nothing until it is asked.
 */
export function startDaemon(
  identity: Identity,
  warmUp: "now" | "later" = "now",
): ChildProcess | "claimed" | undefined {
  const { roots, settings, recordPath } = identity;
  // Loading certificates triples Node's start, and the caller's own Node options may open a debugging port.
  const env = { ...process.env, ...settings, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  try {
    if (!roots.every(isWorthIndexing)) return undefined;
    if (isClaimed(identity)) return "claimed";
    // Two callers may both get past this. That costs a start, since the processes also settle it between them.
    mkdirSync(dirname(recordPath), { recursive: true, mode: 0o700 });
    writeFileSync(claimPath(identity), "");
    const child = spawn(process.execPath, [SCRIPT, recordPath, warmUp, ...roots], {
      cwd: parse(process.execPath).root,
      env,
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    });
    child.on("error", () => {}).unref();
    return child;
  } catch {
    return undefined;
  }
}

export function isClaimed(identity: Identity): boolean {
  const stats = statSync(claimPath(identity), { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < CLAIM_MS;
}

export function dropClaim(identity: Identity): void {
  rmSync(claimPath(identity), { force: true });
}

function claimPath({ recordPath }: Identity): string {
  return `${recordPath}.claim`;
}

/** Commands are often run in the home folder, above it or in the temporary one, which are no projects. */
function isWorthIndexing(root: string): boolean {
  const [inode] = inodesOf([root]);
  return !inodesOf([tmpdir(), ...pathsUpFrom(resolve(homedir()))]).includes(inode);
}
