import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";

/** The built command, which `npm test` brings up to date first. */
export const DOWSE_BIN: string = fileURLToPath(new URL("../../../dist/dowse.js", import.meta.url));

interface Launch {
  cwd?: string;
  env?: Record<string, string>;
}

export function runCli(
  args: string[],
  { cwd, env, input }: Launch & { input?: string } = {},
): { status: number | null; stdout: string; stderr: string } {
  const options = {
    cwd,
    input,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [DOWSE_BIN, ...args], options);
  return { status, stdout, stderr };
}

export interface Server {
  client: Client;
  pid: number;
  call(name: string, args?: Record<string, unknown>): Promise<{ text: string; isError: boolean }>;
  /** Calls with `outputFormat: "json"` and parses the reply. */
  json(name: string, args?: Record<string, unknown>): Promise<unknown>;
  close(): Promise<void>;
}

/** Starts `dowse mcp ARGS…` behind the client that most agents are built on. */
export async function startServer(
  args: string[],
  {
    cwd,
    env,
    timeout,
    script = DOWSE_BIN,
  }: Launch & Pick<RequestOptions, "timeout"> & { script?: string } = {},
): Promise<Server> {
  // Loaded here, since it would add half a second to each of the many test files that start no server.
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [script, "mcp", ...args],
    cwd,
    env: { ...(process.env as Record<string, string>), ...env },
  });
  const client = new Client({ name: "testkit", version: "0" });
  await client.connect(transport);
  const call: Server["call"] = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { timeout });
    return {
      text: (content as { text: string }[]).map(({ text }) => text).join("\n"),
      isError: isError === true,
    };
  };
  return {
    client,
    pid: transport.pid as number,
    call,
    json: async (name, input) => JSON.parse((await call(name, { ...input, outputFormat: "json" })).text),
    close: () => client.close(),
  };
}
