// How results, errors and progress are shown. An operation's command passes its `Terminal` to each of these, since it
// may be running in the background process. Other commands always run in their user's own, and leave it out.
import type { StreamName, Terminal } from "@dowse/daemon";
import { type Progress, presentError, toDowseError } from "@dowse/library";
import { OwnTerminal } from "./own-terminal.ts";

/** Options that every command takes. */
export interface CommonOptions {
  root?: string;
  verbose?: boolean;
  quiet?: boolean;
}

const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 80;
const BAR_WIDTH = 24;

export const ownTerminal: Terminal = new OwnTerminal();

export function usesColour({ env, stdout }: Terminal = ownTerminal): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.kind === "terminal" && env.TERM !== "dumb";
}

/** Writes the text as a line, unless it is empty. */
export async function print(
  text: string,
  stream: StreamName = "stdout",
  terminal: Terminal = ownTerminal,
): Promise<void> {
  if (text !== "") await terminal.write(stream, `${text}\n`);
}

export async function printError(
  thrown: unknown,
  { json, verbose }: { json?: boolean; verbose?: boolean },
  terminal: Terminal = ownTerminal,
): Promise<void> {
  const error = toDowseError(thrown);
  terminal.exitCode = error.exitCode;
  if (error.code === "cancelled") return;
  await print(presentError(error, json === true), json ? "stdout" : "stderr", terminal);
  if (verbose)
    await print(String((error.cause instanceof Error ? error.cause : error).stack), "stderr", terminal);
}

/** A bar on stderr, for work that turns out to be slow. It draws only on a terminal. */
export class ProgressBar {
  private nextDraw = performance.now() + PROGRESS_DELAY_MS;
  private drawn = false;

  constructor(private readonly terminal: Terminal) {}

  readonly update = ({ message, done, total }: Progress): void => {
    const { kind, columns } = this.terminal.stderr;
    if (kind !== "terminal" || performance.now() < this.nextDraw) return;
    this.nextDraw = performance.now() + PROGRESS_INTERVAL_MS;
    this.drawn = true;
    const filled = total ? Math.round((Math.min(done, total) / total) * BAR_WIDTH) : 0;
    const amount = total ? `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${done}/${total}` : String(done);
    void this.terminal.write("stderr", `\r${`${message} ${amount}`.slice(0, (columns || 80) - 1)}\x1b[K`);
  };

  clear(): void {
    if (this.drawn) void this.terminal.write("stderr", "\r\x1b[K");
    this.drawn = false;
  }
}
