export { priorOf } from "./rank/files.ts";
export { splitKeywords, wordingOf } from "./words/terms.ts";
