// The MCP server. It turns the library's operations into tools, prompts and a resource, over stdio or HTTP, and
// decides which folders a client may reach. It holds no knowledge of any one operation.
import { Console } from "node:console";
import { delimiter, dirname } from "node:path";
import { presentError, toDowseError, VERSION } from "@dowse/library";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { parseOptions, USAGE } from "./options.ts";
import { createServer } from "./server.ts";
import { McpSession } from "./session.ts";

const SHUTDOWN_MS = 1_000;
const PARENT_CHECK_MS = 500;

export async function runServer(argv: string[]): Promise<void> {
  // A desktop client has no shell's PATH. npm lies beside Node, and npm's programs look for `node` on PATH.
  process.env.PATH = [process.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
  try {
    const options = parseOptions(argv);
    if (options.help || options.version) process.stdout.write(`${options.help ? USAGE : VERSION}\n`);
    else if (options.http)
      await (await import("./http/serve.ts")).serveOnHttp(new McpSession(options), options.http);
    else serveOnStdio(new McpSession(options));
  } catch (thrown) {
    const error = toDowseError(thrown);
    process.stderr.write(`${presentError(error, false)}\n`);
    process.exitCode = error.exitCode;
  }
}

function serveOnStdio(session: McpSession): void {
  // Stdout is the protocol's alone, whatever a dependency logs.
  globalThis.console = new Console(process.stderr);
  const handle = serveStdio(({ era }) => createServer(session, era));

  let stopping = false;
  const stop = async (): Promise<void> => {
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(0), SHUTDOWN_MS);
    await handle.close().catch(() => {});
    await session.close();
    process.stdout.write("", () => process.exit(0));
  };
  process.stdin.on("end", stop).on("close", stop).resume();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // A launcher that dies can leave our stdin open in another process.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && stop(), PARENT_CHECK_MS).unref();
}
