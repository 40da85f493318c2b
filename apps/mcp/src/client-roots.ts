import { setTimeout as sleep } from "node:timers/promises";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";

/** How long calls wait for the client's roots. After that they go ahead without, until the reply comes. */
const PATIENCE_MS = 5_000;

/** The SDK's own schema would refuse the whole list over one bare path. */
const ROOTS = z.object({ roots: z.array(z.object({ uri: z.string() })) });

/** Learns the URIs of the client's roots: by a request of our own in the 2025 protocol, and by a round trip in the later one. */
export function clientRoots(
  server: Server,
  era: "legacy" | "modern",
): (context: ServerContext) => Promise<string[] | InputRequiredResult> {
  if (era === "modern") {
    return async ({ mcpReq }) => {
      const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
      if (!envelope?.[CLIENT_CAPABILITIES_META_KEY]?.roots) return [];
      if (!mcpReq.inputResponses)
        return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
      return urisOf(inputResponse(mcpReq.inputResponses, "roots"));
    };
  }

  let list = new RootList(server);
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    list = new RootList(server);
  });
  return async () => (server.getClientCapabilities()?.roots ? list.uris() : []);
}

/** The client's roots until it says that they have changed. Only a reply is remembered: a failure is asked again. */
class RootList {
  private known: string[] | undefined;
  private asking: Promise<void> | undefined;
  private patience: Promise<void> | undefined;
  private isSilent = false;

  constructor(private readonly server: Server) {}

  async uris(): Promise<string[]> {
    if (this.known) return this.known;
    if (!this.asking) {
      this.asking = this.ask();
      // A client that has once let the question time out does not hold up calls again.
      if (!this.isSilent) this.patience = sleep(PATIENCE_MS, undefined, { ref: false });
    }
    await Promise.race([this.asking, this.patience]);
    this.isSilent ||= this.asking !== undefined;
    return this.known ?? [];
  }

  private async ask(): Promise<void> {
    this.known = await this.server.request({ method: "roots/list" }, ROOTS).then(urisOf, () => undefined);
    this.asking = undefined;
  }
}

function urisOf(reply: unknown): string[] {
  return ROOTS.safeParse(reply).data?.roots.map(({ uri }) => uri) ?? [];
}
