import {
  type Arguments,
  inputSchemaOf,
  MAIN_TOOLS,
  type Operation,
  operations,
  presentError,
  takesTarget,
  toDowseError,
  type Workspace,
} from "@dowse/library";
import type { CallToolResult, ServerContext, Tool } from "@modelcontextprotocol/server";
import type { ServerOptions } from "./options.ts";
import { progressReporter } from "./progress.ts";
import type { McpSession } from "./session.ts";

export const CALL_TIMEOUT_MS = 30_000;

export function offeredOperations({ toolsets, readOnly }: ServerOptions): Operation[] {
  return Object.values(operations).filter(
    ({ toolset, effect }) =>
      toolset !== undefined && toolsets.includes(toolset) && !(readOnly && effect === "write"),
  );
}

/** Why this server does not offer a tool that dowse has. */
export function whyWithheld(name: string, { toolsets }: ServerOptions): string | undefined {
  const toolset = Object.values(operations).find((one) => one.name === name)?.toolset;
  if (!toolset) return undefined;
  return toolsets.includes(toolset)
    ? `${name} writes, and this server is read-only`
    : `${name} is in the toolset ${toolset}, which this server's --toolsets leaves out`;
}

const ROOT_MEANING = "Any tool: work in this git worktree, other root or subfolder";

/** Clients show a model every tool at once, so only the first of them says what `root` means. */
export function toolOf(operation: Operation, { offline }: ServerOptions, isFirst: boolean): Tool {
  const schema = inputSchemaOf(operation);
  const root = { type: "string", ...(isFirst && { description: ROOT_MEANING }) };
  const { name, description, effect, hints, unlisted = [] } = operation;
  // The `target` of a git tool is a revision.
  const mayFetch = !offline && operation.toolset === "code" && takesTarget(operation);
  const listed = Object.entries(schema.properties).filter(([argument]) => !unlisted.includes(argument));
  return {
    name,
    description,
    inputSchema: {
      ...schema,
      properties: { ...Object.fromEntries(listed), root },
    } as unknown as Tool["inputSchema"],
    annotations: {
      readOnlyHint: effect === "read",
      ...(hints && { destructiveHint: hints.destructive, idempotentHint: hints.idempotent }),
      // Unsaid, it is true.
      ...(!mayFetch && { openWorldHint: false }),
    },
    ...(MAIN_TOOLS.includes(name) && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

/** Replies in text only: a client that got structured content too would show the model one or pay for both. */
export async function callTool(
  operation: Operation,
  given: Arguments,
  openWorkspace: () => Workspace,
  context: ServerContext,
  { daemon, options: { verbose } }: McpSession,
): Promise<CallToolResult> {
  const progress = progressReporter(context);
  try {
    const answer = await daemon.reply(openWorkspace(), operation, given, {
      signal: context.mcpReq.signal,
      timeoutMs: CALL_TIMEOUT_MS,
      budgeted: true,
      explain: verbose,
      onProgress: progress?.report,
    });
    for (const step of answer.plan) process.stderr.write(`${operation.name}: ${step}\n`);
    return { content: [{ type: "text", text: answer.text }] };
  } catch (thrown) {
    const error = toDowseError(thrown);
    if (error.code === "internal")
      process.stderr.write(`${(error.cause as Error | undefined)?.stack ?? error.message}\n`);
    return {
      content: [{ type: "text", text: presentError(error, given.outputFormat === "json") }],
      isError: true,
    };
  } finally {
    await progress?.finish();
  }
}
