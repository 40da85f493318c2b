import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tryServer } from "../handshake.ts";
import { serverLaunch } from "../launch.ts";
import type { Machine } from "../machine.ts";
import { type Check, ok, problem } from "./check.ts";

const NEEDLE = "dowsing_rod";

/** A real server, a real client and a search whose answer is known. It leaves nothing in the user's cache. */
export async function checkServer(machine: Machine): Promise<Check[]> {
  const scratch = mkdtempSync(join(tmpdir(), "dowse-doctor-"));
  try {
    const root = join(scratch, "project");
    mkdirSync(root);
    writeFileSync(join(root, "sample.txt"), `${NEEDLE}\n`);
    const env = { ...(machine.env as Record<string, string>), DOWSE_CACHE_DIR: join(scratch, "cache") };
    const search = { name: "search", arguments: { query: NEEDLE } };
    const { tools, reply } = await tryServer({ ...serverLaunch(machine, [root]), env }, root, search);
    if (reply.includes("sample.txt"))
      return [
        ok(
          "server",
          `answered a handshake and a search, with ${tools} tools, on Node ${process.versions.node}`,
        ),
      ];
    return [
      problem(
        "server",
        `A search missed a known match: ${reply}`,
        "Try another engine: `dowse engines use builtin`.",
      ),
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
