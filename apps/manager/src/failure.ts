import { DowseError, presentError, toDowseError } from "@dowse/library";
import { CommanderError } from "commander";

export function reportFailure(thrown: unknown, argv: readonly string[]): void {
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
