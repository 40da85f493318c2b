// Grammars lag behind their languages. Where one cannot read valid code, the code is respelled for it as something of
// the same length that it can read. Searches, rewrites, symbols and the syntax check all see that tree.
import { C_ANNOTATION, cppRepairs, cRepairs } from "./c/respellings.ts";
import { csharpRepairs } from "./csharp/respellings.ts";
import { goRepairs } from "./go/respellings.ts";
import { javaRepairs } from "./java/respellings.ts";
import { javascriptRepairs } from "./javascript/respellings.ts";
import type { Macros, Respelling } from "./patch.ts";
import { phpRepairs } from "./php/respellings.ts";
import { pythonRepairs } from "./python/respellings.ts";
import { rustMacros } from "./rust/macros.ts";
import { rustRepairs } from "./rust/respellings.ts";
import { tsxRepairs, typescriptRepairs } from "./typescript/respellings.ts";

export { applyPatches, blank, type Patch, type Respelling } from "./patch.ts";

/** By language id. They apply only to a file that has a syntax error. */
export const repairs: Readonly<Record<string, readonly Respelling[]>> = {
  c: cRepairs,
  cpp: cppRepairs,
  csharp: csharpRepairs,
  go: goRepairs,
  java: javaRepairs,
  javascript: javascriptRepairs,
  php: phpRepairs,
  python: pythonRepairs,
  rust: rustRepairs,
  tsx: tsxRepairs,
  typescript: typescriptRepairs,
};

export const macros: Readonly<Record<string, Macros>> = { rust: rustMacros };

/** By language id: words that the grammar misreads with no error to show for it. A structural query does not see them. */
export const annotations: Readonly<Record<string, RegExp>> = { c: C_ANNOTATION, cpp: C_ANNOTATION };
