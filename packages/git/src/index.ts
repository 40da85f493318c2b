// Typed git commands. Reading through them runs no program that a repository's settings name and writes nothing, and
// no name or revision is ever taken for an option. It hides git's flags and output formats. Whether a caller may use
// a repository is for the core to decide.

export * from "./comparison.ts";
export type { FileChange, FileVersion } from "./diff-output.ts";
export * from "./log.ts";
export * from "./objects.ts";
export * from "./redact.ts";
export * from "./refs.ts";
export * from "./repository.ts";
export * from "./runner.ts";
export * from "./status.ts";
export * from "./storage.ts";
