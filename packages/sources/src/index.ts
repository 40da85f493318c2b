// Files as dowse sees them: which roots a caller may reach, which files are ignored, hidden or secret, the order of
// results, and how bytes become text. `Roots.locate` is the only way from a path that a caller wrote to a file. It
// hides links, encodings and line ends.

export * from "./decode.ts";
export * from "./file-language.ts";
export * from "./filters.ts";
export * from "./git-index.ts";
export * from "./ignore-rules.ts";
export * from "./notebook.ts";
export * from "./positions.ts";
export * from "./read.ts";
export * from "./roots.ts";
export * from "./secrets.ts";
export * from "./source.ts";
export * from "./source-file.ts";
export * from "./tracked.ts";
export * from "./unentered.ts";
export * from "./walk.ts";
