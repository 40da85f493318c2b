import {
  prompts as allPrompts,
  INSTRUCTIONS,
  invoke,
  type Operation,
  operations,
  type Prompt,
  presentError,
  toDowseError,
  VERSION,
  type Workspace,
} from "@dowse/library";
import {
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { clientRoots } from "./client-roots.ts";
import type { McpSession } from "./session.ts";
import { CALL_TIMEOUT_MS, callTool, offeredOperations, toolOf, whyWithheld } from "./tools.ts";

const STATUS_RESOURCE = {
  uri: "dowse://index/status",
  name: "index_status",
  description: "Files, symbols and references indexed, work left, engines in use and watcher state.",
  mimeType: "application/json",
};

/** Wraps each request's work, so that a transport can keep track of it. */
type Track = <Result>(context: ServerContext, work: () => Promise<Result>) => Promise<Result>;

/** One protocol endpoint. The session, and so the warm index, may be shared by many. */
export function createServer(
  session: McpSession,
  era: "legacy" | "modern",
  track: Track = (_, work) => work(),
): Server {
  const prompts = allPrompts.filter(({ toolset }) => session.options.toolsets.includes(toolset));
  const server = new Server(
    { name: "dowse", version: VERSION },
    {
      capabilities: { tools: {}, resources: {}, ...(prompts.length > 0 && { prompts: {} }) },
      ...(session.options.toolsets.includes("code") && { instructions: INSTRUCTIONS }),
    },
  );
  const offered = offeredOperations(session.options);
  const askForRoots = clientRoots(server, era);
  const inWorkspace = async <Result>(
    context: ServerContext,
    work: (open: () => Workspace) => Promise<Result>,
  ) => {
    const roots = session.needsClientRoots ? await askForRoots(context) : [];
    return Array.isArray(roots) ? track(context, () => work(() => session.workspace(roots))) : roots;
  };

  server.setRequestHandler("tools/list", () => ({
    tools: offered.map((operation, index) => toolOf(operation, session.options, index === 0)),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const operation = named("tool", params.name, offered, whyWithheld(params.name, session.options));
    return inWorkspace(context, (open) =>
      callTool(operation, params.arguments ?? {}, open, context, session),
    );
  });
  server.setRequestHandler("resources/list", () => ({ resources: [STATUS_RESOURCE] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }, context) =>
    inWorkspace(context, (open) => readResource(params.uri, open, context.mcpReq.signal, session)),
  );
  if (prompts.length === 0) return server;

  server.setRequestHandler("prompts/list", () => ({
    prompts: prompts.map(({ name, description, arguments: list }) => ({
      name,
      description,
      arguments: list,
    })),
  }));
  server.setRequestHandler("prompts/get", ({ params }, context) =>
    inWorkspace(context, (open) => getPrompt(prompts, params, open, context.mcpReq.signal)),
  );
  return server;
}

function named<Item extends { name: string }>(
  kind: string,
  wanted: string,
  offered: readonly Item[],
  reason?: string,
): Item {
  const found = offered.find(({ name }) => name === wanted);
  if (found) return found;
  const known = offered.map(({ name }) => name).join(", ");
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `${reason ?? `Unknown ${kind} ${wanted}`}. The ${kind}s are: ${known}`,
  );
}

/** A prompt's result has no `isError`, so every failure is a protocol error. */
async function getPrompt(
  offered: readonly Prompt[],
  request: { name: string; arguments?: Record<string, string> | undefined },
  openWorkspace: () => Workspace,
  signal: AbortSignal,
): Promise<GetPromptResult> {
  const prompt = named("prompt", request.name, offered);
  try {
    const options = { signal, timeoutMs: CALL_TIMEOUT_MS, budgeted: true };
    const workspace = openWorkspace();
    const text = await prompt.write(request.arguments ?? {}, (operation, given) =>
      invoke(workspace, operation, given, options),
    );
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, presentError(toDowseError(error), false));
  }
}

async function readResource(
  uri: string,
  openWorkspace: () => Workspace,
  signal: AbortSignal,
  { daemon }: McpSession,
): Promise<ReadResourceResult> {
  if (uri !== STATUS_RESOURCE.uri) {
    const message = `Unknown resource ${uri.slice(0, 200)}. The only one is ${STATUS_RESOURCE.uri}`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message, { uri });
  }
  try {
    const options = { signal, timeoutMs: CALL_TIMEOUT_MS };
    const status = operations.indexStatus as Operation;
    const { text } = await daemon.reply(openWorkspace(), status, { outputFormat: "json" }, options);
    return { contents: [{ uri, mimeType: STATUS_RESOURCE.mimeType, text }] };
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InternalError, presentError(toDowseError(error), false));
  }
}
