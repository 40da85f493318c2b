import type { FactRules, Syntax } from "../fact-rules.ts";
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
  syntax: { ...(typescriptFacts.syntax as Syntax), documentedType, firstValueFixesType: false },
  bindings: [
    ...(typescriptFacts.bindings ?? []),
    { node: "formal_parameters", names: "*", isParameter: true },
  ],
};

/** JSDoc's `@param {Type} name`, or `@param {Type} [name]`. */
function documentedType(before: string, parameter: string): string | undefined {
  if (!before.trimEnd().endsWith("*/")) return undefined;
  const tags = before.slice(before.lastIndexOf("/*")).matchAll(/@param\s+\{([^{}]+)\}\s+\[?([\w$.]+)/g);
  return [...tags].find(([, , name]) => name === parameter)?.[1];
}
