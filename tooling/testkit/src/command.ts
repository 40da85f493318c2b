import { resolve } from "node:path";
import { runForCaller } from "../../../apps/cli/src/program.ts";
import { Workspace, withSharedParsers } from "./dowse.ts";

export interface Printed {
  status: number;
  stdout: string;
  stderr: string;
  /** Both streams, in the order written. */
  screen: string;
}

/**
 * An operation's command with its streams on pipes, run in the test's own process as the background process runs one.
 * For help, bad usage and the other commands, use `runCli`.
 */
export async function runCommand(args: string[], cwd: string, input: string = ""): Promise<Printed> {
  const printed = { stdout: "", stderr: "", screen: "" };
  const pipe = { kind: "pipe" } as const;
  const terminal: Parameters<typeof runForCaller>[1] = {
    cwd,
    env: process.env,
    stdin: pipe,
    stdout: pipe,
    stderr: pipe,
    exitCode: 0,
    async write(stream, text) {
      printed[stream] += text;
      printed.screen += text;
    },
    readInput: async () => Buffer.from(input),
    interruption: () => new AbortController().signal,
    openWorkspace: ({ roots: [root], ...options }) =>
      withSharedParsers(new Workspace({ ...options, roots: [resolve(cwd, root)] })),
  };
  await runForCaller(args, terminal);
  return { status: terminal.exitCode, ...printed };
}
