// A stdio server's side.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Arguments,
  chosenWorkspace,
  DowseError,
  invoke,
  isShareable,
  type Operation,
  type RequestOptions,
  replyText,
  Workspace,
} from "@dowse/library";
import { reach, SILENCE_MS } from "../channel.ts";
import { type Identity, identityOf, startDaemon } from "../identity.ts";
import type { ToolCall, ToolReply } from "../messages.ts";

/** Long enough for a new process to replace one that hangs. */
const START_MS = 30_000;
/** How long calls wait for a process that an earlier call has started. */
const PATIENCE_MS = 3_000;
const POLL_MS = 20;

/**
 * Sends a server's reading calls to the background process. The server's own store keeps no index and watches nothing,
 * until it turns out that no background process can be had.
 */
export class DaemonClient {
  /** By identity, the wait for each process that is starting. */
  private readonly starting = new Map<string, Promise<unknown>>();

  async reply(
    workspace: Workspace,
    operation: Operation,
    given: Arguments,
    options: RequestOptions,
  ): Promise<ToolReply> {
    const answerIn = async (own: Workspace): Promise<ToolReply> => {
      const answer = await invoke(own, operation, given, options);
      return { text: replyText(answer), plan: answer.plan };
    };
    const tree = treeOf(workspace, given);
    const { store, access } = tree;
    if (store.longLived) return answerIn(workspace);
    const hasWholeRoots = access.sources.every(({ only }) => !only);
    const identity = hasWholeRoots ? identityOf(access.folders as [string]) : undefined;
    if (!identity) store.longLived = true;
    if (!identity || !isShareable(operation)) return answerIn(workspace);

    const { timeoutMs, budgeted, explain, onProgress } = options;
    const call: ToolCall = {
      kind: "tool",
      operation: operation.name,
      given: tree === workspace ? given : { ...given, root: access.base },
      workspace: { ...tree.options, roots: tree.options.roots.map((root) => resolve(root)) as [string] },
      storeRoots: store.roots,
      env: process.env,
      options: { timeoutMs, budgeted, explain },
      wantsProgress: onProgress !== undefined,
    };
    let outcome = await send(identity, call, options);
    if (outcome === "unreachable" && this.starting.has(identity.text)) {
      await this.starting.get(identity.text);
      outcome = await send(identity, call, options);
    } else if (outcome === "unreachable") {
      this.start(identity, () => {
        store.longLived = true;
      });
      if (tree === workspace) return answerOnce(workspace, answerIn);
    }
    return typeof outcome === "string" ? answerIn(workspace) : outcome;
  }

  private start(identity: Identity, onFailure: () => void): void {
    const started = comesUp(identity).then((isUp) => {
      this.starting.delete(identity.text);
      if (!isUp) onFailure();
    });
    this.starting.set(identity.text, Promise.race([started, sleep(PATIENCE_MS, undefined, { ref: false })]));
  }
}

/** A git worktree has a background process of its own. */
function treeOf(workspace: Workspace, given: Arguments): Workspace {
  const chosen = chosenWorkspace(workspace, given);
  return chosen && chosen.store !== workspace.store ? chosen : workspace;
}

/** Leaves no parser behind, since the next call will have the background process's. */
async function answerOnce(
  { options }: Workspace,
  answerIn: (own: Workspace) => Promise<ToolReply>,
): Promise<ToolReply> {
  const own = new Workspace(options);
  return answerIn(own).finally(() => own.close());
}

async function send(
  identity: Identity,
  call: ToolCall,
  { signal, onProgress }: RequestOptions,
): Promise<ToolReply | "handed back" | "unreachable"> {
  const channel = await reach(identity);
  if (!channel) return "unreachable";
  const cancel = (): void => channel.close();
  signal?.addEventListener("abort", cancel);
  try {
    if (!signal?.aborted) channel.send(call);
    while (!signal?.aborted) {
      const message = await channel.receive(SILENCE_MS);
      if (message?.kind === "progress") onProgress?.(message.progress);
      else if (message?.kind === "reply") return message.reply;
      else if (message?.kind === "error")
        throw new DowseError(message.error.code, message.error.message, message.error.hint);
      else if (message) break;
      else if (!signal?.aborted) return "unreachable";
    }
    // If it was cancelled, `invoke` says so at once.
    return "handed back";
  } finally {
    signal?.removeEventListener("abort", cancel);
    channel.close();
  }
}

async function comesUp(identity: Identity): Promise<boolean> {
  const child = startDaemon(identity);
  const until = performance.now() + START_MS;
  // One that finds another already there ends with 0, and one that is killed says nothing of whether another can start.
  while (child?.pid && !child.exitCode && performance.now() < until) {
    const hadEnded = child.exitCode !== null || child.signalCode !== null;
    const channel = await reach(identity);
    channel?.close();
    if (channel || hadEnded) return true;
    await sleep(POLL_MS, undefined, { ref: false });
  }
  return false;
}
