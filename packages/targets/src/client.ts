import { DowseError, findProgram, type Host, run } from "@dowse/base";
import type { Job } from "./cache.ts";

export const FETCH_TIMEOUT_MS: number = 15 * 60_000;

/** An ecosystem's own program. It knows the user's mirrors, logins and checksums, so dowse need not. */
export interface Client {
  names: readonly [string, ...string[]];
  variable: string;
  /** What to install to get it. */
  comesWith: string;
  /** What it says when the registry answered that there is no such package or version. */
  missing: RegExp;
  /** What to make of that, if more than a wrong name or version. */
  missingMeans?: string;
}

export type RunClient = (args: string[], env?: Record<string, string>) => Promise<string>;

/** Checked first: some clients end with "no such package" whatever went wrong. */
const UNREACHABLE =
  /ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|connection (refused|reset|broken)|could(n't| not) (resolve (host|proxy)|connect)|timed out|no such host|unknown host|name resolution|certificate|Could not transfer/i;

/** Runs the client in the job's empty folder, and turns a failure into an error that names `wanted`. */
export async function openClient(client: Client, wanted: string, host: Host, job: Job): Promise<RunClient> {
  const { names, variable, comesWith, missing, missingMeans = "" } = client;
  // Asking its version would start it in the project's folder, and take as long as the fetch.
  const program = await findProgram({ variable, names, examine: async () => ({ version: "" }) }, host);
  if (!program.available) {
    const hint = `Install ${comesWith}, or name the program in ${variable}.`;
    throw new DowseError("setup", `Fetching ${wanted} needs ${names[0]}: ${program.reason}`, hint);
  }
  return async (args, env) => {
    const { exitCode, stdout, stderr } = await run(program.path, args, {
      cwd: job.scratch,
      env: { ...host.env, PWD: job.scratch, NO_COLOR: "1", ...env },
      signal: job.signal,
      timeoutMs: FETCH_TIMEOUT_MS,
    });
    if (exitCode === 0) return stdout.toString();
    const said = `${stderr}\n${stdout}`;
    if (!UNREACHABLE.test(said) && missing.test(said)) {
      const hint = `Check the name and the version. ${missingMeans}`.trim();
      throw new DowseError("bad_input", `${names[0]} did not find ${wanted}: ${gist(said, missing)}`, hint);
    }
    const hint = `Check that ${names[0]} reaches its registry, and try again. --offline uses what is cached.`;
    throw new DowseError("remote", `${names[0]} could not fetch ${wanted}: ${gist(said, UNREACHABLE)}`, hint);
  };
}

/** The lines of a program's complaint that say most, without any credentials. */
export function gist(said: string, telling?: RegExp): string {
  const lines = said
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const chosen = lines.filter((line) => telling?.test(line) || line.startsWith('"Error":'));
  return (chosen.length > 0 ? chosen.slice(0, 2) : lines.slice(0, 5))
    .map((line) => line.replace(/^(npm error( notarget)?|error:|\[ERROR\]|"Error":) /i, ""))
    .join("; ")
    .replace(/(:\/\/)[^\s/]*@/g, "$1<redacted>@")
    .slice(0, 500);
}
