// Grammars lag behind their languages. Where one cannot read valid code, the code is respelled for it as something of
// the same length that it can read. Searches, rewrites, symbols and the syntax check all see that tree.
import * as all from "./all-respellings.ts";
import { C_ANNOTATION } from "./c/respellings.ts";
import type { Macros, Respelling } from "./patch.ts";
import { rustMacros } from "./rust/macros.ts";

export { applyPatches, blank, type Patch, type Respelling } from "./patch.ts";

/** By language id. They apply only to a file that has a syntax error. */
export const respellings: Readonly<Record<string, readonly Respelling[]>> = { ...all };

export const macros: Readonly<Record<string, Macros>> = { rust: rustMacros };

/** By language id: words that the grammar misreads with no error to show for it. A structural query does not see them. */
export const annotations: Readonly<Record<string, RegExp>> = { c: C_ANNOTATION, cpp: C_ANNOTATION };
