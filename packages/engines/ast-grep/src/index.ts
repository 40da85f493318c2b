// Everything that needs a syntax tree: patterns, rewrites, syntax checks and a file's facts. It gives plain values
// and never a tree. Parsers run in child processes, so that a crash or a hang costs one file, which is reported as
// skipped. It hides those processes, the grammars, and the `ast-grep` program that stands in where a grammar is
// missing.

export { findAstGrepProgram } from "./binary/program.ts";
export { createAstGrepEngine } from "./engine.ts";
export { examineGrammars } from "./examine-grammars.ts";
export { type GrammarState, grammarPackFolder, listGrammars } from "./grammars.ts";
