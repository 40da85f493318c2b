import type { FactRules } from "../fact-rules.ts";

const SUPERTYPES = "*:inheritance_specifier";
const VARIABLE = {
  name: "name+:pattern bound_identifier",
  body: "computed_value",
  type: "*:type_annotation 0",
  value: "value",
};
const KINDS = { struct: "struct", enum: "enum", "class|actor": "class" };

export const swiftFacts: FactRules = {
  comments: ["comment", "multiline_comment"],
  decorators: ["attribute"],
  exported: { head: /\b(?:public|open)\s+\w/ },
  symbols: [
    ...Object.entries(KINDS).map(([word, kind]) => ({
      node: "class_declaration",
      kind,
      when: `declaration_kind=${word}`,
      extends: SUPERTYPES,
    })),
    { node: "class_declaration", kind: "impl", refers: true, implements: SUPERTYPES },
    { node: "protocol_declaration", kind: "protocol", extends: SUPERTYPES },
    { node: "enum_entry", kind: "variant", name: "name+:simple_identifier" },
    { node: "typealias_declaration|associatedtype_declaration", kind: "type", type: "value" },
    {
      node: "function_declaration|protocol_function_declaration",
      kind: "function",
      verbatim: true,
      type: "return_type",
    },
    { node: "init_declaration", kind: "constructor" },
    {
      node: "property_declaration|protocol_property_declaration",
      kind: "property",
      when: "..:class_body|enum_class_body|protocol_body",
      ...VARIABLE,
    },
    { node: "property_declaration", kind: "variable", when: "..:source_file", ...VARIABLE },
  ],
  imports: [{ node: "import_declaration", module: "*:identifier", name: { is: "*" } }],
  scopes: ["statements", "for_statement", "catch_block"],
  functions: ["lambda_literal", "computed_property", "deinit_declaration", "subscript_declaration"],
  bindings: [
    { node: "parameter|lambda_parameter", names: "name:simple_identifier", type: "type" },
    { node: "property_declaration", names: VARIABLE.name, type: VARIABLE.type, value: "value" },
    { node: "for_statement", names: "item bound_identifier", value: "collection", element: "first" },
    { node: "if_statement|guard_statement|while_statement", names: "bound_identifier+" },
    { node: "type_parameter", names: "0", isType: true },
  ],
  marks: [
    {
      node: "call_expression",
      when: "1=[({].*",
      at: "0:simple_identifier|navigation_expression",
      as: "call",
    },
    { node: "type_annotation", at: "0:user_type", as: "type" },
    { node: "value_argument_label", as: "looseKey" },
    { node: "parameter", at: "external_name", as: "ignore" },
  ],
  syntax: {
    literals: ["line_str_text", "multi_line_str_text", "raw_str_part", "raw_str_end_part", "regex_literal"],
    keywords: `_ as associatedtype async await break case catch class continue default defer deinit do else enum extension false fileprivate
      final for func guard if import in init inout internal is let mutating override private protocol public repeat rethrows return static struct
      subscript switch throw throws true try typealias var where while`,
    softKeywords: "actor any convenience didSet get lazy open required set some weak willSet",
    members: ". ?.",
    self: "self Self",
    super: "super",
    generics: "<",
    transparent: "try await any some inout",
    unknownTypes: "Any AnyObject",
    nulls: "nil",
  },
  resolution: {
    sees: "everything",
    implicitSelf: true,
    overloads: true,
    filePrivate: /^(?:file)?private\b/,
    rename: { overrides: /\boverride\b/, usedFrom: /\.(m|mm|storyboard|xib)$/ },
  },
};
