import type { FactRules } from "../fact-rules.ts";

const SIGNATURES = "function_signature|getter_signature|setter_signature";
/** A function's body follows its signature, or the node around that, as a sibling. */
const BODY = [">:function_body", "..:method_signature >:function_body"];
const FUNCTION = { body: BODY, until: BODY };
const CLASS = {
  extends: "superclass *:type_identifier",
  implements: "*:superclass|interfaces **:type_identifier ..:mixins|interfaces 0:type_identifier",
};

export const dartFacts: FactRules = {
  comments: ["comment", "documentation_comment"],
  wrappers: [
    "method_signature",
    "declaration",
    "initialized_identifier_list",
    "static_final_declaration_list",
  ],
  decorators: ["annotation", "marker_annotation"],
  exported: { name: /^[^_]/ },
  symbols: [
    { node: "class_definition", kind: "class", ...CLASS },
    { node: "mixin_declaration", kind: "trait", name: "*:identifier", body: "*:class_body" },
    { node: "extension_declaration", kind: "impl", name: "class", refers: true },
    { node: "enum_declaration", kind: "enum" },
    { node: "enum_constant", kind: "variant" },
    { node: "type_alias", kind: "type", name: "*:formal_parameter_list <:type_identifier" },
    { node: "type_alias", kind: "type", name: "0" },
    {
      node: "constructor_signature|constant_constructor_signature|factory_constructor_signature|redirecting_factory_constructor_signature",
      kind: "constructor",
      name: "*:formal_parameter_list <",
      ...FUNCTION,
    },
    {
      node: "getter_signature|setter_signature",
      kind: "property",
      when: "..:method_signature|declaration",
      type: "0:type_identifier",
      ...FUNCTION,
    },
    { node: SIGNATURES, kind: "function", type: "0:type_identifier", ...FUNCTION },
    {
      node: "operator_signature",
      kind: "method",
      name: "*:formal_parameter_list <",
      verbatim: true,
      ...FUNCTION,
    },
    {
      node: "initialized_identifier|static_final_declaration",
      kind: "field",
      when: ".. ..:declaration",
      name: "0",
      type: ".. <:type_identifier",
    },
    {
      node: "initialized_identifier|static_final_declaration",
      kind: "variable",
      outer: true,
      name: "0",
      type: ".. <:type_identifier",
    },
  ],
  imports: [
    { node: "import_specification", when: "1:identifier", module: "0 **:string_literal", as: "1" },
    {
      node: "import_specification",
      unless: "1:identifier",
      module: "0 **:string_literal",
      name: { is: "*" },
    },
    { node: "library_export", module: "**:string_literal", name: { is: "*" }, exported: "only" },
    { node: "part_directive", module: "**:string_literal", name: { is: "*" }, exported: "also" },
  ],
  scopes: ["block", "for_statement"],
  functions: ["function_expression"],
  bindings: [
    { node: "formal_parameter", names: ["name", "-1:identifier"], type: "0:type_identifier" },
    { node: "initialized_variable_definition|for_loop_parts", names: "name", type: "*:type_identifier" },
    { node: "type_parameter", names: "0", isType: true },
  ],
  marks: [{ node: "label", as: "looseKey" }],
  syntax: {
    literals: ["string_literal"],
    interpolations: ["template_substitution"],
    keywords: `abstract as assert async await bool break case catch class const continue default do double else enum export extends extension
      factory false final finally for if implements import in int is late mixin new part required rethrow return static switch throw true
      try typedef var void while with yield`,
    softKeywords: "get on operator set",
    identifier: /[A-Za-z_][\w$]*/,
    members: ". ?. .. ?..",
    self: "this",
    super: "super",
    new: "new",
    generics: "<",
    transparent: "await",
    unknownTypes: "dynamic Object",
    nulls: "null",
  },
  resolution: { sees: "everything", implicitSelf: true, rename: { overrides: /@override\b/ } },
};
