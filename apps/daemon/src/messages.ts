// What passes over a connection, which carries one call. `status` and `stop` also pass between different builds.
import type { Arguments, DowseError, Progress, RequestOptions, WorkspaceOptions } from "@dowse/library";
import type { StreamName, Surroundings } from "./terminal.ts";

export interface CommandCall {
  kind: "command";
  argv: string[];
  surroundings: Surroundings;
}

export interface ToolCall {
  kind: "tool";
  operation: string;
  given: Arguments;
  /** The caller's roots, which are absolute, and its rights. */
  workspace: WorkspaceOptions;
  /** No program is taken from these. */
  storeRoots: readonly [string, ...string[]];
  env: Surroundings["env"];
  options: Pick<RequestOptions, "timeoutMs" | "budgeted" | "explain">;
  wantsProgress: boolean;
}

export interface ToolReply {
  text: string;
  plan: readonly string[];
}

export interface DaemonStatus {
  pid: number;
  roots: readonly string[];
  version: string;
  uptimeSeconds: number;
  idleSeconds: number;
  /** Those that it has answered. */
  calls: number;
  residentBytes: number;
}

export type ToDaemon =
  | { kind: "hello"; token: string }
  | CommandCall
  | ToolCall
  | { kind: "status" }
  | { kind: "stop" }
  /** The server that started the process has answered its own call. */
  | { kind: "warmUp" }
  /** The last output has been written. */
  | { kind: "written" }
  | { kind: "input"; base64: string };

export type ToCaller =
  | { kind: "hello"; token: string }
  /** The call needs the caller's own process. */
  | { kind: "handBack" }
  /** With `exitCode`, it is the command's last. */
  | { kind: "output"; writes: [StreamName, string][]; exitCode?: number | undefined }
  | { kind: "readInput" }
  | { kind: "progress"; progress: Progress }
  | { kind: "reply"; reply: ToolReply }
  | { kind: "error"; error: ReturnType<DowseError["toJSON"]> }
  | { kind: "status"; status: DaemonStatus };
