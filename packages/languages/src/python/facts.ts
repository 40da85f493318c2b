import type { FactRules, NarrowingRule } from "../fact-rules.ts";
import { pythonApi } from "./api.ts";
import { pythonLayout } from "./layout.ts";
import { PythonModules } from "./modules.ts";
import { pythonQuoted, pythonRename } from "./rename.ts";
import { pythonBuiltIns } from "./standard-library.ts";

const DOCSTRING = "body 0:expression_statement 0:string";

/** In `a = b = c`, both get the last. A zero says nothing, since `+=` makes it a sum of any type. */
const ASSIGNED = ["right:assignment right:!assignment", "right=(?!0$).*"];
const ENTERED = { node: "as_pattern", names: "alias", value: "0", reach: "function" } as const;

const DECLARES_TYPES = "..:function_definition|class_definition";
/** `def copy(self: T) -> T`, or the same with `cls: type[T]`. */
const GIVES_SELF = String.raw`parameters 0:typed_parameter=(self|cls):.* .. ..=[^(]*\(\s*\w+:\s*(?:[\w.]+\[)?(\w+)\b[^)]*\)\s*->\s*\1\s*:.*`;
const FUNCTION = {
  node: "function_definition",
  kind: "function",
  doc: DOCSTRING,
  stub: "<:decorator .. *:decorator=@(\\w+\\.)?overload",
};

/** A decorator that is not one of the standard library's that leave a function's result as it is. */
const OTHER_DECORATOR =
  /^\s*@(?!(\w+\.)*(abstract\w+|(async)?contextmanager|cache|cached_property|classmethod|deprecated|final|lru_cache|overload|override|property|(get|set)ter|deleter|staticmethod|wraps)\b)/m;

const isInstance = (test: string): Pick<NarrowingRule, "variable" | "type"> => ({
  variable: `${test}:call function=isinstance .. arguments 0:identifier`,
  type: `${test} arguments 1:identifier|attribute`,
});
const IS_INSTANCE = { ...isInstance("."), parts: ".:boolean_operator operator=and .. *" };

