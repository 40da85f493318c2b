import type { FactRules } from "../fact-rules.ts";
import { javaApi } from "./api.ts";
import { javaLayout } from "./layout.ts";
import { JavaModules } from "./modules.ts";
import { jvmRename } from "./rename.ts";

const IMPLEMENTS = "interfaces 0 *";

export const javaFacts: FactRules = {
  layout: javaLayout,
  comments: ["line_comment", "block_comment"],
  wrappers: ["field_declaration", "constant_declaration", "object_creation_expression"],
  decorators: ["annotation", "marker_annotation"],
  exported: { head: /\b(?:public|protected)\b/ },
  namespace: { node: "package_declaration", name: "*:identifier|scoped_identifier" },
  symbols: [
    { node: "class_declaration", kind: "class", extends: "superclass 0", implements: IMPLEMENTS },
    { node: "record_declaration", kind: "record", implements: IMPLEMENTS },
    { node: "enum_declaration", kind: "enum", implements: IMPLEMENTS },
    {
      node: "interface_declaration|annotation_type_declaration",
      kind: "interface",
      extends: "*:extends_interfaces 0 *",
    },
    // An anonymous class goes by the name of the type that it extends.
    {
      node: "class_body",
      kind: "object",
      name: ["..:object_creation_expression type:generic_type 0", "..:object_creation_expression type"],
      body: ".",
      verbatim: true,
      refers: true,
      extends: ".. type",
    },
    { node: "method_declaration|annotation_type_element_declaration", kind: "method", type: "type" },
    { node: "constructor_declaration|compact_constructor_declaration", kind: "constructor" },
    { node: "enum_constant", kind: "variant" },
    { node: "variable_declarator", kind: "field", outer: true, type: ".. type" },
    { node: "formal_parameter", kind: "field", outer: true, type: "type" },
  ],
  imports: [
    { node: "import_declaration", when: "*:asterisk", module: "0", name: { is: "*" } },
    { node: "import_declaration", unless: "*:asterisk", module: "0", name: { last: true } },
  ],
  scopes: [
    "block",
    "for_statement",
    "enhanced_for_statement",
    "catch_clause",
    "try_with_resources_statement",
    "switch_block",
  ],
  functions: ["lambda_expression", "static_initializer"],
  bindings: [
    { node: "formal_parameter", names: "name", type: "type" },
    { node: "catch_formal_parameter", names: "name", type: "*:catch_type" },
    {
      node: "variable_declarator",
      when: "..:spread_parameter",
      names: "name",
      type: ".. *:type_identifier|generic_type",
      through: "*",
    },
    { node: "variable_declarator", names: "name", type: ".. type", value: "value" },
    { node: "resource", names: "name", type: "type", value: "value" },
    { node: "enhanced_for_statement", names: "name", type: "type", value: "value", element: "first" },
    // Of two parameters, as a map's `forEach` gives, the first is no element.
    { node: "lambda_expression", when: "parameters:inferred_parameters 1", names: "parameters *" },
    {
      node: "lambda_expression",
      names: ["parameters:identifier", "parameters:inferred_parameters *"],
      isParameter: true,
    },
    { node: "instanceof_expression", names: "name", type: "right" },
    { node: "type_pattern|record_pattern_component", names: "-1", type: "0" },
    { node: "type_parameter", names: "*:type_identifier", type: "*:type_bound 0", isType: true },
  ],
  marks: [
    { node: "method_reference", at: "-1:identifier <=:: >", as: "call" },
    { node: "switch_label", at: "*:identifier", as: "label", of: ".. .. .. condition" },
    { node: "element_value_pair", at: "key", as: "key", of: ".. .. name" },
    { node: "labeled_statement|break_statement|continue_statement", at: "0:identifier", as: "ignore" },
  ],
  syntax: {
    literals: ["string_literal", "character_literal"],
    keywords: `abstract assert boolean break byte case catch char class continue default do double else enum extends false
      final finally float for if implements import instanceof int interface long native new package private protected
      public return short static switch synchronized throw throws transient true try var void volatile while`,
    members: ". ::",
    self: "this",
    super: "super",
    constructorCalls: "super this",
    new: "new",
    generics: "<",
    callsSkipLocals: true,
    transparent: "final extends",
    collections: {
      last: `Map HashMap LinkedHashMap TreeMap ConcurrentMap Entry LinkedHashSet TreeSet
        List ArrayList LinkedList Set HashSet Collection Iterable Iterator Queue Deque Stream Optional Supplier`,
    },
    standardModules: /^java\./,
    unknownTypes: "var",
    nulls: "null",
  },
  api: javaApi,
  resolution: {
    sees: "namespace",
    qualifiedNames: "absolute",
    modules: (project) => new JavaModules(project),
    implicitSelf: true,
    overloads: true,
    arityOf: (parameter) => (parameter.includes("...") ? "any" : undefined),
    returnsOutsideValue: ({ name, owner }) =>
      name === "toString" || /^String(Builder|Buffer)?$/.test(owner ?? ""),
    fieldsAreNotCalled: true,
    caseConstant: /\b(?:byte|short|char|int|String)\s+\w/,
    rename: { ...jvmRename, typeNamesFile: true, overrides: /@Override\b/ },
    elementMethods: "get getFirst getLast getOrDefault getValue next orElse orElseThrow peek poll pop",
    sameMethods: "distinct filter findAny findFirst iterator sorted stream values",
    visitingMethods: "allMatch anyMatch filter flatMap forEach ifPresent map noneMatch removeIf",
  },
};
