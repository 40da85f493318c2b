export { findSymbols } from "./find/operation.ts";
export { outline } from "./outline/operation.ts";
export { read } from "./read/operation.ts";
