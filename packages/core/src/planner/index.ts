export { explainEmptyListing, explainEmptySearch } from "./empty-result.ts";
export { filesFrom, listCandidates, selectFiles } from "./select.ts";
export { planStructure } from "./structure-plan.ts";
export { checkSyntax, withInvalidBytesInCode } from "./syntax-faults.ts";
export { TextIndexes } from "./text-indexes.ts";
export { TextScan } from "./text-scan.ts";
