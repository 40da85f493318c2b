import type { FactRules } from "../fact-rules.ts";
import { goApi } from "./api.ts";
import { goLayout } from "./layout.ts";
import { GoModules } from "./modules.ts";
import { goRename } from "./rename.ts";
import { methodType } from "./signatures.ts";

/** In `(a, b int)`, each name is a result. */
const RESULT = ["result:!parameter_list", "result * name+ .. type", "result * type"];
const IN_RECEIVER = "..:parameter_declaration ..:parameter_list <=func ..:method_declaration";

const KEY = { node: "keyed_element", at: "key 0:identifier", as: "key" } as const;
const LITERAL_TYPE = ".. ..:composite_literal type";
const COLLECTIONS = "map_type|slice_type|array_type";
const ELEMENT_OF = [
  `.. ..:literal_element ${LITERAL_TYPE}:${COLLECTIONS}`,
  `.. ..:literal_element <=: ..:keyed_element ${LITERAL_TYPE}:map_type`,
];

export const goFacts: FactRules = {
  layout: goLayout,
  comments: ["comment"],
  groups: ["type_declaration", "const_declaration", "var_declaration"],
  exported: { name: /^\p{Lu}/u },
  namespace: { node: "package_clause", name: "0" },
  symbols: [
    { node: "function_declaration", kind: "function", results: RESULT },
    { node: "method_declaration", kind: "method", container: "receiver 0 type", results: RESULT },
    {
      node: "type_spec",
      kind: "struct",
      when: "type:struct_type",
      body: "type 0",
      extends: "type 0 *:field_declaration 0:!field_identifier",
    },
    { node: "type_spec", kind: "interface", when: "type:interface_type", extends: "type *:type_elem" },
    { node: "type_spec", kind: "type" },
    { node: "type_alias", kind: "type", type: "type" },
    { node: "method_elem", kind: "method", results: RESULT },
    { node: "field_declaration", kind: "field", name: "name+", type: "type" },
    { node: "const_spec", kind: "constant", outer: true, name: "name+:identifier=(?!_$).*", type: "type" },
    {
      node: "var_spec",
      kind: "variable",
      outer: true,
      name: "name+:identifier=(?!_$).*",
      type: "type",
      value: "value *",
    },
  ],
  imports: [
    { node: "import_spec", when: "name:dot", module: "path", name: { is: "*" } },
    { node: "import_spec", unless: "name:dot", module: "path", as: "name" },
  ],
  scopes: [
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "communication_case",
    "default_case",
    "function_type",
  ],
  functions: ["func_literal"],
  bindings: [
    { node: "parameter_declaration", names: "name+", type: "type" },
    { node: "variadic_parameter_declaration", names: "name", type: "type", through: "*" },
    { node: "short_var_declaration", names: "left *", value: "right *" },
    { node: "var_spec|const_spec", names: "name+", type: "type", value: "value *" },
    { node: "range_clause", when: "left >=:=", names: "left *", value: "right", element: "last" },
    { node: "receive_statement", when: "left >=:=", names: "left *" },
    { node: "type_switch_statement", names: "alias *" },
    { node: "type_case", when: ".. alias", unless: "type >=,", names: ".. alias *", type: "type" },
    // A method declares its type's parameters anew.
    {
      node: "type_arguments",
      when: [`.. ${IN_RECEIVER}`, `.. ..:pointer_type ${IN_RECEIVER}`],
      names: "*",
      isType: true,
    },
    { node: "type_parameter_declaration", names: "name+", type: "type", isType: true },
  ],
  marks: [
    { ...KEY, when: `${LITERAL_TYPE}:struct_type`, of: LITERAL_TYPE, through: "" },
    // An element of a slice or a map may leave out its type.
    { ...KEY, when: ELEMENT_OF, of: ELEMENT_OF, through: "[]" },
    {
      ...KEY,
      unless: `${LITERAL_TYPE}:${COLLECTIONS}`,
      of: ".. ..:composite_literal type:type_identifier|qualified_type|generic_type",
    },
    {
      node: "composite_literal",
      at: ["type:type_identifier|qualified_type", "type:generic_type type"],
      as: "new",
    },
    { node: "label_name", as: "ignore" },
    // For a struct that has no name, and so no supertypes.
    { node: "field_declaration", unless: "name", at: ["type:generic_type type", "type"], as: "extends" },
  ],
  syntax: {
    literals: ["interpreted_string_literal", "raw_string_literal", "rune_literal"],
    keywords: `_ bool break byte case chan const continue default defer else fallthrough false float64 for func go goto if
      import int int32 int64 interface map package range return select string struct switch true type uint uint8 uint32
      uint64 var`,
    members: ".",
    new: "new",
    casts: "make",
    functionTypes: "func",
    inPlaceType: "struct",
    braceConstructs: true,
    newlineEndsCall: true,
    headIsOutside: true,
    generics: "[",
    collections: { last: "map" },
    slices: ":",
    unknownTypes: "any",
    nulls: "nil",
  },
  api: goApi,
  resolution: {
    sees: "folder",
    folderPrivate: /^\P{Lu}/u,
    foreignModule: "C",
    structural: "interfaces",
    modules: (project) => new GoModules(project),
    methodType,
    elementOf: ({ signature }) =>
      /^(?:type )?\w+ (?:map\[[\w.]+\]|\[\w*\])\*?([\w.]+)$/
        .exec(signature)?.[1]
        ?.replace(".", " .")
        .concat(" !"),
    // Only a function can have type parameters of its own, and a constructor does not give back its argument.
    returnsOutsideValue: ({ name, owner }) =>
      owner !== undefined ||
      /^(New|Open|Create|Dial|Listen|Parse|(Must)?Compile|Now$|(Value|Type)Of$)/.test(name),
    // Those outside the standard library.
    infersTypeArguments: /^[^/]*\./,
    keysAreValues: true,
    localFieldsStayLocal: true,
    embedsAsField: true,
    rename: goRename,
  },
};
