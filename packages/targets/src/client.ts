import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, parse } from "node:path";
import { DowseError, findProgram, type Host, run } from "@dowse/base";
import type { FetchJob } from "./cache.ts";

export const FETCH_TIMEOUT_MS: number = 15 * 60_000;

/** One of the user's own programs. */
export interface Tool {
  names: readonly [string, ...string[]];
  variable: string;
  /** What to install to get it. */
  comesWith: string;
}

/** An ecosystem's own program. It knows the user's mirrors, logins and checksums, so dowse need not. */
export interface RegistryClient extends Tool {
  /** What it says when the registry answered that there is no such package or version. */
  missing: RegExp;
  /** What to make of that, if more than a wrong name or version. */
  missingMeans?: string;
}

export type RunClient = (
  args: string[],
  env?: Record<string, string>,
) => Promise<{ stdout: string; stderr: string }>;

/** Checked first: some clients end with "no such package" whatever went wrong. */
const UNREACHABLE =
  /ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|connection (refused|reset|broken)|could(n't| not) (resolve (host|proxy)|connect)|timed out|no such host|unknown host|name resolution|certificate|Could not transfer/i;

/** Runs the client in the job's empty folder, and turns a failure into an error that names `wanted`. */
export async function openClient<Found extends RegistryClient>(
  clients: readonly [Found, ...Found[]],
  wanted: string,
  host: Host,
  job: FetchJob,
): Promise<{ client: Found; run: RunClient }> {
  const { tool: client, path, env } = await findTool(clients, `Fetching ${wanted}`, host);
  const { names, missing, missingMeans = "" } = client;
  const runClient: RunClient = async (args, settings) => {
    const { exitCode, stdout, stderr } = await run(path, args, {
      cwd: job.scratch,
      env: { ...env, PWD: job.scratch, NO_COLOR: "1", ...settings },
      signal: job.signal,
      timeoutMs: FETCH_TIMEOUT_MS,
    });
    if (exitCode === 0) return { stdout: stdout.toString(), stderr };
    const said = `${stderr}\n${stdout}`;
    if (!UNREACHABLE.test(said) && missing.test(said)) {
      const hint = `Check the name and the version. ${missingMeans}`.trim();
      throw new DowseError(
        "bad_input",
        `${names[0]} did not find ${wanted}: ${errorSummary(said, missing)}`,
        hint,
      );
    }
    const hint = `Check that ${names[0]} reaches its registry, and try again. --offline uses what is cached.`;
    throw new DowseError(
      "remote",
      `${names[0]} could not fetch ${wanted}: ${errorSummary(said, UNREACHABLE)}`,
      hint,
    );
  };
  return { client, run: runClient };
}

/** What a toolchain says of itself. It is asked outside the project, whose files could make it start another. */
export async function askTool(
  tool: Tool,
  args: string[],
  { host, signal }: { host: Host; signal: AbortSignal },
  settings: Record<string, string> = {},
): Promise<string> {
  const { path, env } = await findTool([tool], "Reading the standard library", host);
  const cwd = parse(tmpdir()).root;
  const { exitCode, stdout, stderr } = await run(path, args, {
    cwd,
    env: { ...env, PWD: cwd, ...settings },
    signal,
  });
  if (exitCode === 0) return `${stdout}${stderr}`;
  throw new DowseError(
    "setup",
    `${path} failed: ${errorSummary(stderr)}`,
    `Name one that works in ${tool.variable}.`,
  );
}

/** The first that is installed. An editor often starts dowse with a bare PATH, so installers' folders are tried too. */
async function findTool<Found extends Tool>(
  tools: readonly [Found, ...Found[]],
  purpose: string,
  host: Host,
): Promise<{ tool: Found; path: string; env: Host["env"] }> {
  const usual = [
    dirname(process.execPath),
    join(homedir(), ".cargo/bin"),
    join(homedir(), ".local/bin"),
    "/usr/local/go/bin",
  ];
  const key = Object.keys(host.env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  const env = { ...host.env, [key]: [host.env[key], ...usual].filter(Boolean).join(delimiter) };
  const named = tools.filter(({ variable }) => env[variable]);
  const reasons: string[] = [];
  for (const tool of named.length > 0 ? named : tools) {
    const { variable, names } = tool;
    // Asking its version would start it in the project's folder, and take as long as the fetch.
    const program = await findProgram(
      { variable, names, examine: async () => ({ version: "" }) },
      { ...host, env },
    );
    if (program.available) return { tool, path: program.path, env };
    reasons.push(program.reason);
  }
  const needed = tools.map(({ names }) => names[0]).join(" or ");
  const hint = `Install ${tools[0].comesWith}, or name the program in ${tools[0].variable}.`;
  throw new DowseError("setup", `${purpose} needs ${needed}: ${reasons.join("; ")}`, hint);
}

/** The lines of a program's complaint that say most, without any credentials. */
export function errorSummary(said: string, relevant?: RegExp): string {
  const lines = said
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const chosen = lines.filter((line) => relevant?.test(line) || line.startsWith('"Error":'));
  return (chosen.length > 0 ? chosen.slice(0, 2) : lines.slice(0, 5))
    .map((line) => line.replace(/^(npm error( notarget)?|error:|\[ERROR\]|"Error":) /i, ""))
    .join("; ")
    .replace(/(:\/\/)[^\s/]*@/g, "$1<redacted>@")
    .slice(0, 500);
}
