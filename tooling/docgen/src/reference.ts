import { createProgram, describeArgument } from "@dowse/cli";
import {
  type ArgumentSchema,
  GAP_CODES,
  inputSchemaOf,
  kebabCase,
  NOTE_CODES,
  type Operation,
  operations,
} from "@dowse/library";
import { outputType } from "./type-text.ts";

export function referencePage(): string {
  const program = createProgram();
  const ofOperations = new Set(
    Object.values(operations).flatMap(({ cli }) => cli.map(({ name }) => name.split(" ")[0])),
  );
  const others = program.commands.filter((command) => !ofOperations.has(command.name()));
  return `${[
    "# Reference",
    "Generated from the operation definitions by `npm run docs`. [Conventions](conventions.md) explains the filters,\npaging, errors and limits that they share.",
    ...Object.entries(operations)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([method, operation]) => section(method, operation)),
    "## Warning codes",
    "Each entry of a result's `notices` has one of these codes.",
    table(
      ["Code", "Meaning", "The answer is"],
      [...rowsOf(GAP_CODES, "incomplete"), ...rowsOf(NOTE_CODES, "whole")],
    ),
    "## Other commands",
    table(
      ["Command", "Does"],
      others.map((command) => [`\`dowse ${command.name()}\``, command.summary() || command.description()]),
    ),
  ].join("\n\n")}\n`;
}

function rowsOf(codes: Record<string, string>, effect: string): string[][] {
  return Object.entries(codes).map(([code, meaning]) => [`\`${code}\``, meaning, effect]);
}

function section(method: string, operation: Operation): string {
  const { name, toolset, description, cli, examples } = operation;
  const { properties, required = [] } = inputSchemaOf(operation);
  const commands = cli.map(({ name: command, words, positionals = [] }) =>
    ["dowse", command, words?.usage, ...positionals.map((one) => kebabCase(one).toUpperCase())]
      .filter(Boolean)
      .join(" "),
  );
  const ways = [
    toolset && `Tool \`${name}\` in toolset \`${toolset}\``,
    ...commands.map((command) => `\`${command}\``),
    `\`dowse.${method}()\``,
  ];
  const rows = Object.entries(properties).map(([argument, schema]) => [
    `\`${argument}\`${required.includes(argument) ? " (required)" : ""}`,
    `\`${cli[0]?.flags?.[argument] ?? `--${kebabCase(argument)}`}\``,
    valuesOf(schema),
    describeArgument(operation, argument, schema),
  ]);
  const switches = cli.flatMap((command) => command.switches ?? []).filter((one) => one.description);
  rows.push(...switches.map(({ flags, description: effect = "" }) => ["", `\`${flags}\``, "", effect]));
  return [
    `## ${name}`,
    description,
    ways.filter(Boolean).join(" · "),
    rows.length > 0 && table(["Argument", "Flag", "Values", "Notes"], rows),
    `\`\`\`json\n${examples.map((example) => JSON.stringify(example)).join("\n")}\n\`\`\``,
    `<details><summary>JSON result</summary>\n\n\`\`\`ts\n${outputType(operation)}\n\`\`\`\n\n</details>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function valuesOf(schema: ArgumentSchema): string {
  const kind = schema.items ? `list of ${valuesOf(schema.items)}` : (schema.enum?.join(", ") ?? schema.type);
  return [
    kind,
    schema.maximum && `at most ${schema.maximum}`,
    schema.default !== undefined && `default ${schema.default}`,
  ]
    .filter(Boolean)
    .join("; ");
}

function table(headings: string[], rows: string[][]): string {
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/[|*<]/g, "\\$&").replaceAll("\n", " ")).join(" | ")} |`;
  return [row(headings), row(headings.map(() => "---")), ...rows.map(row)].join("\n");
}
