export { explainEmptyListing, explainEmptySearch } from "./empty-result.ts";
export { reportMisparsed, withInvalidBytesInCode } from "./malformed-code.ts";
export {
  noteHiddenDefinitions,
  noteHiddenNames,
  noteMoreHiddenMatches,
  noteUnseen,
  noteWithheld,
  searchHiddenFiles,
} from "./omissions.ts";
export { filesFrom, listCandidates, selectFiles } from "./select.ts";
export { planStructure } from "./structure-plan.ts";
export { checkSyntax } from "./syntax-faults.ts";
export { TextIndexes } from "./text-indexes.ts";
export { TextScan } from "./text-scan.ts";
export { TypeCheckers } from "./type-checkers.ts";
