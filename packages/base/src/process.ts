import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { startOf } from "./batch-file.ts";
import { DowseError, errnoOf, messageOf } from "./error.ts";

export interface RunOptions {
  cwd?: string | undefined;
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined> | undefined;
  /** Without it the child's stdin is empty, so that it can never read a protocol stream. */
  input?: string | Uint8Array | undefined;
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  /** How it is ended early. SIGTERM is for a program that must clear up after itself. */
  killSignal?: "SIGKILL" | "SIGTERM" | undefined;
  /** Takes stdout as it comes, which leaves `RunResult.stdout` empty and unbounded. Return "stop" to end the run. */
  onOutput?: ((chunk: Buffer) => "stop" | undefined) | undefined;
}

export interface RunResult {
  /** `null` if a signal ended it. */
  exitCode: number | null;
  signal: string | null;
  /** `onOutput` ended it. */
  stopped: boolean;
  stdout: Buffer;
  stderr: string;
}

const MAX_STDOUT_BYTES = 512 * 2 ** 20;
const MAX_STDERR_BYTES = 4 * 2 ** 20;
const running = new Map<ChildProcess, NodeJS.Signals>();

/**
 * The one way dowse runs a program: no shell, bounded output, and dead when we are. Any exit code resolves,
 * since only the caller knows what each means. An aborted run rejects with the signal's reason.
 */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const { signal, input, timeoutMs, killSignal = "SIGKILL" } = options;
    signal?.throwIfAborted();
    const notStarted = (error: unknown): DowseError => {
      // Node blames the program for a missing working directory.
      const { cwd = "." } = options;
      const cause = existsSync(cwd) ? messageOf(error) : `the folder ${cwd} does not exist`;
      return engineFailure(`${program} could not be started: ${cause}`);
    };
    let child: ChildProcess;
    try {
      const { command, args: words, windowsVerbatimArguments } = startOf(program, args);
      child = spawn(command, words, {
        cwd: options.cwd,
        env: options.env ? { ...process.env, ...options.env } : process.env,
        stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
        windowsHide: true,
        windowsVerbatimArguments,
      });
    } catch (error) {
      throw notStarted(error);
    }
    killOnExit(child, killSignal);

    const stdout = new Collector(MAX_STDOUT_BYTES);
    const stderr = new Collector(MAX_STDERR_BYTES);
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      // A grandchild may hold the pipes open, so "close" cannot be waited for.
      child.stdout?.destroy();
      child.stderr?.destroy();
      child.kill(killSignal);
    };
    const finish = (exitCode: number | null, endedBy: string | null, stopped: boolean): void => {
      release();
      resolve({
        exitCode,
        signal: endedBy,
        stopped,
        stdout: stdout.bytes(),
        stderr: stderr.bytes().toString(),
      });
    };
    const fail = (error: unknown): void => {
      release();
      reject(error);
    };
    const failWith = (problem: string): void => fail(engineFailure(`${program} ${problem}`));
    const onAbort = (): void => fail(signal?.reason);
    const timer = timeoutMs
      ? setTimeout(failWith, timeoutMs, `gave no answer in ${timeoutMs} ms`)
      : undefined;

    signal?.addEventListener("abort", onAbort);
    child.on("error", (error) => fail(notStarted(error)));
    child.on("close", (exitCode, endedBy) => finish(exitCode, endedBy, false));
    child.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk));
    child.stdout?.on("data", (chunk: Buffer) => {
      try {
        if (options.onOutput?.(chunk) === "stop") finish(null, null, true);
        else if (!options.onOutput && !stdout.add(chunk)) failWith("printed more than 512 MB");
      } catch (error) {
        fail(error);
      }
    });
    // A program may exit without reading its input; its exit code tells the rest.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Ties a child's life to this process's. */
export function killOnExit(child: ChildProcess, killSignal: NodeJS.Signals = "SIGKILL"): void {
  if (!process.listeners("exit").includes(killRunning)) process.on("exit", killRunning);
  running.set(child, killSignal);
  const forget = (): boolean => running.delete(child);
  child.once("exit", forget).once("error", forget);
}

function killRunning(): void {
  for (const [child, killSignal] of running) child.kill(killSignal);
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === "EPERM";
  }
  try {
    // A killed process answers until its parent collects it, which in a container may be never.
    return !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}

/** An error for a run that ended in a way its caller does not accept. */
export function runFailure(name: string, result: RunResult): DowseError {
  const ending = result.signal ? `was killed by ${result.signal}` : `exited with code ${result.exitCode}`;
  const detail = result.stderr.trim().split("\n").slice(0, 4).join(" ").slice(0, 400);
  return engineFailure(`${name} ${ending}${detail && `: ${detail}`}`);
}

function engineFailure(message: string): DowseError {
  return new DowseError("engine_failed", message, "Run `dowse doctor` to check the set-up.");
}

class Collector {
  private readonly chunks: Buffer[] = [];

  constructor(private room: number) {}

  add(chunk: Buffer): boolean {
    this.room -= chunk.length;
    if (this.room >= 0) this.chunks.push(chunk);
    return this.room >= 0;
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}
