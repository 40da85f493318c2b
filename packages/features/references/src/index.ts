// Which uses of a name mean a given symbol, worked out from syntax alone: for references, renames and reviews. Each use
// is resolved (shown to be the symbol), a namesake (shown to be something else) or possible, with the reason. It takes
// and gives plain values, and hides scopes, imports, types and which files had to be parsed. Load it with `import()`:
// it brings every language's rules with it.

export { findDefinition, findExport, findImport } from "./definition/find-definition.ts";
export type { ProjectVersion } from "./impact/snapshot.ts";
export { findStaleUses } from "./impact/stale-uses.ts";
export { findTestsReaching } from "./impact/tests.ts";
export type { ImportOrigin } from "./origins.ts";
export type { Occurrence, RenamedFile } from "./rename/index.ts";
export { analyseRename } from "./rename/index.ts";
export { findUnused } from "./unused.ts";
export { findUsePlaces, type UsePlace } from "./use-places.ts";
export { hasWord } from "./words.ts";
