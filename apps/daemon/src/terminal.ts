import type { Workspace, WorkspaceOptions } from "@dowse/library";

const { fstatSync } = process.getBuiltinModule("node:fs");

export type StreamName = "stdout" | "stderr";

export interface Stream {
  /** "other" is a device such as /dev/null, or a stream that is closed. */
  kind: "terminal" | "pipe" | "file" | "other";
  columns?: number | undefined;
}

/** What a command can see of the process that the user started. */
export interface Surroundings extends Record<"stdin" | StreamName, Stream> {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/**
 * All that an operation's command may know of its user, or do to them. The command may be running in the background
 * process, so it must use this and never `process`. Whatever it then does works the same in both places.
 */
export interface Terminal extends Surroundings {
  exitCode: number;
  /** Resolves once more may be written, so that a slow reader holds the work back rather than filling memory. */
  write(stream: StreamName, text: string): Promise<void>;
  /** The whole of standard input. */
  readInput(): Promise<Buffer>;
  /** Aborts on Ctrl-C or termination, so that work can undo itself. A second signal ends the command at once. */
  interruption(): AbortSignal;
  /** Relative roots are taken from `cwd`. The command closes it. */
  openWorkspace(options: WorkspaceOptions): Workspace;
}

export function describeStreams(): Pick<Surroundings, "stdin" | StreamName> {
  return { stdin: describe(0), stdout: describe(1), stderr: describe(2) };
}

function describe(descriptor: number): Stream {
  try {
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return { kind: "file" };
    if (stats.isFIFO() || stats.isSocket()) return { kind: "pipe" };
  } catch {
    // Windows may say nothing of a console.
  }
  if (!process.getBuiltinModule("node:tty").isatty(descriptor)) return { kind: "other" };
  if (descriptor === 0) return { kind: "terminal" };
  return { kind: "terminal", columns: (descriptor === 1 ? process.stdout : process.stderr).columns };
}
