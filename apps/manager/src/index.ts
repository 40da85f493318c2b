// The engine manager: `dowse engines` and its full-screen view. It shows which engines and grammars work here, and
// installs one only after showing the exact command. The set-up package finds and installs them. Ink and React are
// loaded for the screen alone.

import { DowseError, presentError, toDowseError } from "@dowse/library";
import { CommanderError } from "commander";
import { createManagerProgram } from "./program.ts";

export { atTerminal, confirm } from "./confirm.ts";
export { createManagerProgram };

export async function runManager(argv: string[]): Promise<void> {
  // A reader that has gone away is no reason to abandon an installation.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await createManagerProgram().parseAsync(argv, { from: "user" });
  } catch (error) {
    reportFailure(error, argv);
  }
}

function reportFailure(thrown: unknown, argv: readonly string[]): void {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
  const error =
    thrown instanceof CommanderError
      ? new DowseError("bad_input", thrown.message.replace(/^error: /, ""), "Run `dowse engines --help`.")
      : toDowseError(thrown);
  process.exitCode = error.exitCode;
  if (error.code === "cancelled") return;
  const json = argv.includes("--json");
  process[json ? "stdout" : "stderr"].write(`${presentError(error, json)}\n`);
  if (argv.includes("--verbose")) process.stderr.write(`${((error.cause as Error) ?? error).stack}\n`);
}
