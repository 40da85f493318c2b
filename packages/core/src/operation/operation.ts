import { getOrInsert } from "@dowse/base";
import * as z from "zod";
import type { Notice } from "../report.ts";
import type { Request } from "../request/request.ts";
import type { Answer } from "./answer.ts";
import type { Arguments } from "./arguments.ts";
import type { Style } from "./style.ts";
import { withTarget } from "./target-argument.ts";

export type Toolset = "code" | "git" | "git-write" | "admin";

/**
 * The one definition behind an MCP tool, a CLI command, a library method and a reference entry.
 * Definitions load at start-up, so `run` should `import()` the code that does the work.
 */
export interface Operation<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> {
  name: Name;
  /** Without one it is not an MCP tool. */
  toolset?: Toolset;
  /** For a model, which pays for every word in every conversation. The first sentence is the CLI's summary. */
  description: string;
  /** "write" changes the user's files or repository, and is refused under `--read-only`. */
  effect: "read" | "write";
  /** For a write: whether it can lose work, and whether repeating it changes nothing more. Clients assume the worst. */
  hints?: { destructive: boolean; idempotent: boolean };
  /**
   * A reading tool of the code toolset gets a `target` argument, and needs no code for it. It takes one target, unless
   * it takes "several", "none", or two "versions" of one.
   */
  targets?: "several" | "none" | "versions";
  /** Flat: strings, numbers, booleans and lists of strings. */
  input: Input;
  /** Built only for the reference and the library's types. The fields of `Outcome` are added to every output. */
  output(): Output;
  /** Arguments for which `""` is a value rather than "not given". */
  keepEmpty?: readonly (keyof z.input<Input>)[];
  /** For people: what an argument means here, if not what it means in other operations. `undefined` keeps the schema's. */
  help?: Partial<Record<keyof z.input<Input> | "target", string | undefined>>;
  /** Arguments that serve habits of the shell. They work everywhere, but a model is not made to read about them. */
  unlisted?: readonly (keyof z.input<Input>)[];
  cli: CliCommand<keyof z.input<Input> & string>[];
  examples: readonly z.input<Input>[];
  run(input: z.output<Input>, request: Request): Promise<z.output<Output>>;
  /** The text form. Warnings, the paging line and the escaping of control characters are added for it. */
  render(output: z.output<Output>, input: z.output<Input>, style: Style): string;
  /** Its text holds a patch, which must stay exact, so `render` calls `Style.finish` itself on the rest. */
  verbatim?: boolean;
  /** For results that programs read line by line. The command line then prints all of them, and nothing else. */
  list?: {
    /** "piped" means unless standard output is a terminal. */
    when(input: Partial<z.output<Input>>): "always" | "piped" | undefined;
    lines(output: z.output<Output>, input: z.output<Input>): string;
  };
  /** False gives exit code 1. */
  found?(output: z.output<Output>): boolean;
}

type Given<Argument extends string> = Partial<Record<Argument, unknown>>;

/** A flag that is not simply one argument's. */
export interface CliSwitch<Argument extends string = string> {
  flags: string;
  /** Without one it is another spelling of a flag, and stays out of the help. */
  description?: string;
  /** Fixed values, or values that depend on the flag's own and on the flags before it. */
  sets?: Record<string, unknown> | ((value: string, earlier: Given<Argument>) => Record<string, unknown>);
  /** The operation to run in place of the command's own. The words then fill the positionals of its command. */
  runs?: Operation;
}

export interface CliCommand<Argument extends string = string> {
  /** One word, or two for a subcommand. */
  name: string;
  /** Replaces the description's first sentence. */
  summary?: string;
  /** Each is optional on the command line; a list takes all the remaining words. */
  positionals?: readonly Argument[];
  /** An argument's flags, where they are not just its name in kebab case: `"-w, --word-match"`. */
  flags?: Partial<Record<Argument, string | undefined>>;
  switches?: readonly CliSwitch<Argument>[];
  /** Arguments that this command sets unless a flag does. */
  defaults?: Partial<Record<Argument, unknown>>;
  /** Why the flags of a tool that people know are not taken here, and what to write in their place. */
  foreignFlags?: () => Promise<Record<string, string>>;
  /** Offers `--interactive`, which sets these arguments and asks about each change. */
  interactive?: Partial<Record<Argument, unknown>>;
  /** Takes `-` as a path, for standard input, and then sets these arguments unless a flag does. */
  searchesStdin?: Given<Argument>;
  /** Arguments that it sets when its output goes to a pipe or a file, unless a flag does. */
  onPipe?(given: Given<Argument>): Given<Argument> | undefined;
  /** Arguments for which an empty word is a value, though from a model `""` means "not given". */
  keepEmpty?: readonly Argument[];
  /** `-` for this argument stands for the text of standard input. */
  dashIsStdin?: Argument;
  /** Read from stdin when not given. */
  stdin?: Argument;
  /** For syntax that flags cannot express, such as `FROM..TO -- PATH`: takes the place of `positionals`. */
  words?: {
    usage: string;
    parse(before: string[], afterDashes: string[]): Partial<Record<Argument, unknown>>;
  };
}

export function defineOperation<
  const Name extends string,
  Input extends z.ZodObject,
  Output extends z.ZodObject,
>(operation: Operation<Name, Input, Output>): Operation<Name, Input, Output> {
  return withTarget(operation as unknown as Operation) as unknown as typeof operation;
}

const NARROWING_ARGUMENTS = ["path", "filePattern", "depth", "max_count"];

/** How to ask this operation for less, in terms of the arguments that it takes. */
export function narrowingHint({ input }: Operation): string {
  const names = NARROWING_ARGUMENTS.filter((name) => name in input.shape);
  return names.length > 0 ? `Narrow it with ${names.join(" or ")}.` : "Ask for less.";
}

export interface Outcome {
  /** False if any file or work was skipped. */
  complete: boolean;
  warnings: string[];
  /** The same warnings, each with a code for programs. */
  notices: Notice[];
}

export interface ArgumentSchema {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  enum?: string[];
  items?: ArgumentSchema;
  default?: unknown;
  maximum?: number;
}

export interface InputSchema {
  type: "object";
  properties: Record<string, ArgumentSchema>;
  required?: string[];
}

const KEPT_KEYWORDS = ["type", "description", "enum", "items", "default", "maximum"];
const schemas = new WeakMap<Operation, InputSchema>();

/** The input as the plainest JSON Schema, which every client accepts. Limits are enforced whether or not they show. */
export function inputSchemaOf(operation: Operation): InputSchema {
  return getOrInsert(schemas, operation, () => {
    const { properties = {}, required } = z.toJSONSchema(operation.input, { io: "input" });
    const plain = Object.entries(properties).map(([name, property]) => [
      name,
      plainSchema(property as object),
    ]);
    return { type: "object", properties: Object.fromEntries(plain), ...(required && { required }) };
  });
}

function plainSchema(schema: object): ArgumentSchema {
  const kept = Object.entries(schema)
    .filter(([key, value]) => KEPT_KEYWORDS.includes(key) && value !== Number.MAX_SAFE_INTEGER)
    .map(([key, value]) => [key, key === "items" ? plainSchema(value) : value]);
  return Object.fromEntries(kept);
}

/** Runs an operation with the rights of the client that asked for the prompt. */
export type RunOperation = (operation: Operation, given: Arguments) => Promise<Answer>;

/** A ready-made message that a person picks in their MCP client. */
export interface Prompt {
  name: string;
  toolset: Toolset;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  /** Throws only `DowseError`. */
  write(given: Record<string, string | undefined>, run: RunOperation): Promise<string>;
}
