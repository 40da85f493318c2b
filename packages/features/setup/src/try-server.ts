import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DowseError, inScratchFolder, messageOf } from "@dowse/base";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { ServerLaunch } from "./launch.ts";

const TIMEOUT_MS = 20_000;
const SAMPLE_FILE = "sample.txt";

/** How a client that has some project open starts the server. */
export interface ServerStart extends ServerLaunch {
  cwd: string;
  /** The client answers `roots/list` with the project. */
  sendsRoots?: boolean;
  /** The arguments name roots of their own, so the server does not search the open project. */
  ignoresProject?: boolean;
}

/**
 * Opens a sample project, starts the server behind the library that most clients are built on, and makes a search.
 * Returns the number of tools. It leaves nothing in the user's cache or projects.
 */
export async function tryServer(startIn: (project: string) => ServerStart): Promise<number> {
  return inScratchFolder("check", async (scratch) => {
    const project = join(scratch, "project");
    mkdirSync(project);
    writeFileSync(join(project, SAMPLE_FILE), "sample\n");
    const start = startIn(project);
    return search(
      { ...start, env: { ...start.env, DOWSE_CACHE_DIR: join(scratch, "cache"), DOWSE_DAEMON: "off" } },
      project,
    );
  });
}

async function search(
  { sendsRoots, ignoresProject, ...launch }: ServerStart,
  project: string,
): Promise<number> {
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
  let log = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    log = (log + chunk).slice(-600);
  });
  const client = new Client(
    { name: "dowse-check", version: "1" },
    { capabilities: sendsRoots ? { roots: {} } : {} },
  );
  if (sendsRoots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: [{ uri: pathToFileURL(project).href }],
    }));
  const options = { timeout: TIMEOUT_MS };
  try {
    await client.connect(transport, options);
    const { tools } = await client.listTools({}, options);
    // A server with only the git toolsets cannot search.
    if (!tools.some(({ name }) => name === "search")) return tools.length;
    const call = { name: "search", arguments: { query: "e", limit: 1 } };
    const { content, isError } = await client.callTool(call, undefined, options);
    const reply = (content as { text: string }[]).map(({ text }) => text).join("\n");
    if (isError) throw new Error(reply);
    if (!ignoresProject && !reply.includes(SAMPLE_FILE))
      throw new Error(`a search missed a known match: ${reply}`);
    return tools.length;
  } catch (error) {
    const cause = [log.trim(), messageOf(error)].filter(Boolean).join(" ").replaceAll("\n", " ");
    throw new DowseError("setup", `The server does not work: ${cause}`, "Mend that, or reinstall dowse.", {
      cause: error,
    });
  } finally {
    await client.close();
  }
}
