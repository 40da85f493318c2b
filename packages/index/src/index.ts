// What is kept between calls to make them fast: a live file tree with a text filter, and in `./facts` the store of
// parsed files. Off, cold, half built or corrupt, it either gives a current answer or says that the caller must do
// without it. It hides the watchers and the formats on disk.

export { clearCache, trimCache } from "./cache-size.ts";
export { filterPath } from "./filter-file.ts";
export { testEvents } from "./monitors/events.ts";
export { defaultWatchMode } from "./monitors/index.ts";
export type { WatchMode } from "./monitors/monitor.ts";
export { TextIndex } from "./text-index.ts";
