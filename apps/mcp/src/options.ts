import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import {
  DowseError,
  operations,
  realPath,
  repositoryAround,
  SERVER_FLAGS,
  type Toolset,
  toDowseError,
} from "@dowse/library";

export interface ServerOptions {
  folders: string[];
  toolsets: Toolset[];
  readOnly: boolean;
  allowSecrets: boolean;
  offline: boolean;
  allowedHosts: string[];
  verbose: boolean;
  /** Absent on stdio. */
  http?: HttpOptions | undefined;
}

const TOOLSETS = [...new Set(Object.values(operations).flatMap(({ toolset }) => toolset ?? []))];

export const USAGE = `Usage: dowse mcp [options] [DIR…]

Serve dowse's tools over the Model Context Protocol. No call leaves the roots and their git
worktrees. The roots are the first of: DIR…, the client's roots, CLAUDE_PROJECT_DIR, the working directory.

Options:
  --toolsets LIST   Any of ${TOOLSETS.join(", ")} (default: code)
  -r, --repository DIR
                    Serve the repository that holds DIR, and turn on both git toolsets
  --read-only       Offer no tool that writes, and keep result pages out of the project
  --allow-secrets   Let calls read files such as .env and private keys
  --offline         Fetch no target that is not cached, and ask no judge
  --allow-host HOST Let targets name repositories and sites on HOST, and use your git credentials there
  --verbose         Log each call's plan to stderr
  --http PORT       Serve many clients at /mcp, read-only, behind the bearer token in
                    DOWSE_HTTP_TOKEN or a new one. On loopback, unless given as HOST:PORT
  --http-name NAME  Accept NAME in the Host and Origin headers too
  --allow-writes    Offer the tools that write over HTTP`;

export function parseOptions(argv: string[]): ServerOptions & { help: boolean; version: boolean } {
  const { values, positionals } = parseFlags(argv);
  const toolsets = parseToolsets(values.toolsets);
  if (values.repository !== undefined) toolsets.push("git", "git-write");
  const httpOnly = (["http-name", "allow-writes"] as const).find((flag) => values[flag]);
  if (httpOnly && values.http === undefined)
    throw new DowseError("bad_input", `--${httpOnly} needs --http`, "Add --http PORT, or leave it out.");
  if (values["allow-writes"] && values["read-only"])
    throw new DowseError("bad_input", "--allow-writes contradicts --read-only", "Give one of them.");
  const http =
    values.http === undefined
      ? undefined
      : { ...parseAddress(values.http), names: hostNames("--http-name", values["http-name"]) };
  return {
    folders: [
      ...(values.repository === undefined ? [] : [repositoryHolding(values.repository)]),
      ...(values.root ?? []),
      ...positionals,
    ],
    toolsets,
    readOnly: values["read-only"] ?? (http !== undefined && !values["allow-writes"]),
    allowSecrets: values["allow-secrets"] ?? false,
    offline: values.offline ?? false,
    allowedHosts: hostNames("--allow-host", values["allow-host"]),
    http,
    verbose: values.verbose ?? false,
    help: values.help ?? false,
    version: values.version ?? false,
  };
}

/** Throws unless a client could start the server with these arguments. It looks at no folder, since a client may expand them. */
export function checkStdioOptions(argv: string[]): void {
  const { values } = parseFlags(argv);
  parseToolsets(values.toolsets);
  if (values.http !== undefined)
    throw new DowseError(
      "bad_input",
      "A client's entry starts a server on stdio, so it cannot have --http",
      "Run `dowse mcp --http PORT` yourself, and give the client its URL.",
    );
}

function parseToolsets(list: string = "code"): Toolset[] {
  const toolsets = list.split(",").map((name) => name.trim()) as Toolset[];
  const unknown = toolsets.find((name) => !TOOLSETS.includes(name));
  if (unknown === undefined) return toolsets;
  throw new DowseError("bad_input", `Unknown toolset "${unknown}"`, `Use any of: ${TOOLSETS.join(", ")}.`);
}

function hostNames(flag: string, lists: string[] = []): string[] {
  const names = lists.flatMap((list) => list.split(","));
  const wrong = names.find((name) => !/^([\w.-]+|\[[\da-f:]+\])$/i.test(name));
  if (wrong === undefined) return names;
  const hint = `Give the name alone, with no scheme, port or wildcard: ${flag} code.example.com.`;
  throw new DowseError("bad_input", `"${wrong}" is not a host name`, hint);
}

function parseFlags(args: string[]) {
  try {
    return parseArgs({ args, allowPositionals: true, options: SERVER_FLAGS });
  } catch (error) {
    throw new DowseError(
      "bad_input",
      toDowseError(error).message.split(". ")[0] as string,
      "Run `dowse mcp --help` to see the options.",
    );
  }
}

/** The root for `--repository`. git is not asked, because `core.worktree` would let the repository choose the root. */
function repositoryHolding(folder: string): string {
  const hint = "Give --repository a folder inside a git repository.";
  if (!existsSync(folder)) throw new DowseError("bad_path", `${folder} does not exist`, hint);
  const top = repositoryAround(realPath(folder));
  if (top) return top;
  throw new DowseError("bad_path", `${folder} is not a git repository, nor inside one`, hint);
}

export interface HttpOptions {
  /** An IPv6 address keeps its brackets. */
  host: string;
  port: number;
  /** Other names by which clients reach the server. */
  names: string[];
}

function parseAddress(written: string): Pick<HttpOptions, "host" | "port"> {
  const [, host = "127.0.0.1", port] = /^(?:([\w.-]+|\[[\da-f:]+\]):)?(\d{1,5})$/i.exec(written) ?? [];
  if (port !== undefined && Number(port) <= 65_535) return { host: host.toLowerCase(), port: Number(port) };
  const hint = "Write --http 7800, or --http 0.0.0.0:7800 to serve other machines.";
  throw new DowseError("bad_input", `"${written}" is not a port, nor HOST:PORT`, hint);
}
