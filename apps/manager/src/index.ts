// The engine manager: `dowse engines` and its full-screen view. It shows which engines and grammars work here, and
// installs one only after showing the exact command. The set-up package finds and installs them. Ink and React are
// loaded for the screen alone.

import { DowseError, presentError, toDowseError, VERSION } from "@dowse/library";
import {
  type Machine,
  PREFERABLE_JOBS,
  planInstall,
  preferEngine,
  removePack,
  rowsOf,
  takeInventory,
  thisMachine,
} from "@dowse/setup/engines";
import { Command, CommanderError, Option } from "commander";
import { atTerminal, confirm } from "./confirm.ts";
import { interruptibly } from "./interruption.ts";
import { plainTable } from "./table.ts";

export { confirm } from "./confirm.ts";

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

export function createManagerProgram(): Command {
  const program = new Command("dowse engines")
    .description("See, install and choose engines and grammar packs. With no command, opens the manager.")
    .version(VERSION)
    .option("--json", "Print one JSON object")
    .option("-y, --yes", "Do not ask first")
    .option("--root <dir>", "Work as if started in this folder")
    .option("--verbose", "Show the stack of an error")
    .option("-q, --quiet", "Show no progress")
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const machine = (): Machine => thisMachine(program.opts().root);
  const answer = (text: string, json: object): void => {
    process.stdout.write(`${program.opts().json ? JSON.stringify(json) : text}\n`);
  };
  const report = (messages: string[]): void => answer(messages.join("\n"), { messages });
  const list = async (): Promise<void> => {
    const inventory = await takeInventory(machine());
    answer(plainTable(machine(), rowsOf(inventory)), inventory);
  };

  program.command("list").description("List engines and grammar packs, by job").action(list);
  program
    .command("install")
    .description("Install engines or grammar packs")
    .argument("<names...>")
    .action(async (names: string[]) => report(await install(machine(), names, program.opts())));
  program
    .command("use")
    .description("Try this engine first; `use auto` restores the default order")
    .argument("<name>")
    .addOption(new Option("--job <job>", "For this job only").choices(PREFERABLE_JOBS))
    .action(async (name: string, { job }: { job?: string }) =>
      report([preferEngine(machine(), await takeInventory(machine()), name, job)]),
    );
  program
    .command("remove")
    .description("Remove a grammar pack")
    .argument("<pack>")
    .action(async (name: string) => report([removePack(await takeInventory(machine()), name)]));

  // Set last, since commands inherit it.
  return program.allowExcessArguments().action(async () => {
    const [unknown] = program.args;
    if (unknown !== undefined)
      throw new DowseError("bad_input", `Unknown command "${unknown}"`, "Use list, install, use or remove.");
    if (!atTerminal() || process.env.TERM === "dumb" || program.opts().json) return list();
    const { openManager } = await import("./screen/open.ts");
    await openManager(machine());
  });
}

async function install(
  machine: Machine,
  names: string[],
  { yes, quiet }: { yes?: boolean; quiet?: boolean },
): Promise<string[]> {
  const inventory = await takeInventory(machine);
  // All are planned first, so that a mistyped name stops the command before anything runs.
  const plans = await Promise.all(
    [...new Set(names)].map((name) => planInstall(machine, inventory, name, atTerminal())),
  );
  const note = (line: string): void => void process.stderr.write(`${line}\n`);
  const messages: string[] = [];
  for (const plan of plans) {
    if ("alreadyDone" in plan) {
      messages.push(plan.alreadyDone);
      continue;
    }
    if (!yes || !quiet) note(`$ ${plan.command}`);
    if (!yes && !(await confirm("Run this?"))) messages.push(`${plan.component.name} was not installed.`);
    else
      messages.push(
        await interruptibly(({ signal }) => plan.run({ signal, onLine: quiet ? () => {} : note })),
      );
  }
  return messages;
}
