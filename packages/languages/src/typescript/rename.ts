import { posix } from "node:path";
import { type FileFacts, NAMESPACE_KINDS, type SymbolFact } from "@dowse/engine";
import type { QuotedRule } from "../fact-rules.ts";
import type { RenameRules } from "../resolution.ts";

const WHOLE = /^["']…["']$/;
const ERROR = "name message stack cause";
const TAKES_KEY = "([\\w.]+\\.)?(spyOn|stub|hasOwn|hasOwnProperty(\\.call)?|defineProperty)|Reflect\\.\\w+";

export const typescriptQuoted: QuotedRule[] = [
  { node: "string", when: "..:subscript_expression", shape: WHOLE, names: "member", of: ".. object" },
  {
    node: "string",
    when: [
      "..:literal_type ^:type_arguments|lookup_type",
      ">=: ..:pair|pair_pattern",
      ">=in",
      `..:arguments .. function=${TAKES_KEY}`,
      "^:variable_declarator|as_expression|satisfies_expression *:!string|array|object|arrow_function=.*\\bkeyof\\b.*",
    ],
    shape: WHOLE,
    names: "member",
  },
];

export const typescriptRename: RenameRules = {
  usedFrom: /\.(mdx|ejs|hbs|pug|coffee|marko|flow)$/,
  overrides: /^[\w\s]*\boverride\s/m,
  calledByName: /^(?:public |async )*(?:toString|toJSON|valueOf|then)\s*[(<]/,
  // In JSX a name that starts in lower case is an HTML element, whatever is in scope.
  changesMeaning({ path, before, after }, name, newName) {
    const isTag = /\.(jsx?|tsx)$/.test(path) && before.endsWith("<") && !after.startsWith(".");
    if (!isTag || /^[a-z]/.test(name) || !/^[a-z]/.test(newName)) return undefined;
    return {
      message: `<${newName}> would be an HTML element, and no longer the component`,
      hint: "Choose a name that starts with a capital.",
    };
  },
  outsideTypes: {
    Error: ERROR,
    TypeError: ERROR,
    RangeError: ERROR,
    Iterable: "",
    AsyncIterable: "",
    Disposable: "",
    Iterator: "next return throw",
    IterableIterator: "next return throw",
    AsyncIterator: "next return throw",
    EventTarget: "addEventListener removeEventListener dispatchEvent",
    EventEmitter: "on once off emit addListener removeListener removeAllListeners listeners",
    Map: "get set has delete clear size keys values entries forEach",
    Set: "add has delete clear size keys values entries forEach",
  },
};

/** The module that a declaration adds to: its own, the one that `declare module` names, or the global scope. */
export function mergeKey(symbol: SymbolFact, path: string, file: FileFacts): string | undefined {
  let outermost = symbol;
  while (outermost.parent !== undefined) outermost = file.symbols[outermost.parent] as SymbolFact;
  const { container = "" } = symbol;
  const inside = container.slice(outermost.name.length + 1);
  const moduleAt = (file: string): string => file.replace(/(\/index)?(\.d)?(\.[cm]?[jt]sx?)?$/, "");
  if (outermost !== symbol && outermost.signature === "declare global") return ` ${inside}`;
  if (outermost !== symbol && /^declare module ["']/.test(outermost.signature)) {
    const { name } = outermost;
    return `${name.startsWith(".") ? moduleAt(posix.join(posix.dirname(path), name)) : name} ${inside}`;
  }
  const isScript = !file.imports && !file.symbols.some(({ exported }) => exported);
  const isOpen = outermost.kind === "interface" || NAMESPACE_KINDS.has(outermost.kind);
  return `${isScript && isOpen ? "" : moduleAt(path)} ${container}`;
}
