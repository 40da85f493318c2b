import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  DowseError,
  invoke,
  type Operation,
  operations,
  type Progress,
  replyText,
  Store,
  toDowseError,
  VERSION,
  Workspace,
  type WorkspaceOptions,
  warmUp,
} from "@dowse/library";
import type { DaemonChannel } from "../channel.ts";
import type { CommandCall, DaemonStatus, ToolCall } from "../messages.ts";
import type { Surroundings, Terminal } from "../terminal.ts";
import { RemoteTerminal } from "./remote-terminal.ts";

/** Runs the CLI. It throws if the command needs the caller's own process. */
export type RunCommand = (argv: string[], terminal: Terminal) => Promise<void>;

type RootPaths = readonly [string, ...string[]];

/**
 * Variables in which the callers of one process may differ: those that choose programs, and those by which a language
 * server knows how the project is built. Each set of values gets engines of its own.
 */
const CALLER_SETTINGS =
  /^(PATH|DOWSE_JEV_API_KEY|VIRTUAL_ENV|CONDA_\w+|PYTHON\w+|TY_\w+|GO[A-Z0-9]+|CGO_\w+|CC|CXX|CPATH|\w+_INCLUDE_PATH|INCLUDE|SDKROOT)$/i;
const MAX_CALLER_STORES = 8;
/** Only a few calls run at a time, and one whose reader has stalled keeps its place for as long as that lasts. */
const MAX_HELD_UP = 8;
const PROGRESS_INTERVAL_MS = 50;

/** Answers calls from one shared store, each with its own caller's rights and settings. */
export class Calls {
  /** The background work's, which has the fewest rights of any caller. */
  private readonly own: Workspace;
  /** By settings, the last used last. */
  private readonly callerStores = new Map<string, { store: Store; calls: number }>();
  private readonly terminals = new Set<RemoteTerminal>();
  private answered = 0;
  private isWarming = false;

  constructor(
    private readonly roots: RootPaths,
    private readonly runCommand: RunCommand,
  ) {
    this.own = new Workspace({ roots, confined: true, readOnly: true, offline: true, longLived: true });
  }

  /** Begins the indexing, unless it has begun. */
  warmUp(): void {
    if (!this.isWarming) warmUp(this.own);
    this.isWarming = true;
  }

  async answer(call: CommandCall | ToolCall, channel: DaemonChannel): Promise<void> {
    const ending = new AbortController();
    let isHandedBack = false;
    const handBack = (): never => {
      if (!isHandedBack) channel.send({ kind: "handBack" });
      isHandedBack = true;
      // The code that asked may catch the error and go on.
      ending.abort();
      throw new DowseError("cancelled", "The call needs its caller's process", "Run it there.");
    };
    const isCommand = call.kind === "command";
    const entry = isCommand
      ? this.storeFor(this.roots, call.surroundings.env)
      : this.storeFor(call.storeRoots, call.env);
    const open = (options: WorkspaceOptions): Workspace => {
      const workspace = new Workspace({ ...options, onNeedsCaller: handBack }, entry.store);
      return isDeepStrictEqual(workspace.access.folders, this.roots) ? workspace : handBack();
    };
    entry.calls++;
    try {
      if ([...this.terminals].filter(({ isHeldUp }) => isHeldUp).length >= MAX_HELD_UP) handBack();
      if (isCommand) await this.answerCommand(call, channel, ending, open);
      else await answerTool(call, channel, ending, open);
      if (!ending.signal.aborted) this.answered++;
    } catch {
      // If it is a bug, the caller meets it too, and can show its stack.
      if (!isHandedBack) channel.send({ kind: "handBack" });
    } finally {
      entry.calls--;
    }
  }

  status(): Omit<DaemonStatus, "idleSeconds"> {
    return {
      pid: process.pid,
      roots: this.roots,
      version: VERSION,
      uptimeSeconds: Math.round(process.uptime()),
      calls: this.answered,
      residentBytes: process.memoryUsage.rss(),
    };
  }

  async close(): Promise<void> {
    await Promise.all(
      [this.own, ...[...this.callerStores.values()].map(({ store }) => store)].map((one) => one.close()),
    );
  }

  private async answerCommand(
    { argv, surroundings }: CommandCall,
    channel: DaemonChannel,
    ending: AbortController,
    open: (options: WorkspaceOptions) => Workspace,
  ): Promise<void> {
    const terminal = new RemoteTerminal(surroundings, channel, ending, (options) =>
      open({ ...options, roots: options.roots.map((root) => resolve(surroundings.cwd, root)) as [string] }),
    );
    this.terminals.add(terminal);
    await this.runCommand(argv, terminal).finally(() => this.terminals.delete(terminal));
    terminal.finish();
  }

  private storeFor(roots: RootPaths, callerEnv: Surroundings["env"]): { store: Store; calls: number } {
    // Windows takes a variable's name in any letter case.
    const settings = Object.entries(callerEnv)
      .filter(([name]) => CALLER_SETTINGS.test(name))
      .map(([name, value]) => [process.platform === "win32" ? name.toUpperCase() : name, value])
      .sort();
    const key = JSON.stringify([roots, settings]);
    let entry = this.callerStores.get(key);
    if (!entry) {
      const common = Object.entries(process.env).filter(([name]) => !CALLER_SETTINGS.test(name));
      const env = Object.fromEntries([...common, ...settings]);
      entry = { store: new Store(roots, { env, longLived: true }, this.own.store), calls: 0 };
    }
    this.callerStores.delete(key);
    this.callerStores.set(key, entry);
    for (const [old, { store, calls }] of [...this.callerStores].slice(0, -MAX_CALLER_STORES)) {
      if (calls === 0 && this.callerStores.delete(old)) void store.close();
    }
    return entry;
  }
}

async function answerTool(
  { operation: name, given, workspace, options, wantsProgress }: ToolCall,
  channel: DaemonChannel,
  ending: AbortController,
  open: (options: WorkspaceOptions) => Workspace,
): Promise<void> {
  const { signal } = ending;
  // A caller cancels by closing the connection.
  void channel.receive().then(() => ending.abort());
  let progressAt = 0;
  const report = (progress: Progress): void => {
    if (performance.now() < progressAt) return;
    progressAt = performance.now() + PROGRESS_INTERVAL_MS;
    channel.send({ kind: "progress", progress });
  };
  const operation = Object.values(operations).find((one) => one.name === name) as Operation;
  const own = open(workspace);
  try {
    const answer = await invoke(own, operation, given, {
      ...options,
      signal,
      onProgress: wantsProgress ? report : undefined,
    });
    if (!signal.aborted)
      channel.send({ kind: "reply", reply: { text: replyText(answer), plan: answer.plan } });
  } catch (thrown) {
    const error = toDowseError(thrown);
    if (error.code === "internal" || signal.aborted) throw error;
    channel.send({ kind: "error", error: error.toJSON() });
  }
}
