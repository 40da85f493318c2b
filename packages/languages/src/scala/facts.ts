import type { FactRules } from "../fact-rules.ts";
import { jvmRename } from "../java/rename.ts";

const SUPERTYPES = "extend type+:type_identifier|generic_type|stable_type_identifier";
const PATH = "path+:identifier";
const VALUES = "val_definition|var_definition|val_declaration|var_declaration";
const VALUE = { name: ["pattern:identifier", "name"], type: "type", value: "value" };
const WILDCARD = "namespace_wildcard";

export const scalaFacts: FactRules = {
  comments: ["comment", "block_comment"],
  decorators: ["annotation"],
  exported: { head: /^(?![\s\S]*\bprivate\b)/ },
  namespace: { node: "package_clause", name: "name" },
  symbols: [
    ...["class", "trait", "object", "enum"].map((kind) => ({
      node: `${kind}_definition`,
      kind,
      extends: SUPERTYPES,
    })),
    { node: "package_object", kind: "namespace" },
    { node: "simple_enum_case|full_enum_case", kind: "variant" },
    { node: "type_definition", kind: "type", type: "type" },
    {
      node: "function_definition|function_declaration",
      kind: "function",
      name: "name=(?!this$).*",
      verbatim: true,
      type: "return_type",
    },
    { node: "given_definition", kind: "variable", type: "return_type" },
    { node: "class_parameter", kind: "field", type: "type" },
    { node: VALUES, kind: "field", when: "..:template_body|enum_body", ...VALUE },
    { node: VALUES, kind: "variable", when: "..:compilation_unit", ...VALUE },
  ],
  imports: [
    { node: "import_declaration", when: `*:${WILDCARD}`, prefix: PATH, name: { is: "*" } },
    {
      node: "import_declaration",
      each: `*:namespace_selectors *:!${WILDCARD}`,
      prefix: `.. .. ${PATH}`,
      module: ["name", "."],
      name: { last: true },
      as: "alias",
    },
    {
      node: "import_declaration",
      each: `*:namespace_selectors *:${WILDCARD}`,
      prefix: `.. .. ${PATH}`,
      name: { is: "*" },
    },
    {
      node: "import_declaration",
      each: "*:as_renamed_identifier",
      prefix: `.. ${PATH}`,
      module: "name",
      name: { last: true },
      as: "alias",
    },
    { node: "import_declaration", when: "-1:identifier", prefix: PATH, name: { last: true } },
  ],
  scopes: ["block", "indented_block", "case_clause", "for_expression"],
  functions: ["lambda_expression"],
  bindings: [
    { node: "parameter|binding", names: "name", type: "type" },
    { node: "val_definition|var_definition", names: "pattern", type: "type", value: "value" },
    { node: "lambda_expression", names: "parameters:identifier" },
    { node: "enumerator", names: "0:identifier" },
    { node: "typed_pattern", names: "pattern", type: "type" },
    { node: "case_class_pattern|tuple_pattern", names: "*:identifier=[a-z].*" },
  ],
  marks: [
    { node: "call_expression", at: "function:identifier|field_expression", as: "call" },
    {
      node: `${VALUES}|function_definition`,
      at: ["type:type_identifier", "return_type:type_identifier"],
      as: "type",
    },
    { node: "infix_expression", at: "operator:identifier", as: "call" },
  ],
  syntax: {
    literals: ["string", "interpolated_string", "character_literal"],
    interpolations: ["interpolation"],
    keywords: `_ abstract case catch class def do else enum extends false final finally for given if implicit import lazy match new object
      override package private protected return sealed then throw trait true try type val var while with yield`,
    softKeywords: "derives end extension inline opaque open using",
    identifier: /[\p{ID_Start}_]\p{ID_Continue}*/u,
    members: ".",
    self: "this",
    super: "super",
    new: "new",
    generics: "[",
    unknownTypes: "Any AnyRef",
    nulls: "null",
  },
  resolution: {
    family: "java",
    sees: "namespace",
    implicitSelf: true,
    overloads: true,
    rename: { ...jvmRename, overrides: /\boverride\b/ },
  },
};
