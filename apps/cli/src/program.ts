import type { Handover, Terminal } from "@dowse/daemon";
import { DowseError, type Operation, operations, toDowseError, VERSION } from "@dowse/library";
import { Command, CommanderError, Option } from "commander";
import { addOperationCommand } from "./operation-command.ts";
import { OwnTerminal } from "./own-terminal.ts";
import { ownTerminal, printError } from "./terminal.ts";

export function createProgram(argv: readonly string[] = [], terminal: Terminal = ownTerminal): Command {
  const program = operationsProgram(Object.values(operations), argv, terminal);
  addMcpCommand(program);
  addMachineCommands(program);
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

/** The commands that set up this machine. Only their flags are defined here: the rest loads when one runs. */
function addMachineCommands(program: Command): void {
  // The manager parses its own arguments, so that it can also run without the CLI.
  program
    .command("engines")
    .alias("engine")
    .summary("See, install and choose engines and grammar packs")
    .usage("[list | install NAME… | use NAME | remove PACK] [--help]")
    .helpOption(false)
    .allowUnknownOption()
    .argument("[arguments...]")
    .action(async (words: string[], _options, command: Command) => {
      const { root, verbose, quiet } = command.optsWithGlobals();
      const common = [root && `--root=${root}`, verbose && "--verbose", quiet && "--quiet"].filter(Boolean);
      await (await import("@dowse/manager")).runManager([...common, ...words]);
    });

  program
    .command("doctor")
    .description(
      "Check engines, grammars, cache, watcher, background process, config, clients and the server",
    )
    .option("--json", "Print one JSON object")
    .action(async (_options, command: Command) =>
      (await import("./doctor.ts")).runDoctor(command.optsWithGlobals()),
    );

  const daemon = program
    .command("daemon")
    .summary("See or stop the background processes that keep indexes warm");
  daemon
    .command("status")
    .description("List your background processes")
    .option("--json", "Print one JSON object")
    .action(async (options) => (await import("./daemon-command.ts")).printDaemonStatus(options));
  daemon
    .command("stop")
    .description("Stop all your background processes. The next call starts one again")
    .option("--json", "Print one JSON object")
    .action(async (options) => (await import("./daemon-command.ts")).runDaemonStop(options));

  program
    .command("setup")
    .summary("Add the server to an MCP client, or remove it")
    .description("Add the server to an MCP client, or to each one found. Shows the change and asks first.")
    .usage("[options] [CLIENT] [-- SERVER-OPTIONS…]")
    .argument("[words...]")
    .addOption(
      new Option("--scope <scope>", "For all your projects (the default), or this one").choices([
        "user",
        "project",
      ]),
    )
    .option("--no-instructions", "Add nothing to AGENTS.md or CLAUDE.md")
    .addOption(
      new Option("--remove", "Take out all that set-up added; with no --scope, in both").conflicts("print"),
    )
    .option("--print", "Only print the entry; with no CLIENT, in the form that most clients take")
    .option("-y, --yes", "Do not ask first")
    .action(async (words: string[], _options, command: Command) =>
      (await import("./setup.ts")).runSetup(words, command.optsWithGlobals()),
    );

  program
    .command("auth")
    .summary("Store a key that turns on the optional judge for ask")
    .description(
      "Store a TypeSafe key, typed or piped in. With one, ask sends excerpts of your files to be re-scored.",
    )
    .usage("[options]")
    .allowExcessArguments()
    .addOption(new Option("--status", "Say whether the judge is on, and check the key").conflicts("remove"))
    .option("--remove", "Delete the stored key")
    .option("--no-verify", "Do not try the key on the service")
    .action(async (_options, command: Command) =>
      (await import("./auth.ts")).runAuth(command.args, command.optsWithGlobals()),
    );

  program
    .command("completions")
    .description("Print the completion script for bash, zsh or fish")
    .argument("<shell>")
    // With no words given, the program has every flag of every command.
    .action(async (shell: string) =>
      (await import("./completions/index.ts")).printCompletions(shell, createProgram()),
    );
}
