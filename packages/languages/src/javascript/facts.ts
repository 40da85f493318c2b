import type { FactRules } from "../fact-rules.ts";
import { typescriptFacts } from "../typescript/facts.ts";

const REQUIRES = "value:call_expression function=require .. .. .. ..:program";

/** This grammar has no node for a parameter: the patterns stand directly in the list. */
export const javascriptFacts: FactRules = {
  ...typescriptFacts,
  imports: [
    ...(typescriptFacts.imports ?? []),
    {
      node: "variable_declarator",
      when: REQUIRES,
      each: "name:identifier",
      module: ".. value arguments 0",
      as: ".",
      inCode: true,
    },
    {
      node: "variable_declarator",
      when: REQUIRES,
      each: "name:object_pattern *:shorthand_property_identifier_pattern",
      module: ".. .. value arguments 0",
      name: ".",
      inCode: true,
    },
  ],
  bindings: [
    ...(typescriptFacts.bindings ?? []),
    { node: "formal_parameters", names: "*", isParameter: true },
  ],
};
