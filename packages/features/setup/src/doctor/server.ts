import { thisCopy } from "../launch.ts";
import type { Machine } from "../machine.ts";
import { tryServer } from "../try-server.ts";
import { type Check, ok } from "./check.ts";

export async function checkServer(machine: Machine): Promise<Check[]> {
  const { node, script } = thisCopy();
  const env = machine.env as Record<string, string>;
  const tools = await tryServer((cwd) => ({ command: node, args: [script, "mcp", cwd], env, cwd }));
  return [ok("server", `answered a search, with ${tools} tools, on Node ${process.versions.node}`)];
}