export const pythonFacts: FactRules = {
  layout: pythonLayout,
  comments: ["comment"],
  decorators: ["decorator"],
  exported: { name: /^(?!_)|^__.*__$/ },
  symbols: [
    {
      node: "class_definition",
      kind: "class",
      doc: DOCSTRING,
      extends: "superclasses *:!keyword_argument|comment",
    },
    { ...FUNCTION, when: GIVES_SELF, value: "parameters 0 0" },
    {
      ...FUNCTION,
      type: "return_type",
      value: "body *:return_statement 0",
      returned: "body **:return_statement 0",
    },
    { node: "type_alias_statement", kind: "type", name: ["left 0:identifier", "left 0 0"], type: "right" },
    {
      node: "assignment",
      kind: "field",
      name: "left:attribute=self\\.\\w+ attribute",
      type: "type",
      value: ASSIGNED,
      hoist: true,
    },
    {
      node: "assignment",
      kind: "variable",
      outer: true,
      once: true,
      name: "left:identifier|pattern_list|tuple_pattern",
      type: "type",
      value: ASSIGNED,
      chained: "right:assignment",
    },
  ],
  imports: [
    { node: "import_statement", each: "name+:dotted_name", module: ".", as: { first: true } },
    { node: "import_statement", each: "name+:aliased_import", module: "name", as: "alias" },
    {
      node: "import_from_statement",
      each: "name+",
      module: ".. module_name",
      name: ["name", "."],
      as: "alias",
    },
    { node: "wildcard_import", module: ".. module_name", name: { is: "*" } },
    { node: "future_import_statement", module: "0" },
  ],
  scopes: ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"],
  functions: ["lambda"],
  bindings: [
    { node: "parameters|lambda_parameters", names: "*" },
    { node: "assignment", names: "left", type: "type", value: ASSIGNED, reach: "function" },
    { node: "named_expression", names: "name", value: "value", reach: "function" },
    { node: "for_statement", names: "left", value: "right", through: "[*]", reach: "function" },
    { node: "for_in_clause", names: "left", value: "right", through: "[*]" },
    { node: "as_pattern", when: "..:except_clause", names: "alias", type: "0", reach: "function" },
    { ...ENTERED, when: ".. .. ..:with_statement=async\\s.*", through: ".__aenter__ ()" },
    { ...ENTERED, when: "..:with_item", through: ".__enter__ ()" },
    {
      node: "as_pattern",
      when: "0:case_pattern",
      names: "-1",
      type: "0 0:class_pattern 0",
      reach: "function",
    },
    { node: "as_pattern", names: "alias", reach: "function" },
    { node: "case_pattern|keyword_pattern", names: "-1:dotted_name=\\w+", reach: "function" },
    { node: "splat_pattern", names: "0", reach: "function" },
    { node: "type_parameter", when: DECLARES_TYPES, names: "* 0:identifier", isType: true },
    {
      node: "constrained_type",
      when: `.. ..:type_parameter ${DECLARES_TYPES}`,
      names: "0 0",
      type: "1",
      isType: true,
    },
    { node: "global_statement|nonlocal_statement", names: "*", reach: "outer" },
  ],
  narrowings: [
    {
      node: "except_clause",
      condition: "*:as_pattern",
      variable: "alias",
      type: "0:identifier|attribute",
      within: "*:block",
    },
    { ...IS_INSTANCE, node: "if_statement|elif_clause", condition: "condition", within: "consequence" },
    { ...IS_INSTANCE, node: "boolean_operator", when: "operator=and", condition: "left", within: "right" },
    { ...IS_INSTANCE, node: "assert_statement", condition: "0", within: "..", isGuard: true },
    {
      ...isInstance(".:not_operator argument"),
      node: "if_statement",
      when: "consequence *:return_statement|raise_statement|continue_statement|break_statement",
      condition: "condition",
      parts: ".:boolean_operator operator=or .. *",
      within: "..",
      isGuard: true,
    },
  ],
  patterns: {
    typed_parameter: { into: "0", type: "type" },
    typed_default_parameter: { into: "name", type: "type" },
    default_parameter: { into: "name" },
    list_splat_pattern: { into: "*" },
    dictionary_splat_pattern: { into: "*" },
    pattern_list: { into: "*", gets: "place" },
    tuple_pattern: { into: "*", gets: "place" },
    list_pattern: { into: "*" },
    as_pattern_target: { into: "*" },
    tuple: { into: "*" },
  },
  marks: [
    { node: "keyword_argument", at: "name", as: "key", of: ".. .. function:identifier|attribute" },
    { node: "keyword_pattern", at: "0", as: "key", of: ".. .. 0" },
    { node: "decorator", at: "0:identifier|attribute", as: "call" },
  ],
  quoted: pythonQuoted,
  syntax: {
    literals: ["string_content", "type_conversion"],
    keywords: `and as assert async await break class continue def del elif else except False finally for from global if
      import in is lambda nonlocal not or pass raise return True try while with yield`,
    members: ".",
    self: "self cls Self",
    super: "super",
    computedBases: true,
    braceIsBuiltIn: true,
    moduleCalls: "import_module",
    hoisted: true,
    headIsOutside: true,
    newlineEndsCall: true,
    transparent: "await",
    transparentTypes: "Optional Union Final ClassVar Type type Awaitable",
    collections: {
      last: "list List set Set frozenset Sequence Iterable Iterator AsyncIterable AsyncIterator Collection deque",
      first: "Generator AsyncGenerator",
    },
    functionTypes: "Callable",
    casts: "cast typing.cast t.cast",
    tuples: "tuple Tuple",
    commaMakesTuple: true,
    mappings: "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict",
    fillingMethods: "append extend insert",
    slices: ": ::",
    iterators: { same: "iter list reversed set sorted", numbered: "enumerate" },
    standardModules: /^(typing|typing_extensions|collections|builtins)(\.|$)/,
    unknownTypes: "Any object Annotated",
    nulls: "None",
  },
  api: pythonApi,
  resolution: {
    sees: "nothing",
    builtIns: pythonBuiltIns,
    openObjects: {},
    rootType: "object",
    // A class's body sees its members, but its methods do not. In `name = name`, the value is the one from outside.
    isInScope: (member, type, scope, { symbols }) =>
      member !== scope &&
      member.kind !== "field" &&
      (scope === type || (symbols[scope.parent ?? -1] === type && scope.kind !== "method")),
    parameterName: (parameter) => /^\w+/.exec(parameter)?.[0],
    computedMember: /\bgetattr\(/,
    // What the standard library asks of a file, a mapping, a list, an importer, a log filter and a generator.
    duckTyped: `read read1 readinto readline readlines write writelines flush close seek tell truncate fileno isatty readable
      writable seekable closed keys values items get pop popitem setdefault update clear copy append extend insert remove reverse
      sort add discard find_spec create_module exec_module get_source invalidate_caches filter send throw`,
    setsFieldsFromArguments: (text, outsideBases) =>
      /^\s*@|\bsetattr\(|__dict__|metaclass=/.test(text) ||
      outsideBases.some((base) => !/^(object|ABC|Generic|\w*(Error|Exception))$/.test(base)),
    privateNames: /^__(?!.*__$)/,
    // A stub declares what the module beside it does.
    mergeKey: ({ container = "" }, path) => `${path.replace(/\.pyi$/, ".py")} ${container}`,
    rename: pythonRename,
    modules: (project) => new PythonModules(project),
    importsAreExported: true,
    constructorName: "__init__",
    typeMember: "__class__",
    callMethod: "__call__",
    descriptorMethod: "__get__",
    changesResult: OTHER_DECORATOR,
    // Awaiting one of the first three gives its argument, and so does reading SQLAlchemy's descriptor.
    forwardingTypes: "Coroutine Future Task Mapped",
    indexMethod: "__getitem__",
    loopMethod: "__iter__",
    mappingMethods: { keys: "keys", values: "values", pairs: "items", loop: "keys" },
    returnsOutsideValue: ({ name, owner }) =>
      owner === undefined && /^(dict|list|set|str|open|OrderedDict|defaultdict)$/.test(name),
    // A function that yields is entered through `contextmanager`.
    elementMethods: "pop popleft __enter__ __aenter__",
    sameMethods: "copy",
  },
};
