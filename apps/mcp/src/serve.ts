import { Console } from "node:console";
import { presentError, toDowseError, VERSION } from "@dowse/library";
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Greeted } from "./greeting.ts";
import { parseOptions, USAGE } from "./options.ts";
import { createServer } from "./server.ts";
import { Session } from "./session.ts";

const SHUTDOWN_MS = 1_000;
const PARENT_CHECK_MS = 500;

export async function serve(argv: string[], greeted: Greeted): Promise<void> {
  try {
    const options = parseOptions(argv);
    if (options.help || options.version) process.stdout.write(`${options.help ? USAGE : VERSION}\n`);
    else if (options.http)
      await (await import("./http/serve.ts")).serveOnHttp(new Session(options), options.http);
    else serveOnStdio(new Session(options), greeted);
  } catch (thrown) {
    const error = toDowseError(thrown);
    process.stderr.write(`${presentError(error, false)}\n`);
    process.exitCode = error.exitCode;
    process.stdin.destroy();
  }
}

/** Drops the SDK's replies to requests that the greeting has already answered. */
class TransportAfterGreeting extends StdioServerTransport {
  constructor(private readonly greeted: Greeted) {
    super();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const isRepeat = !("method" in message) && message.id !== undefined && this.greeted.delete(message.id);
    if (!isRepeat) await super.send(message);
  }
}

function serveOnStdio(session: Session, greeted: Greeted): void {
  // Stdout is the protocol's alone, whatever a dependency logs.
  globalThis.console = new Console(process.stderr);
  const handle = serveStdio(({ era }) => createServer(session, era), {
    transport: new TransportAfterGreeting(greeted),
  });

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
