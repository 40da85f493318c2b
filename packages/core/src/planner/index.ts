export { checkSyntax, reportMisparsed, withInvalidBytesInCode } from "./malformed-code.ts";
export {
  explainEmptyListing,
  explainEmptySearch,
  noteHiddenDefinitions,
  noteHiddenNames,
  noteMoreHiddenMatches,
  noteUnseen,
  noteWithheld,
  searchHiddenFiles,
} from "./omissions.ts";
export { filesFrom, listCandidates, selectFiles } from "./select.ts";
export { planStructure } from "./structure-plan.ts";
export { TextIndexes } from "./text-indexes.ts";
export { TextScan } from "./text-scan.ts";
export { TypeCheckers } from "./type-checkers.ts";
