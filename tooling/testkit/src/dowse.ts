// dowse in the test's own process. The library is reached by its path, since naming it as a dependency would make
// every package that has tests part of a cycle.

import { afterAll, onTestFinished } from "vitest";
import {
  type Answer,
  type Arguments,
  invoke,
  type Operation,
  operations,
  type RequestOptions,
  replyText,
  Workspace,
  type WorkspaceOptions,
} from "../../../packages/library/src/index.ts";
import { type Files, makeTree } from "./tree.ts";

export * from "../../../packages/library/src/index.ts";

const hostsByDataDir = new Map<string, Workspace["store"]["host"]["parent"]>();

/** A file's tests share their parser processes, as the background process's callers do: starting one outlasts most tests. */
export function withSharedParsers(workspace: Workspace): Workspace {
  const { host } = workspace.store;
  host.parent = hostsByDataDir.get(host.dataDir) ?? { ...host };
  hostsByDataDir.set(host.dataDir, host.parent);
  return workspace;
}

/** A workspace over a real folder, called as a front end would call it. */
export function open(rootOrFiles: string | Files, { env = {}, ...options }: Partial<WorkspaceOptions> = {}) {
  const root = typeof rootOrFiles === "string" ? rootOrFiles : makeTree(rootOrFiles);
  const workspace = withSharedParsers(
    new Workspace({ roots: [root], env: { ...process.env, ...env }, ...options }),
  );
  onTestFinished(() => workspace.close());
  const answer = (method: string, input: Arguments, callOptions?: RequestOptions): Promise<Answer> =>
    invoke(workspace, operations[method] as Operation, input, callOptions);
  return {
    root,
    answer,
    close: () => workspace.close(),
    json: async (method: string, input: Arguments = {}, callOptions: RequestOptions = {}) =>
      (await answer(method, input, callOptions)).output,
    text: async (method: string, input: Arguments = {}) =>
      replyText(await answer(method, input, { budgeted: true })),
  };
}

const opened: Workspace[] = [];
afterAll(() => Promise.all(opened.map((workspace) => workspace.close())));

/** Calls tools as the server does: confined, and within a budget. */
export function serve(root: string, options: Partial<WorkspaceOptions> = {}, timeoutMs?: number) {
  const workspace = withSharedParsers(new Workspace({ roots: [root], confined: true, ...options }));
  opened.push(workspace);
  const ask = (name: string, input: Record<string, unknown> = {}) => {
    const operation = Object.values(operations).find((one) => one.name === name);
    if (!operation) throw new Error(`No tool ${name}`);
    return invoke(workspace, operation, input, { budgeted: true, timeoutMs });
  };
  return {
    text: async (name: string, input?: Record<string, unknown>) => replyText(await ask(name, input)),
    // biome-ignore lint/suspicious/noExplicitAny: each test knows the shape of its own tool
    output: async (name: string, input?: Record<string, unknown>): Promise<any> =>
      (await ask(name, input)).output,
    /** The error, as `code: message hint`. */
    refusal: (name: string, input?: Record<string, unknown>) =>
      ask(name, input).then(
        (answer) => `not refused: ${replyText(answer)}`,
        (error) => `${error.code}: ${error.message} ${error.hint}`,
      ),
  };
}

export function places({ matches }: { matches: { path: string; line: number }[] }): string[] {
  return matches.map(({ path, line }) => `${path}:${line}`);
}

export function paths({ files }: { files: { path: string }[] }): string[] {
  return files.map(({ path }) => path);
}

/** For a test of what lies below the operations. */
export function requestIn(workspace: Workspace, options?: RequestOptions) {
  return workspace.request("test", new AbortController().signal, options);
}
