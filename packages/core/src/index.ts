// What an operation is, and what it is given. A `Request` carries the caller's `Access`, the shared `Store` and a
// `Report`, from which `complete` follows. The core promises that arguments are checked, paths are guarded and
// replies fit their budget, so that no feature can forget to. It hides which engine, index or server supplied the
// files. It imports no feature. `./planner` and `./git` are separate entries, so that start-up loads neither.

export * from "./budget.ts";
export * from "./engines/engines.ts";
export { type Answer, answer, answerOf, budgetOf } from "./operation/answer.ts";
export { type Arguments, normalizeArguments, parseArguments } from "./operation/arguments.ts";
export * from "./operation/operation.ts";
export { present, presentError, replyText } from "./operation/present.ts";
export { restoreTarget } from "./operation/resume.ts";
export { kebabCase, renderPatch, Style } from "./operation/style.ts";
export { takesTarget } from "./operation/target-argument.ts";
export { PageStore } from "./paging/page-store.ts";
export { type PageInfo, type Pager, paginate } from "./paging/paginate.ts";
export { DiskFiles, withheldFrom } from "./planner/disk-files.ts";
export { GAP_CODES, gapLines, isGap, NOTE_CODES, type Notice, Report } from "./report.ts";
export { Access, type Rights } from "./request/access.ts";
export { Idleness } from "./request/idleness.ts";
export { skipInvalidBytes, warnOfInvalidBytes } from "./request/invalid-bytes.ts";
export * from "./request/name-resolver.ts";
export * from "./request/request.ts";
export * from "./request/search-mode.ts";
export { chosenWatchMode, Store, type StoreOptions } from "./request/store.ts";
export * from "./schema/fields.ts";
export * from "./schema/query-fields.ts";
export { configPath, readConfig, type UserFolders, updateConfig, userFolders } from "./settings/config.ts";
export { SERVER_FLAGS } from "./settings/server-flags.ts";
