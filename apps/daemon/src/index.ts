// The background process: one for each user, root and build, which holds the index, the watcher and the parsers for
// every command and stdio server there. It only adds speed. It reads its own root and does nothing else, and hands any
// other call back. If it is missing, dies or hangs, the caller answers by itself and the user sees no difference.
//
// A command reaches it before loading anything else, so `client/command.ts` and what that imports must stay tiny.

export type { Handover } from "./client/command.ts";
export { DaemonClient } from "./client/tools.ts";
export { identityOf } from "./identity.ts";
export { startDaemon } from "./start.ts";
export type { StreamName, Terminal } from "./terminal.ts";
export { describeStreams } from "./terminal.ts";
