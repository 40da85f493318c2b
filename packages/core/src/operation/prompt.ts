import type { Answer } from "./answer.ts";
import type { Arguments } from "./arguments.ts";
import type { Operation, Toolset } from "./operation.ts";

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
