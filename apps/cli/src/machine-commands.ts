import { type Command, Option } from "commander";

/**
 * The commands that set up this machine. Only their flags are defined here: the rest loads when one runs.
 * `createAll` makes the program with every flag of every command, which a normal start does not.
 */
export function addMachineCommands(program: Command, createAll: () => Command): void {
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
    .action(async (shell: string) =>
      (await import("./completions/index.ts")).printCompletions(shell, createAll),
    );
}
