export { describeChange } from "./diff/describe.ts";
export type { DiffInput } from "./diff/operation.ts";
export { changedExports } from "./upgrade/exports.ts";
export { compareTargets } from "./upgrade/folder-change.ts";
