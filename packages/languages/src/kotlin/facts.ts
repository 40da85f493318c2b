import { posix } from "node:path";
import type { FactRules } from "../fact-rules.ts";
import { jvmRename } from "../java/rename.ts";

const TYPE = "*:user_type|nullable_type";
const CLASS = {
  name: "*:type_identifier",
  body: "*:class_body|enum_class_body",
  extends: "*:delegation_specifier 0 **:user_type ..:!type_projection 0:user_type",
};
const VARIABLE = {
  name: "*:variable_declaration 0",
  type: `*:variable_declaration ${TYPE}`,
  value: "-1:call_expression",
};

export const kotlinFacts: FactRules = {
  comments: ["line_comment", "multiline_comment"],
  decorators: ["annotation"],
  exported: { head: /^(?![\s\S]*\bprivate\b)/ },
  namespace: { node: "package_header", name: "0" },
  symbols: [
    { node: "class_declaration", kind: "interface", when: "*:type_identifier <=interface", ...CLASS },
    { node: "class_declaration", kind: "enum", when: "*:enum_class_body", ...CLASS },
    { node: "class_declaration", kind: "class", ...CLASS },
    { node: "object_declaration", kind: "object", ...CLASS },
    // An anonymous object goes by the name of the type that it extends.
    {
      node: "object_literal",
      kind: "object",
      ...CLASS,
      name: "0:delegation_specifier 0 **:type_identifier ..:user_type ..:delegation_specifier|constructor_invocation 0 0",
      refers: true,
    },
    { node: "enum_entry", kind: "variant", name: "*:simple_identifier" },
    { node: "type_alias", kind: "type", name: "*:type_identifier", type: "-1" },
    {
      node: "function_declaration",
      kind: "function",
      name: "*:simple_identifier",
      body: "*:function_body",
      type: "*:function_value_parameters >=: >",
    },
    {
      node: "secondary_constructor",
      kind: "constructor",
      name: "*:function_value_parameters <",
      body: "*:function_value_parameters >",
    },
    {
      node: "class_parameter",
      kind: "property",
      when: "*:binding_pattern_kind",
      name: "*:simple_identifier",
      type: TYPE,
    },
    { node: "property_declaration", kind: "property", when: "..:class_body|enum_class_body", ...VARIABLE },
    { node: "property_declaration", kind: "variable", when: "..:source_file", ...VARIABLE },
  ],
  imports: [
    { node: "import_header", when: "*:wildcard_import", module: "0", name: { is: "*" } },
    {
      node: "import_header",
      unless: "*:wildcard_import",
      module: "0",
      name: { last: true },
      as: "*:import_alias 0",
    },
  ],
  scopes: ["statements", "for_statement", "catch_block"],
  functions: ["lambda_literal", "anonymous_function", "anonymous_initializer", "getter", "setter"],
  bindings: [
    { node: "parameter|class_parameter|catch_block", names: "*:simple_identifier", type: TYPE },
    {
      node: "variable_declaration",
      names: "0",
      type: TYPE,
      value: "..:property_declaration -1:call_expression",
    },
    { node: "type_parameter", names: "*:type_identifier", type: TYPE, isType: true },
  ],
  marks: [
    { node: "call_expression", at: "0:simple_identifier|navigation_expression", as: "call" },
    { node: "user_type", unless: "..:constructor_invocation", at: "*:type_identifier", as: "type" },
    { node: "infix_expression", at: "1:simple_identifier", as: "call" },
    {
      node: "value_argument",
      at: "0:simple_identifier >== <",
      as: "key",
      of: ".. .. .. 0:simple_identifier|navigation_expression",
    },
  ],
  syntax: {
    literals: ["string_content", "character_literal"],
    keywords: `abstract as break catch class companion const constructor continue do else enum false finally for fun if import in
      interface internal is lateinit object override package private protected public return sealed suspend throw true try typealias val var vararg when while`,
    softKeywords: "by data get infix init inline inner it open operator out reified set value",
    identifier: /[\p{ID_Start}_]\p{ID_Continue}*/u,
    members: ". ?. ::",
    self: "this",
    super: "super",
    constructorCalls: "super this",
    generics: "<",
    collections: { last: "List MutableList Set MutableSet Array Map MutableMap" },
    standardModules: /^(java|kotlin)\./,
    unknownTypes: "Any",
    nulls: "null",
  },
  resolution: {
    family: "java",
    sees: "namespace",
    implicitSelf: true,
    overloads: true,
    parameterName: (parameter) => /(\w+)\s*:/.exec(parameter)?.[1],
    extendedType({ signature }) {
      const [, typeParameters = "", type] =
        /\b(?:fun|va[lr]) (<.*?> ?)?(?:\w+\.)*(\w+)(?:<.*?>)?\??\.\w+ ?(?:[(:=]|$)/.exec(signature) ?? [];
      return type && typeParameters.split(/\W+/).includes(type) ? "*" : type;
    },
    fileClass: (path, text) =>
      /@file:JvmName\("(\w+)"/.exec(text)?.[1] ??
      `${posix.parse(path).name.replace(/^./, (first) => first.toUpperCase())}Kt`,
    filePrivate: /^private\b/,
    rename: { ...jvmRename, overrides: /\boverride\b/ },
  },
};
