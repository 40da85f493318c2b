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
  type Store,
  Workspace,
} from "@dowse/library";
import { reach, SILENCE_MS } from "../channel.ts";
import { type Identity, identityOf } from "../identity.ts";
import type { ToolCall, ToolReply } from "../messages.ts";
import { isClaimed, startDaemon } from "../start.ts";

/** Long enough for a new process to replace one that hangs. */
const START_MS = 30_000;
/** A call that has lost the process this often answers by itself. */
const MAX_RETRIES = 2;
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
    for (let retry = 0; retry < MAX_RETRIES && outcome === "unreachable" && !store.longLived; retry++) {
      // The call that starts the process answers by itself. The rest of a burst wait, even on a busy machine,
      // where scanning for each of them would only slow the start and take far longer.
      const isStarter = !this.starting.has(identity.text) && this.start(identity, store);
      if (isStarter) {
        const answer = tree === workspace ? answerOnce(workspace, answerIn) : answerIn(workspace);
        return answer.finally(() => void this.warmUp(identity));
      }
      await this.starting.get(identity.text);
      outcome = await send(identity, call, options);
    }
    return typeof outcome === "string" ? answerIn(workspace) : outcome;
  }

  /** Indexing would have taken the processor from the call that started the process. */
  private async warmUp(identity: Identity): Promise<void> {
    await this.starting.get(identity.text);
    (await reach(identity))?.send({ kind: "warmUp" });
  }

  /** Whether it was this call that started one. If none comes up, `store` keeps an index from then on. */
  private start(identity: Identity, store: Store): boolean {
    const child = startDaemon(identity, "later");
    const started = canStart(identity, child).then((can) => {
      this.starting.delete(identity.text);
      if (!can) store.longLived = true;
    });
    this.starting.set(identity.text, started);
    return typeof child === "object";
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

/** Resolves when the start is over. False if trying again would do no better. */
async function canStart(identity: Identity, child: ReturnType<typeof startDaemon>): Promise<boolean> {
  if (!child) return false;
  const until = performance.now() + START_MS;
  while (performance.now() < until) {
    if (child !== "claimed" && (!child.pid || child.exitCode)) return false;
    // One that finds another already there ends with 0, and one that is killed says nothing of the next.
    const isOver =
      child === "claimed" ? !isClaimed(identity) : child.exitCode === 0 || child.signalCode !== null;
    const channel = await reach(identity);
    channel?.close();
    if (channel || isOver) return true;
    await sleep(POLL_MS, undefined, { ref: false });
  }
  return false;
}
