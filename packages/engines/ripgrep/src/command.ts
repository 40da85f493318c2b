import { run, runFailure, withSlashes } from "@dowse/base";
import type { Declined, Skipped } from "@dowse/engine";

export interface Invocation {
  root: string;
  args: string[];
  input?: string | undefined;
  onOutput(chunk: Buffer): undefined;
  signal: AbortSignal;
}

/** Valid patterns that ripgrep cannot compile, such as a look-behind of no fixed length. */
const BEYOND_IT = /(?<=^(?:rg: )?)(?:PCRE2: error compiling pattern|[Cc]ompiled regex exceeds size limit).*/;

/** Runs ripgrep and returns the files it could not search. Any other failure throws. */
export async function runRipgrep(
  program: string,
  { root, args, ...options }: Invocation,
): Promise<Skipped[] | Declined> {
  // A memory map would turn a file that shrinks mid-search into a crash.
  const result = await run(program, ["--no-config", "--no-mmap", "--no-ignore-messages", ...args], {
    cwd: root,
    ...options,
  });
  if (result.exitCode === 0 || result.exitCode === 1) return [];
  const [beyond] = BEYOND_IT.exec(result.stderr) ?? [];
  if (beyond) return { declined: beyond };

  const complaints = result.stderr.trim().split("\n");
  const aboutFiles = complaints.flatMap((line) => {
    const [, path, reason] =
      /^(?:rg: )?(\.(?:[\\/].*?)?): (PCRE2: .*|[^:]*\(os error \d+\))$/.exec(line) ?? [];
    return path && reason
      ? [{ path: relativePath(path) || ".", reason: reason.replace(/ \(os error \d+\)$/, "") }]
      : [];
  });
  if (result.exitCode !== 2 || aboutFiles.length < complaints.length) throw runFailure("ripgrep", result);
  return aboutFiles
    .filter(({ reason }) => !/^(No such file|Not a directory|The system cannot find)/.test(reason))
    .map(({ path, reason }) => ({ path, reason: reason.replace(/^Permission denied/, "permission denied") }));
}

/** Undoes the `./` that every path is given. */
export function relativePath(printed: string): string {
  return withSlashes(printed.slice(2));
}
