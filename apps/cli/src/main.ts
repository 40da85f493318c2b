#!/usr/bin/env node
// Most commands are answered by the background process, so nothing else is loaded until that has been tried.
import { forwardCommand } from "@dowse/daemon/command";

async function load<Module>(importIt: () => Promise<Module>): Promise<Module> {
  // Node 22 and later can keep compiled code between runs.
  (process.getBuiltinModule("node:module") as { enableCompileCache?(): void }).enableCompileCache?.();
  return importIt();
}

const argv = process.argv.slice(2);
// A client waits on the server's start, which needs nothing of the CLI.
if (argv[0] === "mcp") await (await load(() => import("@dowse/mcp"))).runServer(argv.slice(1));
else {
  // `dowse search … | head` closes the pipe early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 5));
  const handover = await forwardCommand(argv);
  await (await load(() => import("./program.ts"))).runCli(argv, handover);
}
