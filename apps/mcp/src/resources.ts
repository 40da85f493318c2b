import { type Operation, operations, presentError, toDowseError, type Workspace } from "@dowse/library";
import { ProtocolError, ProtocolErrorCode, type ReadResourceResult } from "@modelcontextprotocol/server";
import type { Session } from "./session.ts";
import { CALL_TIMEOUT_MS } from "./tools.ts";

export const STATUS_RESOURCE = {
  uri: "dowse://index/status",
  name: "index_status",
  description: "Files, symbols and references indexed, work left, engines in use and watcher state.",
  mimeType: "application/json",
};

export async function readResource(
  uri: string,
  openWorkspace: () => Workspace,
  signal: AbortSignal,
  { daemon }: Session,
): Promise<ReadResourceResult> {
  if (uri !== STATUS_RESOURCE.uri) {
    const message = `Unknown resource ${uri.slice(0, 200)}. The only one is ${STATUS_RESOURCE.uri}`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message, { uri });
  }
  try {
    const options = { signal, timeoutMs: CALL_TIMEOUT_MS };
    const { text } = await daemon.reply(
      openWorkspace(),
      operations.indexStatus as Operation,
      { outputFormat: "json" },
      options,
    );
    return { contents: [{ uri, mimeType: STATUS_RESOURCE.mimeType, text }] };
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InternalError, presentError(toDowseError(error), false));
  }
}
