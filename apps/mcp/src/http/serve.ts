import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { DowseError, toDowseError } from "@dowse/library";
import type { HttpOptions } from "../options.ts";
import type { McpSession } from "../session.ts";
import { createEndpoint, type HttpEndpoint } from "./endpoint.ts";
import { Guard, type HttpRefusal, takeToken } from "./guard.ts";

const MAX_OPEN_REQUESTS = 256;
const MAX_CONNECTIONS = 2_048;
const DRAIN_MS = 5_000;
const DRAIN_POLL_MS = 20;
const TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 5_000,
  // Longer than clients and proxies keep an idle connection, so that none is closed just as it is reused.
  keepAliveTimeout: 75_000,
};

const NO_ROUTE: HttpRefusal = { status: 404, message: "The routes are /mcp and /health." };
const BUSY: HttpRefusal = {
  status: 503,
  message: `The server already has ${MAX_OPEN_REQUESTS} requests open. Try again shortly.`,
  headers: { "retry-after": "1" },
};
const STOPPING: HttpRefusal = {
  status: 503,
  message: "The server is stopping.",
  headers: { connection: "close" },
};

const CLEAN_UP_MS = 2_000;

export async function serveOnHttp(session: McpSession, options: HttpOptions): Promise<void> {
  const { token, isNew } = takeToken(process.env);
  const { roots } = session.workspace().options;
  const listener = await listen(options, new Guard(options, token), createEndpoint(session));

  let stopping = false;
  const stop = async (): Promise<void> => {
    // A second signal does not wait for the open requests.
    if (!stopping) {
      stopping = true;
      await listener.close();
    }
    setTimeout(() => process.exit(0), CLEAN_UP_MS);
    await session.close();
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);

  const access = session.options.readOnly ? "read-only" : "with writes allowed";
  const isLocal = /^(localhost$|127\.|\[::1\])/.test(options.host);
  const lines = [
    `Serving ${roots.join(", ")} ${access} at ${listener.url}`,
    isNew && `Token: ${token}`,
    !isLocal && "The token and the code travel unencrypted. Put a TLS proxy or a tunnel in front.",
  ];
  // Whoever started the server may stop reading its log.
  process.stderr.on("error", () => {}).write(`${lines.filter(Boolean).join("\n")}\n`);
}

interface Listener {
  url: string;
  /** Takes no more requests, and gives the open ones a few seconds to finish. */
  close(): Promise<void>;
}

async function listen({ host, port }: HttpOptions, guard: Guard, endpoint: HttpEndpoint): Promise<Listener> {
  const open = new Set<IncomingMessage>();
  const server = createServer(TIMEOUTS, (request, response) => {
    const { headers, url = "" } = request;
    const [route] = url.split("?");
    const turnedAway = guard.checkPlace(headers) ?? (server.listening ? undefined : STOPPING);
    if (turnedAway) return refuse(response, turnedAway);
    if (route === "/health") return send(response, 200, { status: "ok" });
    if (route !== "/mcp") return refuse(response, NO_ROUTE);
    const refusal = guard.checkToken(headers) ?? (open.size < MAX_OPEN_REQUESTS ? undefined : BUSY);
    if (refusal) return refuse(response, refusal);
    open.add(request);
    response.on("close", () => open.delete(request));
    endpoint.handle(request, response).catch(() => response.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;

  await once(server.listen(port, host.replace(/^\[|\]$/g, "")), "listening").catch((error: unknown) => {
    const hint = "Give --http a free port, and an address of this machine. Port 0 picks a free one.";
    throw new DowseError("setup", `Cannot serve on ${host}:${port}: ${toDowseError(error).message}`, hint);
  });
  // Running out of file descriptors fails one connection, and should not end the server.
  server.on("error", (error) => process.stderr.write(`${error.message}\n`));

  // A subscription never finishes by itself.
  const isWorking = (): boolean =>
    [...open].some(({ headers }) => headers["mcp-method"] !== "subscriptions/listen");
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      const deadline = performance.now() + DRAIN_MS;
      while (isWorking() && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
      await endpoint.close();
      await sleep(DRAIN_POLL_MS);
      server.closeAllConnections();
    },
  };
}

function refuse(response: ServerResponse, { status, message, headers }: HttpRefusal): void {
  send(response, status, { jsonrpc: "2.0", id: null, error: { code: -32_000, message } }, headers);
}

function send(
  response: ServerResponse,
  status: number,
  body: object,
  headers?: HttpRefusal["headers"],
): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
