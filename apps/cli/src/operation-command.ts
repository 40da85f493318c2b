import type { Terminal } from "@dowse/daemon";
import {
  type ArgumentSchema,
  type Arguments,
  type CliCommand,
  DowseError,
  inputSchemaOf,
  kebabCase,
  type Operation,
} from "@dowse/library";
import { Argument, type Command, Option } from "commander";
import { describeArgument, describeOpposite } from "./argument-help.ts";
import { runOperation } from "./run-operation.ts";

const PLACEHOLDERS: Record<string, string> = { boolean: "", string: " <value>", array: " <value>" };

/** Adds the command that an operation's definition describes. `argv` is needed to see where `--` stood. */
export function addOperationCommand(
  program: Command,
  operation: Operation,
  spec: CliCommand,
  argv: readonly string[],
  terminal: Terminal,
): void {
  const [word, subword] = spec.name.split(" ") as [string, string?];
  const parent = subword
    ? (program.commands.find((one) => one.name() === word) ??
      program.command(word).summary(`Run one of the ${word} tools`))
    : program;
  const command = parent
    .command(subword ?? word)
    .summary(spec.summary?.replace(/\.$/, "") ?? (operation.description.split(/\.(?: |$)/)[0] as string))
    .description(operation.description);
  // Turning every definition into flags would cost each start several milliseconds.
  if (argv.length > 0 && !argv.includes(word)) return;

  const { properties } = inputSchemaOf(operation);
  const given: Arguments = {};
  const addFlag = (flags: string, description: string, onUse: (value: string) => void): Option => {
    const option = new Option(flags, description);
    command.addOption(option).on(`option:${option.name()}`, onUse);
    return option;
  };

  let chosen = operation;
  for (const { flags, description, sets, runs } of spec.switches ?? []) {
    const onUse = (value: string): void => {
      Object.assign(given, typeof sets === "function" ? sets(value, given) : sets);
      chosen = runs ?? chosen;
    };
    addFlag(flags, description ?? "", onUse).hideHelp(description === undefined);
  }
  const isTaken = (flag: string): boolean => command.options.some(({ long }) => long === flag);

  for (const [name, schema] of Object.entries(properties)) {
    const long = `--${kebabCase(name)}`;
    if (isTaken(long) && !spec.flags?.[name]) continue;
    const flags = spec.flags?.[name] ?? long;
    const onUse = (value: string): void => {
      if (name in given && schema.type === "string" && spec.positionals?.includes(name))
        throw new DowseError("bad_input", `${long} is given twice`, `dowse ${spec.name} takes one.`);
      if (schema.type === "array") given[name] = [given[name] ?? [], value].flat();
      else given[name] = schema.type === "boolean" ? true : value;
    };
    const placeholder = PLACEHOLDERS[schema.type as string] ?? " <n>";
    const meaning = describeArgument(operation, name, schema);
    const option = addFlag(flags + placeholder, meaning + detailsOf(schema), onUse);
    // Every argument also answers to its own name.
    if (option.long !== long && option.short !== long && !isTaken(long))
      addFlag(long + placeholder, "", onUse).hideHelp();
    if ((spec.positionals?.includes(name) || operation.unlisted?.includes(name)) && !spec.flags?.[name])
      option.hideHelp();
    if (schema.type === "boolean" && schema.default === true) {
      option.hideHelp();
      addFlag(`--no-${kebabCase(name)}`, describeOpposite(name), () =>
        Object.assign(given, { [name]: false }),
      );
    }
  }
  if (spec.interactive)
    addFlag("--interactive", "Ask about each change, then write", () =>
      Object.assign(given, spec.interactive),
    );
  command
    .option("--json", "Print one JSON object")
    .option("--explain", "Print the plan, with its engines and times");
  if ("target" in properties && operation.toolset === "code")
    command.option("--offline", "Fetch no target that is not cached, and ask no judge");
  // So that the refusal can say why.
  else if (!("target" in properties))
    addFlag("--target <value>", "", (target) => Object.assign(given, { target })).hideHelp();
  if ("searchId" in properties) command.option("--all", "Print every result, with no paging");

  command.argument("[words...]").usage(`[options] ${spec.words?.usage ?? usageOf(spec, properties)}`.trim());
  const described = (spec.positionals ?? []).map(
    (name) =>
      new Argument(
        kebabCase(name).toUpperCase(),
        describeArgument(operation, name, properties[name] as ArgumentSchema),
      ),
  );
  // For the help only: the words are assigned here, since a flag may stand for any of them.
  command.configureHelp({ ...command.configureHelp(), visibleArguments: () => described });
  command.action(async (words: string[]) => {
    const afterDashes = argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : [];
    const chosenSpec = chosen === operation ? spec : (chosen.cli[0] ?? spec);
    const takes = inputSchemaOf(chosen).properties;
    const positional =
      spec.words?.parse(words.slice(0, words.length - afterDashes.length), afterDashes) ??
      assign(words, chosenSpec, takes, given);
    // As in ripgrep, a flag about lines has no effect on a count or a list of files.
    const flagged = Object.entries(given).filter(
      ([name]) => chosen === operation || name in takes || name === "target",
    );
    const input = { ...spec.defaults, ...positional, ...Object.fromEntries(flagged) };
    await runOperation(chosen, chosenSpec, input, command.optsWithGlobals(), terminal);
  });
}

/** Words fill the positional arguments that no flag has set. */
function assign(
  words: string[],
  spec: CliCommand,
  properties: Record<string, ArgumentSchema>,
  given: Arguments,
): Arguments {
  const rest = [...words];
  const assigned: Arguments = {};
  for (const name of (spec.positionals ?? []).filter((one) => !(one in given))) {
    assigned[name] = properties[name]?.type === "array" ? rest.splice(0) : rest.shift();
  }
  if (rest.length === 0) return assigned;
  const usage = `dowse ${spec.name} [options] ${usageOf(spec, properties)}`.trim();
  const advice = !spec.positionals?.length
    ? "Add --help to see the options."
    : `Quote an argument that has spaces${"filePattern" in properties ? ", and use -g for several paths" : ""}.`;
  const hint = `Usage: ${usage}. ${advice}`;
  throw new DowseError("bad_input", `Too many arguments: ${rest.slice(0, 5).join(" ")}`, hint);
}

function usageOf({ positionals = [] }: CliCommand, properties: Record<string, ArgumentSchema>): string {
  return positionals
    .map((name) => kebabCase(name).toUpperCase() + (properties[name]?.type === "array" ? "…" : ""))
    .join(" ");
}

function detailsOf(schema: ArgumentSchema): string {
  const choices = (schema.items ?? schema).enum;
  const details = [
    choices?.join(", "),
    schema.type === "array" && "repeatable",
    schema.default !== undefined && `default: ${schema.default}`,
  ];
  return details.some(Boolean) ? ` (${details.filter(Boolean).join("; ")})` : "";
}
