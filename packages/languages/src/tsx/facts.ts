import type { FactRules } from "../fact-rules.ts";
import { typescriptFacts } from "../typescript/facts.ts";

/** A copy, since rules are fitted to the node kinds of one grammar. */
export const tsxFacts: FactRules = { ...typescriptFacts };
