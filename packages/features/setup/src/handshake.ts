import { DowseError, messageOf } from "@dowse/base";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Launch } from "./launch.ts";

const TIMEOUT_MS = 20_000;

/** Starts the server behind the library that most clients are built on, lists its tools and makes one call, if given. */
export async function tryServer(
  launch: Launch,
  cwd: string,
  call?: { name: string; arguments: Record<string, unknown> },
): Promise<{ tools: number; reply: string }> {
  const transport = new StdioClientTransport({ ...launch, cwd, stderr: "pipe" });
  let log = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    log = (log + chunk).slice(-600);
  });
  const client = new Client({ name: "dowse-check", version: "1" });
  const options = { timeout: TIMEOUT_MS };
  try {
    await client.connect(transport, options);
    const { tools } = await client.listTools({}, options);
    const result = call && (await client.callTool(call, undefined, options));
    const reply = ((result?.content ?? []) as { text?: string }[]).map(({ text }) => text).join("\n");
    if (result?.isError) throw new Error(reply);
    return { tools: tools.length, reply };
  } catch (error) {
    const cause = (log.trim() || messageOf(error)).replaceAll("\n", " ");
    throw new DowseError("setup", `The server does not work: ${cause}`, "Mend that, or reinstall dowse.", {
      cause: error,
    });
  } finally {
    await client.close();
  }
}
