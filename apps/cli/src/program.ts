import type { Handover, Terminal } from "@dowse/daemon";
import { DowseError, type Operation, operations, toDowseError, VERSION } from "@dowse/library";
import { Command, CommanderError } from "commander";
import { addMachineCommands } from "./machine-commands.ts";
import { addOperationCommand } from "./operation-command.ts";
import { OwnTerminal } from "./own-terminal.ts";
import { ownTerminal, printError } from "./terminal.ts";

export function createProgram(argv: readonly string[] = [], terminal: Terminal = ownTerminal): Command {
  const program = operationsProgram(Object.values(operations), argv, terminal);
  addMcpCommand(program);
  addMachineCommands(program, createProgram);
  return program;
}

function operationsProgram(offered: Operation[], argv: readonly string[], terminal: Terminal): Command {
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
  for (const operation of offered) {
    for (const command of operation.cli) addOperationCommand(program, operation, command, argv, terminal);
  }
  return program;
}

export async function runCli(argv: string[], handover: Handover): Promise<void> {
  const terminal = new OwnTerminal(handover);
  try {
    await createProgram(argv, terminal).parseAsync(argv, { from: "user" });
    terminal.finish();
  } catch (error) {
    if (!(error instanceof CommanderError)) await printError(error, flagsIn(argv));
    else if (error.exitCode !== 0 && error.code === "commander.help") process.exitCode = 2;
    else if (error.exitCode !== 0) await printError(await usageError(error, argv), flagsIn(argv));
  }
}

/** In the background process. Help, bad usage, every other command and any bug are thrown back to the caller. */
export async function runForCaller(argv: string[], terminal: Terminal): Promise<void> {
  // Nothing is listed here, so only the commands that may be meant are built.
  const named = Object.values(operations).filter(({ cli }) =>
    cli.some(({ name }) => argv.includes(name.split(" ")[0] as string)),
  );
  try {
    await operationsProgram(named, argv, terminal).parseAsync(argv, { from: "user" });
  } catch (error) {
    if (toDowseError(error).code === "internal") throw error;
    await printError(error, flagsIn(argv), terminal);
  }
}

function flagsIn(argv: string[]): { json: boolean; verbose: boolean } {
  return { json: argv.includes("--json"), verbose: argv.includes("--verbose") };
}

async function usageError({ code, message }: CommanderError, argv: readonly string[]): Promise<DowseError> {
  const problem = message.replace(/^error: /, "").replace("\n", " ");
  if (code !== "commander.unknownOption")
    return new DowseError("bad_input", problem, "Add --help to see the usage.");
  const hint = "Add --help to see the usage. Put -- before a query or path that starts with a dash.";
  return (await foreignFlagError(argv)) ?? new DowseError("bad_input", problem, hint);
}

/** For a flag that the command lacks and a tool like it has. */
async function foreignFlagError(argv: readonly string[]): Promise<DowseError | undefined> {
  const commands = Object.values(operations).flatMap(({ cli }) => cli);
  const [spec] = argv.flatMap((word) => commands.find(({ name }) => name === word) ?? []);
  const advice = (await spec?.foreignFlags?.()) ?? {};
  const command = createProgram(argv).commands.find((one) => one.name() === spec?.name);
  const [unknown = ""] = command?.parseOptions([...argv]).unknown ?? [];
  const flag = unknown.startsWith("--") ? (unknown.split("=")[0] as string) : unknown.slice(0, 2);
  return Object.hasOwn(advice, flag)
    ? new DowseError("bad_input", `dowse ${spec?.name} has no ${flag}`, advice[flag] as string)
    : undefined;
}

/** The server parses its own arguments, so that it can also run without the CLI. */
function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .summary("Serve these tools to an agent, over the Model Context Protocol")
    .helpOption(false)
    .allowUnknownOption()
    .argument("[arguments...]")
    .action(async (words: string[], _options, command: Command) => {
      const { root, verbose } = command.optsWithGlobals();
      const { runServer } = await import("@dowse/mcp");
      await runServer([...(root ? [root] : []), ...(verbose ? ["--verbose"] : []), ...words]);
    });
}
