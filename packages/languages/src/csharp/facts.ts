import type { FactRules } from "../fact-rules.ts";
import { csharpLayout } from "./layout.ts";

const BASES = "*:base_list *:!argument_list";

export const csharpFacts: FactRules = {
  layout: csharpLayout,
  comments: ["comment"],
  wrappers: ["variable_declaration", "field_declaration", "event_field_declaration"],
  decorators: ["attribute_list"],
  exported: { head: /\b(?:public|protected)\b/ },
  namespace: { node: "namespace_declaration|file_scoped_namespace_declaration", name: "name" },
  symbols: [
    ...["class", "struct", "interface", "record"].map((kind) => ({
      node: `${kind}_declaration`,
      kind,
      extends: BASES,
    })),
    { node: "enum_declaration", kind: "enum" },
    { node: "enum_member_declaration", kind: "variant" },
    { node: "delegate_declaration", kind: "type" },
    { node: "method_declaration", kind: "method", type: "returns" },
    { node: "constructor_declaration", kind: "constructor" },
    { node: "destructor_declaration", kind: "method", refers: true },
    { node: "operator_declaration", kind: "method", name: "operator", verbatim: true },
    { node: "indexer_declaration", kind: "method", name: "parameters <", body: ["accessors", "value"] },
    { node: "local_function_statement", kind: "function", type: "type" },
    {
      node: "property_declaration|event_declaration",
      kind: "property",
      body: ["accessors", "value"],
      type: "type",
    },
    {
      node: "variable_declarator",
      kind: "field",
      when: ".. ..:field_declaration|event_field_declaration",
      type: ".. type",
    },
    { node: "parameter", kind: "property", when: ".. ..:record_declaration", type: "type" },
  ],
  imports: [
    { node: "using_directive", when: "name", module: "-1", name: { last: true }, as: "name" },
    { node: "using_directive", unless: "name", module: "-1", name: { is: "*" }, startsInScope: true },
  ],
  scopes: [
    "block",
    "for_statement",
    "foreach_statement",
    "catch_clause",
    "using_statement",
    "delegate_declaration",
  ],
  functions: ["lambda_expression", "anonymous_method_expression", "accessor_declaration"],
  bindings: [
    {
      node: "parameter|catch_declaration|declaration_expression|declaration_pattern",
      names: "name",
      type: "type",
    },
    { node: "implicit_parameter", names: "." },
    { node: "variable_declarator", names: "name", type: ".. type", value: "1" },
    { node: "foreach_statement", names: "left", type: "type", value: "right", element: "first" },
    { node: "type_parameter", names: "name", isType: true },
  ],
  marks: [
    {
      node: "argument",
      at: "name",
      as: "key",
      of: [".. ..:object_creation_expression type", ".. .. function"],
    },
    {
      node: "initializer_expression",
      at: "*:assignment_expression left:identifier",
      as: "member",
      of: "..:object_creation_expression type",
    },
    { node: "with_initializer", at: "0:identifier", as: "member" },
    { node: "subpattern", when: "1", at: "0:identifier", as: "member", of: ".. .. type" },
  ],
  syntax: {
    literals: [
      "string_literal",
      "verbatim_string_literal",
      "raw_string_literal",
      "character_literal",
      "string_content",
      "preproc_arg",
    ],
    keywords: `abstract as async await bool break byte case catch char checked class const continue decimal default delegate do
      double else endif endregion enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock
      long namespace nameof new object operator out override params private protected public readonly ref region return sbyte sealed short
      sizeof static string struct switch throw true try typeof uint ulong unchecked unsafe ushort using var virtual void volatile while yield`,
    softKeywords: "get set init record partial required where when value not and or with",
    identifier: /[\p{ID_Start}_]\p{ID_Continue}*/u,
    members: ". ?.",
    self: "this",
    super: "base",
    constructorCalls: "base this",
    new: "new",
    generics: "<",
    transparent: "await ref out in",
    transparentTypes: "Task ValueTask Nullable",
    collections: { last: "List IList IEnumerable ICollection IReadOnlyList HashSet Dictionary IDictionary" },
    unknownTypes: "var dynamic",
    nulls: "null",
  },
  resolution: {
    sees: "everything",
    implicitSelf: true,
    overloads: true,
    arityOf: (parameter) =>
      /^params\s/.test(parameter) ? "any" : /^this\s|=/.test(parameter) ? "optional" : undefined,
    parameterName: (parameter) => /(\w+)\s*(?:=|$)/.exec(parameter)?.[1],
    extendedType({ signature }) {
      const [, typeParameters = "", type] =
        /(<[^()]*>)?\(this (?:ref |in )?(?:\w+\.)*(\w+)/.exec(signature) ?? [];
      return type && (type === "object" || typeParameters.split(/\W+/).includes(type)) ? "*" : type;
    },
    mergeKey: ({ signature, container = "" }, _path, { namespace = "" }) =>
      /\bpartial\b/.test(signature) ? `${namespace} ${container}` : undefined,
    rename: {
      usedFrom: /\.(xaml|axaml|razor|cshtml|aspx|ascx|vb|fs)$/,
      overrides: /\boverride\b/,
      calledByName: /\bstatic\b.* Main\(/,
      usedImplicitly: /\n.* (?:Get(?:Async)?Enumerator|GetAwaiter|MoveNext|Deconstruct)\(/,
      outsideTypes: {
        Exception: "",
        Attribute: "",
        EventArgs: "",
        IDisposable: "Dispose",
        IAsyncDisposable: "DisposeAsync",
        IEquatable: "Equals",
        IComparable: "CompareTo",
        IComparer: "Compare",
        ICloneable: "Clone",
        IEnumerable: "GetEnumerator",
      },
    },
  },
};
