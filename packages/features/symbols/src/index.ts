// Definitions: finding them by name, outlining them and reading them. Other features get a file's facts, and the
// meaning of a name or an id, from here alone. Facts are always those of the content as it is now. It hides whether
// they were stored or parsed, and by which engine. `./ids` is a separate entry for renderers, which load
// at start-up.

export { bracketed } from "./bracketed.ts";
export { type Definition, definitionOf, definitionRank, isInDocument } from "./definition.ts";
export { eachFacts, eachSymbols, factsOf, factsOfText, symbolsOfText } from "./facts/facts.ts";
export { looksDefined } from "./facts/likely-first.ts";
export { FactsIndex, forgetParseFailures, Loader, type LoadOptions, type Part } from "./facts/loader.ts";
export { parsesFile, reportMissingPacks, selectCode } from "./facts/select-code.ts";
export { type Locator, parseLocator } from "./lookup/locator.ts";
export { followNameInProject, whereImported } from "./lookup/name-at.ts";
export type { DefinitionQuery } from "./lookup/query.ts";
export * from "./lookup/resolve.ts";
export { closeDefinitions } from "./lookup/suggest.ts";
export { dottedName, editDistance, runsOf, wordsOf } from "./names.ts";
export { lineRange } from "./symbol-fields.ts";
export { enclosingSymbol, localIdsOf, qualifiedName, symbolId } from "./symbol-ids.ts";
export { framesIn, placeFrames } from "./trace/frames.ts";
