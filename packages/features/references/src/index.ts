// What other operations build on. Load it with `import()`: it brings every language's rules with it.
export { isInTest } from "./find-references.ts";
export { type Overlay, Project, wordOffsets } from "./project.ts";
export { type Hit, isCall, mayReach } from "./relations.ts";
export { analyseRename, type Occurrence, type RenamedFile } from "./rename/index.ts";
export { Resolver } from "./resolver.ts";
export { partsOf } from "./subject.ts";
export { type Declaration, enclosing, familyOf, parentOf, resolutionOf, Unit } from "./unit.ts";
export { filesMentioning, type Sought, type Use, usesOf } from "./uses.ts";
