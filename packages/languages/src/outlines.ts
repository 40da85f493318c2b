// A separate export of the package, so that only the ctags and built-in engines load these rules.

import * as all from "./all-outlines.ts";
import { languages } from "./index.ts";
import type { OutlineRules } from "./outline/rules.ts";

export { OutlineBuilder, type Sighting } from "./outline/builder.ts";
export { MaskedLines } from "./outline/layout.ts";
export type { OutlineRules } from "./outline/rules.ts";
export { scanOutline } from "./outline/scan.ts";

const own: Record<string, OutlineRules> = { ...all };

/** By language id. */
export const outlineRules: Readonly<Record<string, OutlineRules>> = Object.fromEntries(
  languages.flatMap(({ id, outlinedAs = id }) => (own[outlinedAs] ? [[id, own[outlinedAs]]] : [])),
);
