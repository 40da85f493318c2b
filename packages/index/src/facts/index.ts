export { type FileSymbols, symbolsIn } from "./codec.ts";
export { databasePath } from "./location.ts";
export { removeDatabase } from "./shared-database.ts";
export { mayHold, probeFor, type Sketch } from "./sketch.ts";
export { contentKey, FactStore } from "./store.ts";
export type { FactsEntry } from "./tables.ts";
