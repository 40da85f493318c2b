import { INSTRUCTIONS, VERSION, type Workspace } from "@dowse/library";
import { ProtocolError, ProtocolErrorCode, Server, type ServerContext } from "@modelcontextprotocol/server";
import { clientRoots } from "./client-roots.ts";
import { getPrompt, offeredPrompts } from "./prompts.ts";
import { readResource, STATUS_RESOURCE } from "./resources.ts";
import type { Session } from "./session.ts";
import { callTool, offeredOperations, toolOf } from "./tools.ts";

/** Wraps each request's work, so that a transport can keep track of it. */
type Track = <Result>(context: ServerContext, work: () => Promise<Result>) => Promise<Result>;

/** One protocol endpoint. The session, and so the warm index, may be shared by many. */
export function createServer(
  session: Session,
  era: "legacy" | "modern",
  track: Track = (_, work) => work(),
): Server {
  const prompts = offeredPrompts(session.options);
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
    const operation = offered.find(({ name }) => name === params.name);
    if (!operation) {
      const known = offered.map(({ name }) => name).join(", ");
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool ${params.name}. The tools are: ${known}`,
      );
    }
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
