// What the script that fits the weights needs: each stage of ranking, with its signals. No front end loads this.

export { FileSet } from "./file-set.ts";
export { RATED, round } from "./investigate.ts";
export { type Asked, askedOf, evidenceSignalsOf, type Rated } from "./rank/evidence.ts";
export type { FileSignals } from "./rank/files.ts";
export { SHARPNESS, scoreOf } from "./rank/model.ts";
export { chancesOfFiles } from "./rank/rank.ts";
export { Retrieval } from "./retrieve.ts";
export { wordingOf } from "./words/wording.ts";
