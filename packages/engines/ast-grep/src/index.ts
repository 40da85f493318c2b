export { findAstGrepProgram } from "./binary/program.ts";
export { createAstGrepEngine } from "./engine.ts";
export { examineGrammars } from "./examine-grammars.ts";
export { type GrammarState, grammarPackFolder, listGrammars } from "./grammars.ts";
