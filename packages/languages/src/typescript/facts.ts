import type { FactRules, NarrowingRule, SymbolRule } from "../fact-rules.ts";
import { typescriptApi } from "./api.ts";
import { EXPORTS, typescriptImports } from "./imports.ts";
import { typescriptLayout } from "./layout.ts";
import { NodeModules } from "./modules.ts";
import { mergeKey, typescriptQuoted, typescriptRename } from "./rename.ts";
import { callbackParameter, keepsOuterThis } from "./signatures.ts";

const FUNCTION = "arrow_function|function_expression|generator_function";
const CLASS = "class_declaration|abstract_class_declaration|class";

/** What a function gives back, when it declares nothing: its last statement, or its expression body. */
const returns = (from: string): Pick<SymbolRule, "body" | "type" | "value" | "returned"> => ({
  body: `${from}body`,
  type: `${from}return_type`,
  value: [`${from}body:!statement_block`, `${from}body *:return_statement 0`],
  returned: `${from}body:statement_block **:return_statement 0`,
});

const heritage = {
  extends: ["*:class_heritage *:extends_clause value", "*:class_heritage 0:!implements_clause"],
  implements: "*:class_heritage *:implements_clause *",
};

const IN_NAMED_TYPE = ["..:interface_body", "..:object_type ..:type_alias_declaration|intersection_type"];
const LOADS_MODULE =
  "value:call_expression|member_expression|await_expression=(await\\s)?(require|import)\\([^()]*\\)[.\\w]*";
const FIELD = "public_field_definition|field_definition";

/** `=`, or one of `??=`, `||=` and `&&=`, which may assign their value as it is. */
const ASSIGNMENT = {
  node: "assignment_expression|augmented_assignment_expression",
  unless: ".:augmented_assignment_expression operator=(?![?|&]{2}).*",
};
const DECLARATOR = { node: "variable_declarator", names: "name", type: "type", value: "value" };

/** From a key to the type that its object is declared to have. */
const LITERAL_TYPE = [
  ".. ..:variable_declarator|public_field_definition type",
  ".. ..:as_expression|satisfies_expression 1",
  ".. ..:return_statement .. ..:function_declaration|method_definition|arrow_function return_type",
  ".. ..:parenthesized_expression ..:arrow_function return_type",
];

/** `x instanceof A`, or `isA(x)`. */
const typeTest = (...tests: string[]): Pick<NarrowingRule, "variable" | "type" | "predicate"> => ({
  variable: tests.flatMap((test) => [
    `${test}:binary_expression operator=instanceof .. left:identifier`,
    `${test}:call_expression arguments=[(][\\w$]+[)] 0:identifier`,
  ]),
  type: tests.map((test) => `${test} right:identifier|member_expression`),
  predicate: tests.map((test) => `${test}:call_expression`),
});
const NEGATED = ".:unary_expression operator=! .. argument";
const partsOf = (operator: string): string[] => [
  ".:parenthesized_expression 0",
  `.:binary_expression operator=${operator} .. *`,
];
const JUMP = "return_statement|throw_statement|continue_statement|break_statement";

