// Builds, reports and removes the indexes, on request or while a long-lived store is idle. This only ever adds speed:
// no answer depends on it, and it gives way to every query. The `index` package holds the data structures, and this
// one decides when they are filled.

export { BackgroundFill } from "./background-fill.ts";
