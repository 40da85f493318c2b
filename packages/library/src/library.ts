// What the `dowse` package exports. Every name here is a promise to users.

import type { Operation, Outcome } from "@dowse/core";
import type * as z from "zod";
import { invoke } from "./invoke.ts";
import type { DowseOptions } from "./library-options.ts";
import * as operations from "./operation-list.ts";
import { Workspace } from "./workspace.ts";

type Operations = typeof operations;

export type Dowse = {
  [Method in keyof Operations]: (
    input?: z.input<Operations[Method]["input"]> & { root?: string; target?: string },
    options?: { signal?: AbortSignal },
  ) => Promise<z.output<ReturnType<Operations[Method]["output"]>> & Outcome>;
} & { close(): Promise<void> };

export function createDowse({ root = process.cwd(), engines, env, offline }: DowseOptions = {}): Dowse {
  const workspace = new Workspace({ roots: [root], engines, env, offline, longLived: true });
  const methods = Object.entries(operations).map(([method, operation]) => [
    method,
    async (input = {}, { signal }: { signal?: AbortSignal } = {}) =>
      (await invoke(workspace, operation as unknown as Operation, input, { signal })).output,
  ]);
  return { ...Object.fromEntries(methods), close: () => workspace.close() };
}
