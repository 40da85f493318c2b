// What the apps and the tooling use. Users get only library.ts.
import manifest from "../../../package.json" with { type: "json" };
import { gitPrompts } from "./changes/prompts.ts";
import type { Prompt } from "./operation/prompt.ts";
import { codeDiscoveryWorkflow } from "./navigate/guidance.ts";
import type { Operation } from "./operation/operation.ts";
import * as operationList from "./operation-list.ts";

export { DowseError, realPath, repositoryAround, toDowseError } from "@dowse/engine";
export type { Prompt } from "./operation/prompt.ts";
export { renderDiff } from "./edit/render-replace.ts";
export { createDowse } from "./library.ts";
export { INSTRUCTIONS } from "./navigate/guidance.ts";
export type { Arguments } from "./operation/arguments.ts";
export type { CallOptions, Confirm, Progress, Verdict } from "./operation/call.ts";
export type { Answer } from "./operation/answer.ts";
export { invoke } from "./operation/invoke.ts";
export {
  type ArgumentSchema,
  type CliCommand,
  inputSchemaOf,
  type Operation,
  type Toolset,
} from "./operation/operation.ts";
export { present, presentError, replyText } from "./operation/present.ts";
export { kebabCase, Style } from "./operation/style.ts";
export { takesTarget } from "./targets/argument.ts";
export { Workspace, type WorkspaceOptions } from "./workspace/workspace.ts";

export const VERSION: string = manifest.version;

/** By library method name. */
export const operations = operationList as unknown as Readonly<Record<string, Operation>>;

export const prompts: readonly Prompt[] = [codeDiscoveryWorkflow, ...gitPrompts];
