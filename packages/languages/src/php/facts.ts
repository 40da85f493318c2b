import type { FactRules } from "../fact-rules.ts";
import { phpQuoted, phpRename } from "./rename.ts";

const INCLUDES = "require_expression|require_once_expression|include_expression|include_once_expression";
const TRAITS = "body *:use_declaration *:name|qualified_name";

export const phpFacts: FactRules = {
  comments: ["comment"],
  wrappers: ["const_declaration", "property_declaration"],
  decorators: ["attribute_list"],
  namespace: { node: "namespace_definition", name: "name" },
  symbols: [
    {
      node: "class_declaration",
      kind: "class",
      extends: "*:base_clause|declaration_list 0:name|qualified_name",
      implements: "*:class_interface_clause|declaration_list *:name|qualified_name|use_declaration",
    },
    { node: "interface_declaration", kind: "interface", extends: "*:base_clause *" },
    { node: "trait_declaration", kind: "trait", implements: TRAITS },
    { node: "enum_declaration", kind: "enum", implements: "*:class_interface_clause *" },
    { node: "enum_case", kind: "variant" },
    { node: "method_declaration", kind: "constructor", when: "name=__construct" },
    { node: "method_declaration", kind: "method", type: "return_type" },
    { node: "function_definition", kind: "function", type: "return_type" },
    { node: "const_element", kind: "constant", name: "0" },
    {
      node: "function_call_expression",
      kind: "constant",
      when: "function=define",
      name: "arguments 0 0:string|encapsed_string",
    },
    { node: "property_element", kind: "field", name: "name 0", type: ".. type" },
    { node: "property_promotion_parameter", kind: "field", name: "name 0", type: "type", hoist: true },
  ],
  imports: [
    {
      node: "namespace_use_declaration",
      when: "body",
      each: "body *",
      prefix: ".. .. 0",
      module: "0",
      name: { last: true },
      as: "alias",
    },
    {
      node: "namespace_use_declaration",
      each: "*:namespace_use_clause",
      module: "0",
      name: { last: true },
      as: "alias",
    },
    {
      node: INCLUDES,
      each: [
        "0:string|encapsed_string",
        "0:parenthesized_expression 0:string|encapsed_string",
        "0:binary_expression right:string|encapsed_string",
      ],
      module: ".",
      name: { is: "*" },
      inCode: true,
    },
  ],
  functions: ["anonymous_function", "arrow_function"],
  bindings: [
    { node: "simple_parameter|property_promotion_parameter|catch_clause", names: "name", type: "type" },
    { node: "variadic_parameter", names: "name" },
    { node: "assignment_expression", names: "left:variable_name|list_literal", value: "right" },
    { node: "foreach_statement", names: ["1:pair *", "1"] },
  ],
  patterns: { list_literal: { into: "*:variable_name|list_literal" } },
  marks: [
    { node: "property_element", at: "name", as: "looseKey" },
    {
      node: "argument",
      at: "name",
      as: "key",
      of: ".. ..:object_creation_expression|function_call_expression 0:name",
    },
  ],
  quoted: phpQuoted,
  syntax: {
    literals: ["string", "string_content", "nowdoc", "heredoc_start", "heredoc_end", "text", "php_tag"],
    keywords: `abstract and array as bool break callable case catch class clone const continue declare default do echo else elseif
      empty endforeach endif enum extends false final finally float fn for foreach function global if implements include include_once instanceof int
      interface isset list match mixed namespace new or private protected public readonly require require_once return string switch
      throw trait true try unset use var void while yield`,
    members: "-> ?-> :: \\",
    self: "$this self static",
    super: "parent",
    new: "new",
    moduleSeparator: "\\",
    hoisted: true,
    unknownTypes: "mixed object",
    nulls: "null",
  },
  api: { membersArePublic: true, restricted: /^[^(=]*\bprivate\s/ },
  resolution: {
    sees: "everything",
    constructorName: "__construct",
    parameterName: (parameter) => /\$(\w+)/.exec(parameter)?.[1],
    rename: phpRename,
  },
};
