import { cFacts, cSyntax, cTypes, cVariables, DECLARES_FUNCTION, FUNCTION_NAME } from "../c/facts.ts";
import type { FactRules } from "../fact-rules.ts";

const IS_FUNCTION = [DECLARES_FUNCTION, "declarator*:reference_declarator 0:function_declarator"];
const NAME = ["declarator:operator_cast", ...FUNCTION_NAME];

export const cppFacts: FactRules = {
  ...cFacts,
  wrappers: ["template_declaration"],
  symbols: [
    { node: "namespace_definition", kind: "namespace" },
    {
      node: "class_specifier",
      kind: "class",
      when: "body",
      name: ["name:template_type name", "name"],
      extends: "*:base_class_clause *:!access_specifier",
    },
    { node: "struct_specifier", kind: "struct", when: "body", name: "name:template_type name" },
    // A macro that defines a function, such as `TEST(Suite, Name) {…}`, goes by the macro's name.
    {
      node: "function_definition",
      kind: "function",
      outer: true,
      unless: "type",
      name: "declarator declarator:identifier=[A-Z][A-Z\\d_]{3,}",
      refers: true,
    },
    {
      node: "function_definition",
      kind: "constructor",
      outer: true,
      unless: "type",
      name: "declarator declarator:identifier|qualified_identifier=(?!.*(?:~|operator)).*",
    },
    {
      node: "function_definition",
      kind: "method",
      when: "declarator*:qualified_identifier",
      name: NAME,
      type: "type",
    },
    { node: "function_definition", kind: "function", name: NAME, type: "type" },
    // A pure virtual method has no definition but this.
    {
      node: "field_declaration",
      kind: "method",
      when: "default_value=0 < <:function_declarator",
      name: NAME,
      type: "type",
    },
    {
      node: "declaration|field_declaration",
      kind: "declaration",
      outer: true,
      when: IS_FUNCTION,
      name: NAME,
      body: "-1 >",
      type: "type",
    },
    { node: "alias_declaration", kind: "type", type: "type" },
    { node: "concept_definition", kind: "interface" },
    ...cTypes,
    ...cVariables,
  ],
  imports: [
    ...(cFacts.imports ?? []),
    {
      node: "using_declaration",
      when: ".=using\\s+namespace.*",
      module: "0",
      name: { is: "*" },
      startsInScope: true,
    },
    {
      node: "using_declaration",
      unless: ".=using\\s+namespace.*",
      module: "0",
      name: { last: true },
      startsInScope: true,
    },
  ],
  scopes: ["compound_statement", "for_statement", "for_range_loop", "catch_clause"],
  functions: ["lambda_expression"],
  bindings: [
    { node: "declaration", names: "declarator+", type: "type", value: "declarator+ value" },
    { node: "parameter_declaration|optional_parameter_declaration", names: "declarator", type: "type" },
    { node: "for_range_loop", names: "declarator", type: "type", value: "right", element: "first" },
    { node: "preproc_params", names: "*" },
    {
      node: "type_parameter_declaration|variadic_type_parameter_declaration",
      names: "*:type_identifier",
      isType: true,
    },
    { node: "optional_type_parameter_declaration", names: "name", isType: true },
  ],
  patterns: { ...cFacts.patterns, structured_binding_declarator: { into: "*" } },
  marks: [
    ...(cFacts.marks ?? []),
    { node: "field_initializer", at: "0:field_identifier", as: "write" },
    { node: "trailing_return_type", as: "notMember" },
  ],
  syntax: {
    ...cSyntax,
    keywords: `${cSyntax.keywords} alignas alignof catch class co_await co_return co_yield concept const_cast consteval constexpr
      decltype delete dynamic_cast explicit final friend mutable namespace new noexcept operator override private protected public
      reinterpret_cast requires static_assert static_cast template throw try typename using virtual`,
    members: ". -> ::",
    self: "this",
    new: "new",
    generics: "<",
    moduleSeparator: "::",
    transparent: `${cSyntax.transparent} class typename`,
    transparentTypes: "unique_ptr shared_ptr optional",
    collections: {
      last: `vector list forward_list deque stack queue set multiset unordered_set map multimap unordered_map span
        initializer_list`,
      first: "array priority_queue basic_string basic_string_view",
    },
    standardModules: /^std$/,
    unknownTypes: "auto",
    nulls: "NULL nullptr",
  },
  resolution: {
    ...cFacts.resolution,
    unscopedKinds: ["constant", "macro"],
    implicitSelf: true,
    overloads: true,
    arityOf(parameter) {
      if (parameter === "void") return "none";
      if (parameter.includes("...")) return "any";
      return parameter.includes("=") ? "optional" : undefined;
    },
    indexMethod: "operator[]",
    wrappersForward: true,
    dereference: { method: "operator->", written: /(->|\(\*[^()]*\)\.)\s*$/ },
    outsideNamespaces: ["std"],
  },
};
