import { DowseError, operations, VERSION } from "@dowse/library";
import { Command, CommanderError } from "commander";
import { addMachineCommands } from "./machine-commands.ts";
import { addMcpCommand } from "./mcp-command.ts";
import { addOperationCommand } from "./operation-command.ts";
import { printError } from "./terminal.ts";

export function createProgram(argv: readonly string[] = []): Command {
  const program = new Command("dowse")
    .description("Find your way through code: text, syntax patterns, symbols and more.")
    .version(VERSION)
    .option("--root <dir>", "Work as if started in this folder")
    .option("--verbose", "Show the plan, and the stack of an error")
    .option("-q, --quiet", "Show no progress and no notes")
    .configureHelp({
      showGlobalOptions: true,
      sortSubcommands: true,
      subcommandTerm: (command) => command.name(),
    })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const operation of Object.values(operations)) {
    for (const command of operation.cli) addOperationCommand(program, operation, command, argv);
  }
  addMcpCommand(program);
  addMachineCommands(program, createProgram);
  return program;
}

export async function runCli(argv: string[]): Promise<void> {
  // `dowse search … | head` closes the pipe early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 5));
  try {
    await createProgram(argv).parseAsync(argv, { from: "user" });
  } catch (error) {
    const flags = { json: argv.includes("--json"), verbose: argv.includes("--verbose") };
    if (!(error instanceof CommanderError)) await printError(error, flags);
    else if (error.exitCode !== 0 && error.code === "commander.help") process.exitCode = 2;
    else if (error.exitCode !== 0) await printError(usageError(error), flags);
  }
}

function usageError({ code, message }: CommanderError): DowseError {
  const dashes =
    code === "commander.unknownOption" ? " Put -- before a query or path that starts with a dash." : "";
  return new DowseError(
    "bad_input",
    message.replace(/^error: /, "").replace("\n", " "),
    `Add --help to see the usage.${dashes}`,
  );
}
