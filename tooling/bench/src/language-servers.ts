import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesUnder } from "./oracles/oracle.ts";

/** Every folder that holds a header. */
export function includeFlags(root: string): string[] {
  return ["-I.", ...new Set(filesUnder(root, "", /\.h(pp)?$/).map((header) => `-I${dirname(header)}`))];
}

/**
 * Readies a copy of a package for the language servers on PATH, and gives the variables that turn them on.
 * clangd is asked only where a build has left its commands, so they are written as a build would write them.
 */
export function enableServers(root: string): Record<string, string> {
  const commands = filesUnder(root, "", /\.(c|cc|cpp)$/).map((file) => ({
    directory: root,
    file,
    arguments: [file.endsWith(".c") ? "cc" : "c++", ...includeFlags(root), "-c", file],
  }));
  if (commands.length > 0) writeFileSync(join(root, "compile_commands.json"), JSON.stringify(commands));
  return { DOWSE_LANGUAGE_SERVERS: "on" };
}
