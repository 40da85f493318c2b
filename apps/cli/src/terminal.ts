import { type Progress, presentError, toDowseError } from "@dowse/library";

/** Options that every command takes. */
export interface CommonOptions {
  root?: string;
  verbose?: boolean;
  quiet?: boolean;
}

const PROGRESS_DELAY_MS = 300;
const PROGRESS_INTERVAL_MS = 80;
const BAR_WIDTH = 24;

export function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";
}

/** Resolves once the text is written, so that a slow reader holds the search back rather than filling memory. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve) => (text === "" ? resolve() : stream.write(`${text}\n`, () => resolve())));
}

export async function printError(
  thrown: unknown,
  { json, verbose }: { json?: boolean; verbose?: boolean },
): Promise<void> {
  const error = toDowseError(thrown);
  process.exitCode = error.exitCode;
  if (error.code === "cancelled") return;
  await print(presentError(error, json === true), json ? process.stdout : process.stderr);
  if (verbose)
    await print(String((error.cause instanceof Error ? error.cause : error).stack), process.stderr);
}

/** Aborts on Ctrl-C or termination, so that work can undo itself. A second signal ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => (controller.signal.aborted ? process.exit(130) : controller.abort()));
  }
  return controller.signal;
}

/** A bar on stderr, for work that turns out to be slow. It draws only on a terminal. */
export class ProgressBar {
  private nextDraw = performance.now() + PROGRESS_DELAY_MS;
  private drawn = false;

  readonly update = ({ message, done, total }: Progress): void => {
    if (!process.stderr.isTTY || performance.now() < this.nextDraw) return;
    this.nextDraw = performance.now() + PROGRESS_INTERVAL_MS;
    this.drawn = true;
    const filled = total ? Math.round((Math.min(done, total) / total) * BAR_WIDTH) : 0;
    const amount = total ? `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${done}/${total}` : String(done);
    process.stderr.write(`\r${`${message} ${amount}`.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  };

  clear(): void {
    if (this.drawn) process.stderr.write("\r\x1b[K");
    this.drawn = false;
  }
}
