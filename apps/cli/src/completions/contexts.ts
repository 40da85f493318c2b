// What can be typed where, read from the commands themselves so that it cannot drift from them.
import { inputSchemaOf, kebabCase, operations } from "@dowse/library";
import { createManagerProgram } from "@dowse/manager";
import { USAGE } from "@dowse/mcp/options";
import { CLIENTS } from "@dowse/setup/clients";
import { installableNames } from "@dowse/setup/engines";
import type { Command, Option } from "commander";

export interface Suggestion {
  name: string;
  help: string;
}

export interface Flag {
  names: string[];
  help: string;
  /** `undefined` if it takes no value, and empty if its value is free text or a path. */
  values: readonly string[] | undefined;
}

export interface Context {
  /** The commands typed so far, such as "dowse engines install". */
  path: string;
  flags: Flag[];
  /** Subcommands or fixed arguments. With none, files are offered. */
  words: Suggestion[];
}

export function contextsOf(program: Command): Context[] {
  const { engines, packs } = installableNames();
  const fixedWords: Record<string, string[]> = {
    "dowse setup": CLIENTS.map(({ id }) => id),
    "dowse completions": ["bash", "zsh", "fish"],
    "dowse engines install": [...engines, ...packs],
    "dowse engines use": ["auto", ...engines],
    "dowse engines remove": packs,
  };

  /** `path` is as typed, perhaps with an alias, and `name` is the same in full. */
  const visit = (given: Command, path: string, name: string, inherited: Flag[]): Context[] => {
    const command = name === "dowse engines" ? createManagerProgram() : given;
    const own =
      name === "dowse mcp"
        ? serverFlags()
        : command.options.filter(({ hidden }) => !hidden).map((option) => flagOf(name, option));
    const flags = [
      ...own,
      ...inherited.filter(({ names }) => !own.some((flag) => flag.names.includes(names.at(-1) as string))),
    ];
    const words = [
      ...command.commands.map((child) => ({
        name: child.name(),
        help: child.summary() || child.description(),
      })),
      ...(fixedWords[name] ?? []).map((word) => ({ name: word, help: "" })),
    ];
    const below = command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((word) =>
        visit(child, `${path} ${word}`, `${name} ${child.name()}`, flags),
      ),
    );
    return [{ path, flags, words }, ...below];
  };
  return visit(program, "dowse", "dowse", [
    { names: ["-h", "--help"], help: "Show the usage", values: undefined },
  ]);
}

function flagOf(command: string, option: Option): Flag {
  const names = [option.short, option.long].filter((name) => name !== undefined);
  const values = option.required ? (option.argChoices ?? choicesOf(command, names) ?? []) : undefined;
  return { names, help: option.description.split(/\. | \(/)[0] as string, values };
}

function choicesOf(command: string, names: string[]): string[] | undefined {
  for (const operation of Object.values(operations)) {
    const spec = operation.cli.find(({ name }) => `dowse ${name}` === command);
    for (const [name, schema] of spec ? Object.entries(inputSchemaOf(operation).properties) : []) {
      const flags = spec?.flags?.[name] ?? `--${kebabCase(name)}`;
      if (flags.split(", ").some((flag) => names.includes(flag))) return (schema.items ?? schema).enum;
    }
  }
  return undefined;
}

/** The server has no commander program, so its usage text is its definition. */
function serverFlags(): Flag[] {
  return [...USAGE.matchAll(/^ +(-[\w-]+(?:, -[\w-]+)?)( [A-Z]+)? +(.*)$/gm)].map(
    ([, names = "", value, help = ""]) => ({
      names: names.split(", "),
      help,
      values: value ? [] : undefined,
    }),
  );
}
