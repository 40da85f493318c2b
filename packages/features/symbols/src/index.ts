// Definitions: finding them by name, outlining them and reading them. Other features get a file's facts, and the
// meaning of a name or an id, from here alone. Facts are always those of the content as it is now. It hides whether
// they were stored or parsed, and by which engine.

export { definitionRank, isInDocument } from "./definition.ts";
export type { Text } from "./facts/extract.ts";
export { eachFacts, factsOf, factsOfText, symbolsOfText } from "./facts/facts.ts";
export { FactsIndex } from "./facts/facts-index.ts";
export { Loader, type LoadOptions, type Part } from "./facts/loader.ts";
export { parsesFile, selectCode } from "./facts/select-code.ts";
export { type Locator, parseLocator } from "./lookup/locator.ts";
export { isNamedWithModule } from "./lookup/module-name.ts";
export { resolveSymbol } from "./lookup/resolve.ts";
export { closeDefinitions } from "./lookup/suggest.ts";
export { dottedName, editDistance, runsOf, wordsOf } from "./names.ts";
export { lineRange } from "./symbol-fields.ts";
export { enclosingSymbol, localIdsOf, qualifiedName, scopeAt, symbolId } from "./symbol-ids.ts";
