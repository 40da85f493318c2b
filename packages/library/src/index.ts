// Joins the features into one product. It lists the operations and search modes, prepares targets, and offers
// `invoke`, the one way into an operation. The apps use this entry, and hold a `Workspace` without knowing what is in
// it. Users get only `library.ts`.

import type { Operation, Prompt } from "@dowse/core";
import { gitPrompts } from "@dowse/git-tools/prompts";
import manifest from "../../../package.json" with { type: "json" };
import { codeDiscoveryWorkflow } from "./guidance.ts";
import * as operationList from "./operation-list.ts";

export { DowseError, quoteForSh, realPath, repositoryAround, toDowseError } from "@dowse/base";
export {
  type Answer,
  type ArgumentSchema,
  type Arguments,
  type CliCommand,
  type Confirm,
  type Confirmation,
  GAP_CODES,
  inputSchemaOf,
  kebabCase,
  NOTE_CODES,
  type Operation,
  type Outcome,
  type Progress,
  type Prompt,
  present,
  presentError,
  type RequestOptions,
  replyText,
  SERVER_FLAGS,
  Store,
  Style,
  type Toolset,
  takesTarget,
} from "@dowse/core";
export { renderDiff } from "@dowse/edit";
export { INSTRUCTIONS, MAIN_TOOLS } from "./guidance.ts";
export { invoke } from "./invoke.ts";
export { createDowse } from "./library.ts";
export { chosenWorkspace } from "./root-argument.ts";
export { isShareable, Workspace, type WorkspaceOptions, warmUp } from "./workspace.ts";

export const VERSION: string = manifest.version;

/** By library method name. */
export const operations = operationList as unknown as Readonly<Record<string, Operation>>;

export const prompts: readonly Prompt[] = [codeDiscoveryWorkflow, ...gitPrompts];
