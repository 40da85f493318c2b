import type { FactRules, ImportRule } from "../fact-rules.ts";
import { rustApi } from "./api.ts";
import { rust } from "./language.ts";
import { rustLayout } from "./layout.ts";
import { repairMacros } from "./macros.ts";
import { RustModules } from "./modules.ts";

const PREFIX = "^:scoped_use_list path";
const PATH = "identifier|scoped_identifier|self|crate|super";

/** All the arms of a `match` have one type. In `Ok(v) => v`, the arm is a variable that the pattern binds. */
const LET_VALUE = ["value:match_expression body 0:match_arm value:identifier", "value"];

const uses: ImportRule[] = [
  { node: "use_declaration", each: `argument:${PATH}`, module: ".", name: { last: true } },
  {
    node: "use_declaration",
    each: `**:use_list *:${PATH}`,
    prefix: PREFIX,
    module: ".",
    name: { last: true },
  },
  {
    node: "use_declaration",
    each: "**:use_as_clause",
    prefix: PREFIX,
    module: "path",
    name: { last: true },
    as: "alias",
  },
  { node: "use_declaration", each: "**:use_wildcard", prefix: PREFIX, module: "0", name: { is: "*" } },
];

export const rustFacts: FactRules = {
  layout: rustLayout,
  comments: ["line_comment", "block_comment"],
  repair: repairMacros,
  decorators: ["attribute_item"],
  exported: { head: /^pub\b/ },
  symbols: [
    { node: "function_item|function_signature_item", kind: "function", type: "return_type" },
    { node: "struct_item", kind: "struct", body: "body:field_declaration_list" },
    { node: "union_item", kind: "union" },
    { node: "enum_item", kind: "enum" },
    { node: "enum_variant", kind: "variant", type: "body:ordered_field_declaration_list=[^,]* type" },
    { node: "field_declaration", kind: "field", type: "type" },
    { node: "trait_item", kind: "trait", extends: "bounds *:!lifetime" },
    {
      node: "impl_item",
      kind: "impl",
      name: ["type*:scoped_type_identifier name", "type*"],
      verbatim: true,
      refers: true,
      implements: "trait",
    },
    { node: "type_item", kind: "type", type: "type" },
    { node: "associated_type", kind: "type" },
    { node: "const_item", kind: "constant", type: "type" },
    { node: "static_item", kind: "variable", type: "type" },
    { node: "mod_item", kind: "module" },
    { node: "macro_definition", kind: "macro", body: "*:macro_rule" },
  ],
  imports: [
    ...uses.map((rule) => ({
      ...rule,
      startsInScope: true,
      conditional: "<:attribute_item=#\\[cfg\\((?!test\\)).*",
    })),
    { node: "extern_crate_declaration", module: "name", isAbsolute: true, as: ["alias", "name"] },
  ],
  scopes: ["block", "for_expression", "if_expression", "while_expression", "match_arm"],
  functions: ["closure_expression"],
  bindings: [
    { node: "parameter", names: "pattern", type: "type" },
    { node: "closure_parameters", names: "*:!parameter", isParameter: true },
    { node: "let_declaration|let_condition", names: "pattern", type: "type", value: LET_VALUE },
    { node: "for_expression", names: "pattern", value: "value", through: "[*]" },
    // A capitalised name in a pattern is a constant or a variant.
    { node: "match_arm", names: "pattern 0=(?![A-Z]\\w*$).*", value: ".. .. value" },
    { node: "type_parameters", names: "*:type_identifier", isType: true },
    { node: "constrained_type_parameter", names: "left", type: "bounds 0", isType: true },
    { node: "where_predicate", names: "left:type_identifier", type: "bounds 0", reach: "existing" },
    { node: "type_parameter", names: "name", type: "bounds 0", isType: true },
  ],
  patterns: {
    tuple_struct_pattern: {
      into: "*=(?![A-Z]\\w*$|[\\w:]+::\\w+$).*",
      gets: "element",
      from: "type=.*::.*|Err",
    },
    struct_pattern: { into: "*:field_pattern", type: "type" },
    field_pattern: { key: "name", into: "pattern" },
    tuple_pattern: { into: "*=(?![A-Z]\\w*$).*", gets: "place" },
    slice_pattern: { into: "*", gets: "element" },
    or_pattern: { into: "*=(?![A-Z]\\w*$).*", gets: "same" },
    captured_pattern: { into: "0", gets: "same" },
    mut_pattern: { into: "-1", gets: "same" },
    ref_pattern: { into: "-1", gets: "same" },
    reference_pattern: { into: "-1", gets: "same" },
  },
  marks: [
    { node: "macro_invocation", at: "macro", as: "call" },
    { node: "token_tree|attribute", as: "uncertain" },
    // Arguments that do not parse as expressions.
    { node: "ERROR", at: "^:expression_statement=[(\\[].*", as: "uncertain" },
    { node: "field_initializer", at: "field", as: "key", of: ".. .. name" },
    { node: "type_binding", at: "name", as: "member", of: ".. .. type" },
    { node: "shorthand_field_initializer", as: "shorthand" },
    { node: "struct_expression", at: ["name:generic_type_with_turbofish type", "name"], as: "new" },
    { node: "metavariable", as: "ignore" },
  ],
  quoted: [
    {
      node: "string_literal|raw_string_literal",
      when: "^:macro_invocation",
      shape: /(?<!\{)\{(?:…[:}]|[^{}]*[:.]…\$)/,
      names: "symbol",
    },
    // `#[serde(default = "path::name")]`.
    {
      node: "string_literal",
      when: "<== <=default|with|\\w+_with|\\w+_if|from|try_from|into|bound|remote|getter ^:attribute",
      names: "anything",
    },
  ],
  syntax: {
    literals: ["string_literal", "raw_string_literal", "char_literal"],
    keywords: `_ as async await bool break char const continue dyn else enum extern f32 f64 false fn for i8 i16 i32 i64 i128 if
      impl in isize let loop match mod move mut pub ref return static str struct trait true type u8 u16 u32 u64 u128
      unsafe use usize where while`,
    members: ". ::",
    self: "self Self",
    selfModule: "self",
    placeholder: { prefix: "$", known: { $crate: "crate" } },
    braceConstructs: true,
    generics: "<",
    macroCalls: true,
    moduleSeparator: "::",
    transparent: "await mut dyn impl const",
    transparentTypes:
      "Box Rc Arc Pin Ref RefMut Cow ManuallyDrop MutexGuard RwLockReadGuard RwLockWriteGuard",
    collections: { last: "Vec VecDeque HashSet BTreeSet Option RefCell", first: "Result" },
    tuples: "(",
    mappings: "HashMap BTreeMap",
    functionTypes: "fn Fn FnMut FnOnce",
    slices: ".. ..=",
    rangesAreValues: true,
    standardModules: /^(::)?(std|core|alloc)(::|$)/,
    redeclared: "Result",
    unknownTypes: "_",
    lifetimes: true,
  },
  api: rustApi,
  resolution: {
    sees: "nothing",
    openTypes: true,
    wrappersForward: true,
    fieldsAreNotCalled: true,
    builtIns: `AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From
      FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync
      ToOwned ToString TryFrom TryInto Unpin Vec drop`,
    makesMacro: /#\[proc_macro\]/,
    pastesFile: /\binclude!/,
    rename: {
      calledByName: /^(?:pub )?(?:async )?fn main\(/,
      usedFrom: /\.(lalrpop|udl)$/,
      moduleFiles: {
        declaration: /\bmod\s+(?:r#)?(\$?\w+)\s*;/,
        ownPath: /#\[\s*path\s*=/,
        reserved: /^(mod|lib|main|bin)$/,
      },
    },
    qualifiedNames: "relative",
    pathRoots: rust.pathRoots,
    testModules: { name: /^tests?$/, declaration: /\bmod tests?\b/ },
    modules: (project) => new RustModules(project),
    importsAreExported: true,
    visitingMethods:
      "all and_then any filter filter_map find flat_map for_each is_some_and map position skip_while take_while",
    elementMethods: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut",
    sameMethods: `as_ref as_mut clone cloned copied iter iter_mut into_iter map_err ok ok_or ok_or_else take context with_context
      filter find first last next next_back nth peek peekable pop rev skip skip_while take_while`,
    sliceMethods: `as_mut_ptr as_ptr binary_search binary_search_by chunks clone_from_slice concat contains copy_from_slice ends_with fill first
      first_mut get get_mut into_iter is_empty iter iter_mut join last last_mut len repeat reverse rotate_left rotate_right sort sort_by sort_by_key
      sort_unstable split split_at split_first split_last starts_with swap to_owned to_vec windows`,
    numberingMethods: "enumerate",
    itemType: "Item",
    mappingMethods: {
      keys: "keys into_keys",
      // An option is a collection of one.
      values: "values values_mut into_values get get_mut remove",
      pairs: "iter iter_mut into_iter drain",
      loop: "pairs",
    },
    selfMethods: "clone to_owned default",
  },
};
