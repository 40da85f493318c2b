import type { QuotedRule } from "../fact-rules.ts";
import type { RenameRules } from "../resolution.ts";
import { pythonTypes } from "./standard-library.ts";

const WHOLE = /^\w*["']…["']$/;

/** From a string to the function that it is passed to, if that has one of these names. */
const passedTo = (names: string): string => `..:argument_list .. function=([\\w.]+\\.)?(${names})`;

export const pythonQuoted: QuotedRule[] = [
  {
    node: "string",
    when: ["^:assignment|augmented_assignment left=__all__", "^:call function=__all__\\.\\w+"],
    shape: WHOLE,
    names: "symbol",
  },
  { node: "string", when: "^:assignment left=__slots__|__match_args__", shape: WHOLE, names: "own member" },
  {
    node: "string",
    when: passedTo("(get|set|has|del)attr|__setattr__|patch\\.object"),
    shape: WHOLE,
    names: "member",
    of: ".. 0:!string",
  },
  { node: "string", when: passedTo("attrgetter|methodcaller"), shape: WHOLE, names: "member" },
  // These must be given the name of the variable that holds them.
  {
    node: "string",
    when: passedTo("TypeVar|TypeVarTuple|ParamSpec|NewType|NamedTuple|TypedDict|namedtuple|Enum"),
    unless: "<=,",
    shape: WHOLE,
    names: "symbol",
  },
  {
    node: "string",
    when: [
      "^:type",
      "^:call function=(\\w+\\.)?TypeVar",
      "<=\\( .. ..:call function=(\\w+\\.)?cast",
      "^:subscript value=(\\w+\\.)?(Optional|Union|Callable|Type|List|Dict|Set|Tuple|Sequence|Mapping|Iterable|Iterator|type|list|dict|set|tuple)",
      "^:assignment type=(\\w+\\.)?TypeAlias",
    ],
    unless: ["^:generic_type|subscript 0=(\\w+\\.)?Literal", "..:argument_list|keyword_argument ^:type"],
    names: "symbol",
  },
  {
    node: "string",
    when: passedTo("patch|usefixtures|getfixturevalue|import_string"),
    shape: /["'.:]…["'.]/,
    names: "anything",
  },
];

export const pythonRename: RenameRules = {
  usedFrom: /\.(pyx|pxd|j2|jinja2?|mako)$/,
  overrides: /^\s*@(?:\w+\.)?override\b/m,
  injected: /^\s*@(?:\w+\.)?fixture\b/m,
  calledByName: /^(?:(?:async )?def __\w+__\(|__\w+__\b)/,
  protocolBase: "Protocol",
  stringKeyedBase: "TypedDict",
  outsideTypes: pythonTypes,
};
