import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runCli } from "./front-ends.ts";
import { processesMarked } from "./processes.ts";
import { makeTree } from "./tree.ts";

const PATIENCE_MS = 60_000;

export interface RunningDaemon {
  pid: number;
  roots: string[];
  socket: string;
  recordPath: string;
}

/** Background processes of one test's or benchmark's own, with their own cache. They end when its scratch folder goes. */
export class Daemons {
  readonly folder: string = join(makeTree(), "run");
  /** Gives them to a command or a server. */
  readonly env: Record<string, string> = {
    DOWSE_DAEMON: "on",
    DOWSE_RUNTIME_DIR: this.folder,
    DOWSE_CACHE_DIR: makeTree(),
  };
  private readonly killed = new Set<string>();

  /** Read from their records, which disturbs nothing. */
  running(): RunningDaemon[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith(".json"))
      .flatMap((name): RunningDaemon[] => {
        const recordPath = join(this.folder, name);
        try {
          return [{ ...JSON.parse(readFileSync(recordPath, "utf8")), recordPath }];
        } catch {
          return [];
        }
      })
      .filter(({ socket }) => !this.killed.has(socket));
  }

  /** Waits for one that serves this root. */
  async of(root: string): Promise<RunningDaemon> {
    const find = (): RunningDaemon | undefined => this.running().find(({ roots }) => roots[0] === root);
    if (!(await eventually(() => find() !== undefined)))
      throw new Error(`No background process started for ${root}`);
    return find() ?? this.of(root);
  }

  /** How many calls they have answered. */
  calls(): number {
    const { running } = JSON.parse(runCli(["daemon", "status", "--json"], { env: this.env }).stdout);
    return (running as { calls: number }[]).reduce((sum, { calls }) => sum + calls, 0);
  }

  kill({ pid, socket }: RunningDaemon): void {
    this.killed.add(socket);
    process.kill(pid, "SIGKILL");
  }

  /** Every live process that was given `env`, and their children. Linux only. */
  processes(): number[] {
    return process.platform === "linux" ? processesMarked(`DOWSE_RUNTIME_DIR=${this.folder}`) : [];
  }

  /** Stops them, and any that is still starting. Resolves with the processes that would not go. */
  async stop(): Promise<number[]> {
    await eventually(() => {
      if (this.running().length > 0) runCli(["daemon", "stop"], { env: this.env });
      return this.processes().length === 0;
    });
    return this.processes();
  }
}

async function eventually(holds: () => boolean): Promise<boolean> {
  const until = performance.now() + PATIENCE_MS;
  while (!holds()) {
    if (performance.now() > until) return false;
    await sleep(50);
  }
  return true;
}
