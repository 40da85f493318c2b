// A separate export of the package, so that only the parser process and the resolver load the rules.

import type { SymbolFact } from "@dowse/engine";
import * as all from "./all-facts.ts";
import type { FactRules } from "./fact-rules.ts";
import type { Resolution } from "./resolution.ts";

export { type ApiRules, C_LIKE_OPAQUE, type Parameter } from "./api.ts";
export type * from "./fact-rules.ts";
export type { LayoutRules } from "./layout-rules.ts";
export type * from "./resolution.ts";
export { headAfterName, parameterCount, parametersIn } from "./signature-text.ts";

/** By language id. */
export const factRules: Readonly<Record<string, FactRules>> = { ...all };

export function resolutionOf(language: string): Resolution {
  return factRules[language]?.resolution ?? {};
}

/** Whether a symbol is a module of tests that lies beside the code. */
export function isTestModule(language: string, { kind, name }: SymbolFact): boolean {
  return kind === "module" && resolutionOf(language).testModules?.name.test(name) === true;
}
