// The protocol over HTTP. Each request gets a server of its own, and all share the session and so the index.
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServerFactory, type Server } from "@modelcontextprotocol/server";
import { createServer } from "../server.ts";
import type { McpSession } from "../session.ts";

/** Room for the largest argument, 1 MB of `code`, with JSON's escapes. */
const MAX_BODY_BYTES = 4 * 2 ** 20;
const MAX_SUBSCRIPTIONS = 64;
const SESSION_HEADER = "mcp-session-id";

export interface HttpEndpoint {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

/**
 * A 2025 client cancels by a second request that names the first one's id, and every client counts ids from zero. So each
 * is given a session id to tell them apart. It is only a label: nothing is kept for it, and it outlives a restart.
 */
export function createEndpoint(session: McpSession): HttpEndpoint {
  const cancellable = new Map<string, Server>();

  const serverFor: McpServerFactory = ({ era, requestInfo }) => {
    const label = requestInfo?.headers.get(SESSION_HEADER) ?? randomUUID();
    const keyOf = (id: unknown): string => JSON.stringify([label, id]);
    const server = createServer(session, era, ({ mcpReq: { id } }, work) => {
      cancellable.set(keyOf(id), server);
      return work().finally(() => cancellable.delete(keyOf(id)));
    });
    server.setNotificationHandler("notifications/cancelled", ({ params }) =>
      cancellable.get(keyOf(params.requestId))?.close(),
    );
    return server;
  };

  const limits = { maxRequestBodySize: MAX_BODY_BYTES };
  const handler = createMcpHandler(serverFor, { ...limits, maxSubscriptions: MAX_SUBSCRIPTIONS });
  const respond = toNodeHandler(handler, limits);
  return {
    handle(request, response) {
      const isModern = "mcp-method" in request.headers;
      if (!isModern && !request.headers[SESSION_HEADER]) response.setHeader(SESSION_HEADER, randomUUID());
      return respond(request, response);
    },
    close: handler.close,
  };
}
