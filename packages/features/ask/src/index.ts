// Answers a question in plain words with ranked passages of code. It needs no index and no network, and never draws
// on a secret file. A `Reranker` may re-score the best passages, and the offline ranking stands if it fails. It hides
// the signals and their weights. The exports here let a remote index choose files as `ask` would.

export { priorOf } from "./rank/files.ts";
export { mainNamesOf, mainTermsOf, splitKeywords, wordingOf } from "./words/wording.ts";
