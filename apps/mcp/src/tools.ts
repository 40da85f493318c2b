import {
  type Arguments,
  inputSchemaOf,
  MAIN_TOOLS,
  type Operation,
  operations,
  type Progress,
  presentError,
  takesTarget,
  toDowseError,
  type Workspace,
} from "@dowse/library";
import type { CallToolResult, ServerContext, Tool } from "@modelcontextprotocol/server";
import type { ServerOptions } from "./options.ts";
import type { Session } from "./session.ts";

export const PROGRESS_INTERVAL_MS = 1_000;
export const REPLY_GAP_MS = 100;

interface ProgressStep {
  message: string;
  progress: number;
  total?: number;
}

/**
 * Paces one call's progress notifications, and keeps them away from its reply. The SDK's clients handle a reply
 * ahead of a notification that came in the same read, and then report an unknown token, at which some hosts drop
 * the connection. So a quick call sends nothing, and a slow one leaves a gap before it replies.
 */
export class ProgressReporter {
  private dueAt = performance.now() + PROGRESS_INTERVAL_MS;
  private unsent: Progress | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isFinished = false;
  private lastSentAt: Promise<number> | undefined;
  // The protocol wants a number that only rises, but each phase of a call counts from zero.
  private earlierPhases = 0;
  private lastValue = 0;

  constructor(
    private readonly send: (step: ProgressStep) => Promise<void>,
    private readonly cancelled: AbortSignal,
  ) {}

  readonly report = (progress: Progress): void => {
    if (this.isFinished) return;
    this.unsent = progress;
    const waitMs = this.dueAt - performance.now();
    // Work that never yields to timers would otherwise report nothing.
    if (waitMs <= 0) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), waitMs);
  };

  /** Ends the reports, and resolves once the reply may follow them. */
  async finish(): Promise<void> {
    this.isFinished = true;
    clearTimeout(this.timer);
    if (!this.lastSentAt) return;
    const waitMs = (await this.lastSentAt) + REPLY_GAP_MS - performance.now();
    if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // A client forgets the token of a call that it cancels.
    if (!this.unsent || this.cancelled.aborted) return;
    const { message, done, total } = this.unsent;
    this.unsent = undefined;
    this.dueAt = performance.now() + PROGRESS_INTERVAL_MS;
    if (this.earlierPhases + done <= this.lastValue) this.earlierPhases = this.lastValue + 1;
    this.lastValue = this.earlierPhases + done;
    const step = {
      message,
      progress: this.lastValue,
      ...(total ? { total: this.earlierPhases + total } : {}),
    };
    this.lastSentAt = this.send(step)
      .catch(() => {})
      .then(() => performance.now());
  }
}

export const CALL_TIMEOUT_MS = 30_000;

export function offeredOperations({ toolsets, readOnly }: ServerOptions): Operation[] {
  return Object.values(operations).filter(
    ({ toolset, effect }) =>
      toolset !== undefined && toolsets.includes(toolset) && !(readOnly && effect === "write"),
  );
}

const ROOT_MEANING = "Any tool: work in this git worktree, other root or subfolder";

/** Clients show a model every tool at once, so only the first of them says what `root` means. */
export function toolOf(operation: Operation, { offline }: ServerOptions, isFirst: boolean): Tool {
  const schema = inputSchemaOf(operation);
  const root = { type: "string", ...(isFirst && { description: ROOT_MEANING }) };
  const { name, description, effect, hints, unlisted = [] } = operation;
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
      ...((offline || !takesTarget(operation)) && { openWorldHint: false }),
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
  { daemon, options: { verbose } }: Session,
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

function progressReporter({ mcpReq }: ServerContext): ProgressReporter | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return new ProgressReporter(
    (step) => mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...step } }),
    mcpReq.signal,
  );
}
