// Grammars lag behind their languages. Where one cannot read valid code, the code is respelled for it as something of
// the same length that it can read. Searches, rewrites, symbols and the syntax check all see that tree.
import { C_ANNOTATION, cppRespellings, cRespellings } from "./c/respellings.ts";
import { csharpRespellings } from "./csharp/respellings.ts";
import { goRespellings } from "./go/respellings.ts";
import { javaRespellings } from "./java/respellings.ts";
import { javascriptRespellings } from "./javascript/respellings.ts";
import type { Macros, Respelling } from "./patch.ts";
import { phpRespellings } from "./php/respellings.ts";
import { pythonRespellings } from "./python/respellings.ts";
import { rustMacros } from "./rust/macros.ts";
import { rustRespellings } from "./rust/respellings.ts";
import { tsxRespellings, typescriptRespellings } from "./typescript/respellings.ts";

export { applyPatches, blank, type Patch, type Respelling } from "./patch.ts";

/** By language id. They apply only to a file that has a syntax error. */
export const respellings: Readonly<Record<string, readonly Respelling[]>> = {
  c: cRespellings,
  cpp: cppRespellings,
  csharp: csharpRespellings,
  go: goRespellings,
  java: javaRespellings,
  javascript: javascriptRespellings,
  php: phpRespellings,
  python: pythonRespellings,
  rust: rustRespellings,
  tsx: tsxRespellings,
  typescript: typescriptRespellings,
};

export const macros: Readonly<Record<string, Macros>> = { rust: rustMacros };

/** By language id: words that the grammar misreads with no error to show for it. A structural query does not see them. */
export const annotations: Readonly<Record<string, RegExp>> = { c: C_ANNOTATION, cpp: C_ANNOTATION };