export const typescriptFacts: FactRules = {
  layout: typescriptLayout,
  comments: ["comment"],
  wrappers: [
    "export_statement",
    "ambient_declaration",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
  ],
  decorators: ["decorator"],
  exported: { head: /^(?:export|module\.exports|exports)\b/ },
  symbols: [
    {
      node: "function_declaration|generator_function_declaration|function_signature",
      kind: "function",
      stub: ".:function_signature",
      ...returns(""),
    },
    { node: CLASS, kind: "class", ...heritage },
    // An anonymous class goes by the name of the one that it extends.
    {
      node: "class",
      kind: "object",
      unless: "..:variable_declarator",
      name: heritage.extends.map((path) => `${path} .:identifier`),
      refers: true,
      ...heritage,
    },
    { node: "interface_declaration", kind: "interface", extends: "*:extends_type_clause *" },
    { node: "type_alias_declaration", kind: "type", when: "value:object_type", body: "value" },
    {
      node: "type_alias_declaration",
      kind: "type",
      when: "value:intersection_type",
      extends: "value **:intersection_type *:type_identifier|generic_type|nested_type_identifier",
    },
    { node: "type_alias_declaration", kind: "type", type: "value" },
    { node: "enum_declaration", kind: "enum" },
    { node: "enum_body", kind: "variant", each: "*:!comment", name: ["name", "."], hoist: true },
    { node: "internal_module|module", kind: "namespace" },
    { node: "ambient_declaration", kind: "namespace", name: "0:statement_block <=global", body: "0" },
    { node: "method_definition", kind: "constructor", when: "name=constructor" },
    { node: "method_definition", kind: "property", when: "name <=get|set", ...returns("") },
    { node: "method_definition|abstract_method_signature", kind: "method", ...returns("") },
    { node: "method_signature", kind: "method", stub: "..:class_body", type: "return_type" },
    {
      node: FIELD,
      kind: "method",
      when: `value:${FUNCTION}`,
      name: ["name", "property"],
      ...returns("value "),
    },
    { node: FIELD, kind: "property", name: ["name", "property"], type: "type", value: "value" },
    { node: "property_signature", kind: "property", when: IN_NAMED_TYPE, type: "type" },
    {
      node: "required_parameter|optional_parameter",
      kind: "property",
      when: ".=(@.*\\s)?(private|protected|public|readonly)\\s+[\\w$].*",
      name: "pattern",
      type: "type",
      value: "value",
      hoist: true,
    },
    {
      node: "pair",
      kind: "method",
      when: `value:${FUNCTION}`,
      name: "key:property_identifier",
      ...returns("value "),
    },
    { node: "variable_declarator", kind: "function", when: `value:${FUNCTION}`, ...returns("value ") },
    {
      node: "variable_declarator",
      kind: "class",
      when: "value:class",
      unless: "value name",
      body: "value body",
      extends: heritage.extends.map((path) => `value ${path}`),
    },
    {
      node: "variable_declarator",
      kind: "variable",
      outer: true,
      unless: LOADS_MODULE,
      type: "type",
      value: "value",
    },
    {
      ...ASSIGNMENT,
      kind: "property",
      when: "left:member_expression object:this",
      name: "left property",
      value: "right",
      hoist: true,
      inFunctions: true,
    },
    {
      node: "assignment_expression",
      kind: "function",
      when: `right:${FUNCTION} .. left=${EXPORTS}\\.[\\w$]+`,
      name: "left property",
      ...returns("right "),
    },
    {
      node: "assignment_expression",
      kind: "function",
      when: `right:${FUNCTION} .. left=module\\.exports`,
      name: "right name",
      ...returns("right "),
    },
    {
      node: "assignment_expression",
      kind: "method",
      when: `right:${FUNCTION} .. left=[\\w$]+\\.prototype\\.[\\w$]+`,
      name: "left property",
      container: "left object object",
      ...returns("right "),
    },
    {
      node: "assignment_expression",
      kind: "method",
      outer: true,
      when: `right:${FUNCTION} .. left=[\\w$]+\\.[\\w$]+`,
      unless: "left=module\\.exports",
      name: "left property",
      container: "left object",
      ...returns("right "),
    },
    {
      node: "assignment_expression",
      kind: "variable",
      outer: true,
      when: `left=${EXPORTS}\\.[\\w$]+`,
      unless: "right:identifier",
      name: "left property",
      value: "right",
    },
    {
      node: "assignment_expression",
      kind: "property",
      outer: true,
      when: "right:call_expression .. left=[\\w$]+\\.[\\w$]+",
      unless: "left=module\\.exports",
      name: "left property",
      container: "left object",
      value: "right",
    },
  ],
  imports: typescriptImports,
  scopes: [
    "statement_block",
    "for_statement",
    "for_in_statement",
    "catch_clause",
    "function_type",
    "constructor_type",
    "call_signature",
    "construct_signature",
    "index_signature",
  ],
  functions: FUNCTION.split("|"),
  bindings: [
    {
      node: "required_parameter|optional_parameter",
      names: ["pattern", "name"],
      type: "type",
      value: "value",
      isParameter: true,
    },
    { node: "arrow_function", names: "parameter", isParameter: true },
    { node: "function_expression", names: "name" },
    { node: "variable_declarator", when: LOADS_MODULE, names: "name", value: "value", isAlias: true },
    { ...DECLARATOR, when: "..:variable_declaration", reach: "function" },
    DECLARATOR,
    {
      ...ASSIGNMENT,
      names: "left:!member_expression|subscript_expression",
      value: "right",
      reach: "existing",
    },
    { node: "for_in_statement", when: "kind", names: "left", value: "operator=of .. right", through: "[*]" },
    { node: "for_in_statement", names: "left", reach: "existing" },
    { node: "catch_clause", names: "parameter" },
    { node: "index_signature", names: "name" },
    { node: "type_parameter", names: "name", type: "constraint 0", isType: true },
  ],
  narrowings: [
    {
      ...typeTest("."),
      node: "if_statement|ternary_expression",
      condition: "condition",
      parts: partsOf("&&"),
      within: "consequence",
    },
    {
      ...typeTest(NEGATED, `${NEGATED}:parenthesized_expression 0`),
      node: "if_statement",
      when: [`consequence:${JUMP}`, `consequence:statement_block -1:${JUMP}`],
      condition: "condition",
      parts: partsOf("[|][|]"),
      within: "..:statement_block|program|switch_case|switch_default",
      isGuard: true,
    },
  ],
  patterns: {
    object_pattern: { into: "*", gets: "same" },
    array_pattern: { into: "*", gets: "place" },
    pair_pattern: { key: "key", into: "value" },
    shorthand_property_identifier_pattern: { key: "." },
    object_assignment_pattern: { into: "left", gets: "same", fallback: "right:new_expression" },
    assignment_pattern: { into: "left", gets: "same", fallback: "right:new_expression" },
    rest_pattern: { into: "*", gets: "same" },
  },
  marks: [
    { node: "pair", at: "key:property_identifier", as: "key", of: LITERAL_TYPE, through: "" },
    { node: "shorthand_property_identifier", as: "shorthand" },
    { node: "property_signature", at: "name:property_identifier", as: "looseKey" },
    { node: "statement_identifier", as: "ignore" },
    {
      node: "jsx_opening_element|jsx_self_closing_element|jsx_closing_element",
      at: "name:identifier=[a-z].*",
      as: "ignore",
    },
    { node: "jsx_opening_element|jsx_self_closing_element", at: "name", as: "call" },
    { node: "jsx_attribute", at: "0", as: "key" },
    { node: "decorator", at: "0:identifier|member_expression", as: "call" },
  ],
  quoted: typescriptQuoted,
  syntax: {
    literals: ["string_fragment", "escape_sequence", "regex", "jsx_text", "hash_bang_line"],
    keywords: `await break case catch class const continue default delete do else enum export extends false finally
      for function if implements import in instanceof interface let new private protected public return static
      switch throw true try typeof var void while yield`,
    softKeywords: `abstract any as async boolean declare from get infer is keyof namespace never number of override
      readonly satisfies set string type unknown`,
    identifier: /(?!\$\{)#?[\p{ID_Start}_$][\p{ID_Continue}$]*/u,
    members: ". ?.",
    self: "this",
    super: "super",
    constructorCalls: "super",
    computedBases: true,
    rebindsSelf: ["function_declaration", "function_expression", "generator_function"],
    new: "new",
    generics: "<",
    intersections: true,
    indexedTypes: true,
    firstValueFixesType: true,
    moduleCalls: "require import",
    hoisted: true,
    newlineEndsCall: true,
    transparent: "await readonly",
    transparentTypes: "Promise PromiseLike Awaited Readonly Partial Required NonNullable",
    collections: { last: "Array ReadonlyArray Set ReadonlySet Iterable IterableIterator AsyncIterable" },
    tuples: "[",
    mappings: "Map ReadonlyMap WeakMap",
    recordType: "Record",
    fillingMethods: "fill push splice unshift",
    unknownTypes: "any unknown object Pick Omit Exclude Extract ReturnType InstanceType Parameters",
    nulls: "null undefined",
  },
  api: typescriptApi,
  resolution: {
    family: "javascript",
    sees: "nothing",
    explicitExports: true,
    moduleMark: /^import\s[^=;()]*["']/m,
    structural: "all",
    openObjects: { globals: "window globalThis global self" },
    rootType: "Object",
    modules: (project) => new NodeModules(project),
    constructorName: "constructor",
    computedMember: /[\w\])]\[\s*(?:`\w+\$\{|["']\w+["']\s*\+)/,
    duckTyped: `next return throw handleEvent connectedCallback disconnectedCallback attributeChangedCallback start pull cancel
      transform flush write close abort get set has apply construct ownKeys deleteProperty defineProperty getPrototypeOf
      setPrototypeOf getOwnPropertyDescriptor`,
    privateNames: /^#/,
    isInScope: (_member, type) => type.kind === "enum",
    keepsOuterThis,
    callbackParameter,
    // One name is one export, in whichever of a package's builds it stands.
    mergeKey,
    rename: typescriptRename,
    visitingMethods: "every filter find findIndex findLast flatMap forEach map some sort toSorted",
    mappingMethods: { keys: "keys", values: "values", pairs: "entries", value: "get", loop: "pairs" },
    awaitingMethod: "then",
    elementMethods: "at find findLast get pop shift",
    sameMethods: "filter reverse slice sort toReversed toSorted values",
  },
};
