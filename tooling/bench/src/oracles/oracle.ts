import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, type MessageConnection } from "vscode-jsonrpc/node.js";

/** Lines and columns start at 1. Paths are relative to the corpus. */
export interface Place {
  path: string;
  line: number;
  column: number;
}

export interface Definition extends Place {
  name: string;
}

export interface Callers {
  calls: Place[];
  /** Those of `calls` that name a member which overrides this one, or is overridden by it or by a sibling. */
  ofRelatives?: Place[];
  /** Other calls of the same name, about which the tool cannot say. */
  undecided?: Place[];
}

/** A tool that knows a language's types, and so what each call means. */
export interface Oracle {
  /** Where each function and method is named. */
  definitions: Definition[];
  callers(definition: Definition): Promise<Callers>;
  close?(): void;
}

export function isInFolder({ path }: Place, folder: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

export function filesUnder(corpus: string, within: string, extension: RegExp): string[] {
  return readdirSync(join(corpus, within), { recursive: true, encoding: "utf8" })
    .map((path) => join(within, path))
    .filter((path) => extension.test(path) && !/(^|\/)(node_modules|vendor|testdata)\//.test(path))
    .sort();
}

/** The lines that match `head`, which ends with its one group, the name. */
export function definitionsMatching(corpus: string, paths: string[], head: RegExp): Definition[] {
  return paths.flatMap((path) =>
    readFileSync(join(corpus, path), "utf8")
      .split("\n")
      .flatMap((text, index) => {
        const [all, name] = head.exec(text) ?? [];
        return all && name ? [{ path, line: index + 1, column: all.length - name.length + 1, name }] : [];
      }),
  );
}

/** A definition or a call, and the symbol that a compiler takes it for. Overloads share one, as they do in dowse. */
export interface Site extends Definition {
  symbol?: string | undefined;
}

export function oracleOf(definitions: Site[], calls: Site[]): Oracle {
  return {
    definitions: [...new Map(definitions.map((one) => [one.symbol, one])).values()],
    callers: async ({ name, symbol }: Site) => ({
      calls: calls.filter((call) => call.symbol === symbol),
      undecided: calls.filter((call) => call.name === name && call.symbol === undefined),
    }),
  };
}

/** Starts a language server in the corpus, and initializes it with these parameters. */
export async function startLanguageServer(
  corpus: string,
  [program = "", ...args]: string[],
  parameters: object,
): Promise<{ server: MessageConnection; close(): void }> {
  const child = spawn(program, args, { cwd: corpus, stdio: ["pipe", "pipe", "ignore"] });
  const server = createMessageConnection(child.stdout, child.stdin);
  server.listen();
  await server.sendRequest("initialize", { rootUri: pathToFileURL(corpus).href, ...parameters });
  await server.sendNotification("initialized", {});
  return { server, close: () => child.kill() };
}
