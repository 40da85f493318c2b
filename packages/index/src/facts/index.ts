export { type FileSymbols, symbolsIn } from "./codec.ts";
export { removeDatabase } from "./connection.ts";
export { databasePath } from "./location.ts";
export { mayHold, probeFor, type Sketch } from "./sketch.ts";
export { contentKey, FactStore } from "./store.ts";
export type { Entry } from "./tables.ts";
