import type { FactRules } from "../fact-rules.ts";

const NAME = ["name:setter name", "name"];
const BODY = ["body", "-1 >=end"];
/** From a symbol or a string to a call that takes it as the name of a method. */
const NAMES_A_METHOD =
  "..:argument_list .. method=(public_)?send|__send__|try|(instance_)?method|define_method|respond_to\\?|method_defined\\?";

export const rubyFacts: FactRules = {
  comments: ["comment"],
  symbols: [
    { node: "module", kind: "module", body: "name >" },
    {
      node: "class",
      kind: "class",
      body: ["superclass >", "name >"],
      extends: "superclass 0",
      implements: "body *:call method=include|prepend|extend > *:constant|scope_resolution",
    },
    { node: "singleton_method", kind: "method", name: NAME, body: BODY },
    { node: "method", kind: "method", when: "^:class|module|singleton_class", name: NAME, body: BODY },
    { node: "method", kind: "function", body: BODY },
    { node: "alias", kind: "method", name: "name:identifier|simple_symbol" },
    {
      node: "call",
      kind: "property",
      when: "method=attr_(?:reader|writer|accessor)",
      name: "arguments *:simple_symbol",
    },
    {
      node: "call",
      kind: "method",
      when: "method=define_method|alias_method",
      name: "arguments 0:simple_symbol",
      body: "block",
    },
    { node: "assignment", kind: "constant", name: "left:constant" },
    { node: "assignment", kind: "field", name: "left:instance_variable", hoist: true },
  ],
  imports: [
    {
      node: "call",
      when: "method=require|require_relative|load",
      unless: "receiver",
      each: "arguments 0:string",
      module: ".",
      name: { is: "*" },
    },
  ],
  functions: ["block", "do_block", "lambda"],
  bindings: [
    { node: "method_parameters|block_parameters|lambda_parameters", names: "*" },
    { node: "assignment|operator_assignment", names: "left:identifier|left_assignment_list" },
    { node: "exception_variable", names: "0" },
    { node: "for", names: "pattern" },
  ],
  patterns: {
    ...Object.fromEntries(
      ["optional", "keyword", "splat", "hash_splat", "block"].map((kind) => [
        `${kind}_parameter`,
        { into: "name" },
      ]),
    ),
    destructured_parameter: { into: "*" },
    left_assignment_list: { into: "*:identifier" },
  },
  marks: [
    { node: "call", when: "method=new", at: "receiver:constant|scope_resolution", as: "new" },
    // Brackets are optional, so any name that is not a local variable is a call.
    { node: "identifier", as: "call" },
    { node: "hash_key_symbol", as: "looseKey" },
    // A symbol names a method in `&:name` and in a class's own macros, such as `private`. Elsewhere it may be only a value.
    {
      node: "simple_symbol",
      unless: [
        "..:block_argument|alias|undef",
        NAMES_A_METHOD,
        "..:argument_list ..:call ..:body_statement ..:class|module|singleton_class",
      ],
      as: "uncertain",
    },
  ],
  quoted: [{ node: "string", when: NAMES_A_METHOD, shape: /^["']…["']$/, names: "anything" }],
  syntax: {
    literals: [
      "string_content",
      "heredoc_content",
      "heredoc_beginning",
      "heredoc_end",
      "character",
      "uninterpreted",
    ],
    keywords: `alias and begin break case class def defined? do else elsif end ensure false for if in module next not or private
      protected public redo rescue retry return then true undef unless until when while yield`,
    identifier: /@{0,2}[\p{ID_Start}_]\p{ID_Continue}*(?:[?!](?!=))?/u,
    members: ". &. ::",
    self: "self",
    super: "super",
    computedBases: true,
    hoisted: true,
    nulls: "nil",
  },
  api: { membersArePublic: true, restricted: /^[^(=]*\bprivate\s/ },
  resolution: {
    sees: "everything",
    implicitSelf: true,
    constructorName: "initialize",
    instantiator: "new",
    mergeKey: ({ kind, container = "" }) => (kind === "class" || kind === "module" ? container : undefined),
    rename: {
      usedFrom: /\.(erb|haml|slim|jbuilder|rbs|rbi)$/,
      calledByName:
        /^def (?:to_s|to_str|inspect|hash|eql\?|method_missing|respond_to_missing\?|coerce)(?!\w)/,
      outsideTypes: { StandardError: "message", RuntimeError: "message", Comparable: "", Enumerable: "each" },
    },
  },
};
