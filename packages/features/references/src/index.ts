// What other operations build on. Load it with `import()`: it brings every language's rules with it.
export { isInTest } from "./find-references.ts";
export { hasWord, type Overlay, Project, wordOffsets } from "./project.ts";
export { type Hit, isCall, mayReach } from "./relations.ts";
export { analyseRename, type Occurrence, type RenamedFile } from "./rename/index.ts";
export { Resolver } from "./resolver.ts";
export { findSubject, idOf, partsOf, type Subject } from "./subject.ts";
export { type Declaration, enclosing, familyOf, isMember, parentOf, resolutionOf, Unit } from "./unit.ts";
export { filesMentioning, type Sought, type Use, type Uses, usesOf } from "./uses.ts";
export { symbolsOf, type Value } from "./values.ts";
export { Judge } from "./verdict.ts";
