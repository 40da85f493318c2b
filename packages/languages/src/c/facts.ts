import type { FactRules, PatternRule, SymbolRule, Syntax } from "../fact-rules.ts";
import { cLayout } from "./layout.ts";
import { cRename } from "./rename.ts";
import { repairC } from "./repair.ts";

/** Leads somewhere if the declarator is a function's, and not that of a pointer to one. */
export const DECLARES_FUNCTION =
  "declarator declarator* ..:function_declarator declarator:!parenthesized_declarator";
export const FUNCTION_NAME = [
  "declarator*:parenthesized_declarator|reference_declarator -1 declarator*",
  "declarator declarator*",
];

/** A value of 60 characters is no part of the signature, and the word `static` would say that a name is not exported. */
const SHORT_MACRO =
  /^(#define[ \t]+)((?!static\b)[A-Za-z_]\w*)[ \t]+[\w(~-][\w()<>|&~+*,. \t-]{0,58}(?:\/\*[ -)+-.0-[\]-z|~]*\*\/)?(?=\n)/gm;

const inner: PatternRule = { into: "declarator", gets: "same" };
const last: PatternRule = { into: "-1", gets: "same" };
const RECORDS = ["struct", "union", "enum"];

export const cTypes: SymbolRule[] = [
  { node: "preproc_def|preproc_function_def", kind: "macro", body: "value=.{60,}" },
  // `typedef struct tag {…} name` is one type with two names.
  ...RECORDS.flatMap((kind): SymbolRule[] => [
    {
      node: "type_definition",
      kind,
      when: `type:${kind}_specifier body`,
      name: "*:struct_specifier|union_specifier|enum_specifier|type_identifier|primitive_type|pointer_declarator|array_declarator",
      body: "type body",
      once: true,
    },
    {
      node: `${kind}_specifier`,
      kind,
      when: "body",
      unless: "..:type_definition",
      extends: "*:base_class_clause *:!access_specifier",
    },
  ]),
  { node: "type_definition", kind: "type", name: "declarator+", type: "type" },
  { node: "enumerator", kind: "constant" },
];

export const cVariables: SymbolRule[] = [
  { node: "field_declaration", kind: "field", name: "declarator+", type: "type" },
  {
    node: "declaration",
    kind: "declaration",
    outer: true,
    when: "0=extern",
    name: "declarator+",
    type: "type",
  },
  // `DEFINE_LOCK(name);` reads as a type and a name in brackets, and usually does define that name.
  { node: "declaration", kind: "variable", outer: true, name: "declarator+", type: "type" },
];

export const cSyntax: Syntax = {
  literals: ["string_literal", "char_literal", "system_lib_string", "raw_string_literal", "preproc_call"],
  unparsed: {
    kinds: ["preproc_arg"],
    literal: /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|(?<comment>\/\/.*)/g,
  },
  keywords: `auto bool break case char const continue default define defined do double elif else endif enum extern false float
    for goto if ifdef ifndef include inline int long register restrict return short signed sizeof static struct switch true
    typedef typeof union unsigned void volatile while __attribute__`,
  members: ". ->",
  transparent: "const volatile struct union enum",
  nulls: "NULL",
};

export const cFacts: FactRules = {
  layout: cLayout,
  oneLiner: SHORT_MACRO,
  comments: ["comment"],
  repair: repairC,
  exported: { head: /^(?![\s\S]*\bstatic\b)/ },
  symbols: [
    // A macro that defines a function, such as `TEST(name) {…}`, goes by the macro's name.
    {
      node: "function_definition",
      kind: "function",
      outer: true,
      when: "declarator:parenthesized_declarator",
      name: "type:type_identifier",
      refers: true,
    },
    { node: "function_definition", kind: "function", outer: true, name: FUNCTION_NAME, type: "type" },
    {
      node: "declaration",
      kind: "declaration",
      outer: true,
      when: DECLARES_FUNCTION,
      name: "declarator+",
      body: "-1 >",
      type: "type",
    },
    ...cTypes,
    ...cVariables,
  ],
  imports: [{ node: "preproc_include", module: "path", name: { is: "*" } }],
  scopes: ["compound_statement", "for_statement"],
  bindings: [
    { node: "declaration", unless: DECLARES_FUNCTION, names: "declarator+", type: "type" },
    { node: "parameter_declaration", names: "declarator", type: "type" },
    { node: "preproc_params", names: "*" },
  ],
  patterns: {
    init_declarator: inner,
    pointer_declarator: inner,
    function_declarator: inner,
    array_declarator: inner,
    attributed_declarator: { into: "0", gets: "same" },
    parenthesized_declarator: last,
    reference_declarator: last,
    ...Object.fromEntries(RECORDS.map((kind) => [`${kind}_specifier`, { into: "name" }])),
  },
  marks: [
    { node: "statement_identifier", as: "ignore" },
    // A name beside `##` is only a piece of one.
    { node: "preproc_function_def", when: "value=.*##.*", as: "uncertain" },
    {
      node: "initializer_pair",
      at: "designator:field_designator",
      as: "member",
      of: [
        ".. ..:init_declarator declarator:identifier .. .. type",
        ".. ..:compound_literal_expression type",
      ],
    },
    { node: "struct_specifier|union_specifier|enum_specifier", unless: "body", at: "name", as: "type" },
  ],
  quoted: [
    { node: "preproc_call", when: "directive=#\\s*undef", names: "symbol" },
    { node: "preproc_call", when: "directive=#\\s*pragma", names: "anything" },
    { node: "string_literal", when: "^:attribute_specifier|gnu_asm_expression", names: "anything" },
  ],
  syntax: cSyntax,
  resolution: {
    family: "c",
    sees: "everything",
    unscopedKinds: ["constant", "macro", ...RECORDS],
    filePrivate: /^(?:static|#\s*define)\b/,
    sharedFiles: /\.(?!c$|cc$|cpp$|cxx$)\w+$/,
    membersAreDistinct: true,
    // A pointer has the chain of what it points to.
    elementOf: () => "this",
    forwardDeclaration: /^typedef (?:struct|union|enum) (\w+) \1$/,
    mergeKey: ({ kind, container = "" }) => (kind === "namespace" ? container : undefined),
    rename: cRename,
  },
};
