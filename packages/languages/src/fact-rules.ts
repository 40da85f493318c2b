import type { Chain } from "@dowse/engine";
import type { ApiRules } from "./api.ts";
import type { LayoutRules } from "./layout-rules.ts";
import type { Resolution } from "./resolution.ts";

/**
 * A way from one syntax node to others: steps separated by spaces, each `AXIS[:kind|kind][=regex]`.
 * The regex must match the node's whole text (write a space as `\s`). `:!kind|kind` excludes kinds.
 *
 * | Axis | Leads to |
 * | --- | --- |
 * | `name` | the first child in that field; `name+` all of them; `name*` follows the field as far as it goes |
 * | `.` `..` `^` | the node itself; its parent; all its ancestors, outermost first |
 * | `*` `0` `-1` | its named children; the first; the last |
 * | `**:kind` | its descendants of those kinds, itself included |
 * | `<` `>` | the previous or next sibling |
 *
 * Of a list of paths, the first that leads anywhere is used. Every step is a call into native code, and
 * `*`, `^` and `..` are the dearest: prefer fields.
 */
export type NodePath = string | readonly string[];

/**
 * How one language's facts are read. Declarations come from the syntax tree. References come from the
 * tokens around each name, because asking the tree about every identifier costs more than parsing does.
 */
export interface FactRules {
  /** For each node, the first rule that applies is used. */
  symbols: readonly SymbolRule[];
  /** Node kinds. Those directly above a declaration are its doc comment. */
  comments: readonly string[];
  /** Kinds of parent that are part of a declaration's range, such as `export_statement`. */
  wrappers?: readonly string[];
  /** The same, but only when they start on its line: `type A int`, but not a `type (…)` group. */
  groups?: readonly string[];
  /** Kinds of annotation. They are part of the range of the declaration they precede, not of its signature. */
  decorators?: readonly string[];
  /** Tested on the declaration's text up to the end of its name, or on the name alone. */
  exported?: { head: RegExp } | { name: RegExp };
  /** The node that names the file's package. */
  namespace?: NodeRule & { name: NodePath };
  imports?: readonly ImportRule[];
  /** Kinds of block in which local variables live. A function that is a symbol always is a scope. */
  scopes?: readonly string[];
  /** Kinds of function that need not be symbols, such as lambdas. */
  functions?: readonly string[];
  bindings?: readonly BindingRule[];
  /** Tests of a variable's type. Every rule that applies is used. */
  narrowings?: readonly NarrowingRule[];
  /** How to get from a destructuring pattern to its names, by node kind. Any other kind binds itself, if it is one name. */
  patterns?: Readonly<Record<string, PatternRule>>;
  /** What the tokens alone cannot tell. Every rule that applies is used. */
  marks?: readonly MarkRule[];
  /** Strings that are code. Only a rename reads them. The first rule that applies is used. */
  quoted?: readonly QuotedRule[];
  /** Without it the language has an outline but no references. */
  syntax?: Syntax;
  resolution?: Resolution;
  /** With it, scopes, outlines and structural searches parse only the parts of a file that they need. */
  layout?: LayoutRules;
  /**
   * Global and multiline: a whole line that defines one symbol and is its signature, and that changes nothing around
   * it. Its groups are the text before the name, and the name. Of a run of them, an outline parses only the first.
   */
  oneLiner?: RegExp;
  api?: ApiRules;
  /** For code that macros hide from the grammar. An outline wants no `uses`. `undefined` means that the text needs none. */
  repair?: (text: string, wants: { uses: boolean }) => Repair | undefined;
}

/** The facts inside `spans` are read from the tree of `text`, where everything kept stands at its old offset. */
export interface Repair {
  /** Those of `spans` that an outline does not read, in order. No symbol is declared in them. */
  usesOnly?: { start: number; end: number }[];
  text: string;
  spans: { start: number; end: number }[];
}

export interface NodeRule {
  /** Node kinds, separated by `|`. Kinds that the grammar lacks are passed over, so dialects can share rules. */
  node: string;
  /** The rule applies only if this leads somewhere. */
  when?: NodePath;
  unless?: NodePath;
}

export interface SymbolRule extends NodeRule {
  /** A `function` directly inside a type becomes a `method`. `@dowse/engine` lists the kinds that carry meaning. */
  kind: string;
  /** Each node it leads to is a symbol. Quotes are removed, and `A::b` or `A.b` is `b` in the container `A`. Default: `name`. */
  name?: NodePath;
  /** Keep the name as written, separators included: a JSON key, a CSS selector. */
  verbatim?: boolean;
  /** A type that it belongs to without lying inside it, such as a Go receiver. */
  container?: NodePath;
  /** The signature ends where this starts. Default: `body`. With none, it is the first line. */
  body?: NodePath;
  /** A later sibling that is the rest of the declaration, where the grammar has no node for the whole. */
  until?: NodePath;
  /** A docstring. */
  doc?: NodePath;
  /** The declared type of a variable, or of what a function returns. */
  type?: NodePath;
  /** In place of `type`, for a function that may have several results: the type of each. */
  results?: NodePath;
  /** An expression that gives the type away when none is declared. */
  value?: NodePath;
  /** Every returned expression, however deep. It is dear, so it is read only where `value` misses a `return`. */
  returned?: NodePath;
  extends?: NodePath;
  implements?: NodePath;
  /** Not inside a function or block, where the node is left to `bindings`. */
  outer?: boolean;
  /** It belongs to the nearest enclosing type, though it is written in a method: `self.x = 1`. */
  hoist?: boolean;
  /** With `hoist`, outside any type: it belongs to the function around it, which may be a constructor. */
  inFunctions?: boolean;
  /** If this leads anywhere, what the value declares is beside the symbol and not inside it, as in `a = b = 1`. */
  chained?: NodePath;
  /** With `hoist`: the node is a list, and these are its declarations. The other paths start from each. */
  each?: NodePath;
  /** Later nodes with this name in the same parent are assignments, not symbols. Implied by `hoist`. */
  once?: boolean;
  /** The name refers to a symbol declared elsewhere, as that of a Rust `impl` does. */
  refers?: boolean;
  /** If this leads anywhere, the node is only a signature, and another of its name has the body. */
  stub?: NodePath;
}

export interface ImportRule extends NodeRule {
  /** The items of a statement that imports several. The other paths start from each. */
  each?: NodePath;
  /** Joined with the language's module separator, after all that `prefix` leads to. None means this file. */
  module?: NodePath;
  prefix?: NodePath;
  /** What is taken. `last` is the last part of the module path; none means the module itself. */
  name?: NodePath | { is: string } | { last: true };
  /** By default the name, if there is one. `first` binds the first part of the module path, as `import a.b` does. */
  as?: NodePath | { is: string } | { first: true };
  exported?: "also" | "only";
  /** From the statement: if this leads anywhere, it holds only in some builds. */
  conditional?: NodePath;
  /** The node also holds ordinary code, as `export default class {…}` does. */
  inCode?: boolean;
  /** No name in scope can hide the module, as if its path began with the separator. */
  isAbsolute?: boolean;
  /** The first part of the module path is a name like any other, as in Rust's `use Color::Red`. */
  startsInScope?: boolean;
}

export interface BindingRule extends NodeRule {
  /** Names or patterns. */
  names: NodePath;
  type?: NodePath;
  /** Several values are paired with several names; a single one goes to the first. */
  value?: NodePath;
  /** The names take the elements of the value, as in a loop. `last` gives them to the second of two names. */
  element?: "first" | "last";
  /** The steps of a chain that lead from the type or the value to what the names take. */
  through?: Chain;
  /** It is a type parameter, and `type` is its bound. */
  isType?: boolean;
  /** The variable is only another name for its value, as one that holds a module is. */
  isAlias?: boolean;
  /** With no declared type, it has the one that its function is expected to take, if that is an argument of a call. */
  isParameter?: boolean;
  /**
   * `function` skips enclosing blocks. `outer` says the name is not local here, as Python's `global` does. With `existing`
   * it declares nothing, and gives another value to whatever variable the name means.
   */
  reach?: "function" | "outer" | "existing";
}

export interface NarrowingRule extends NodeRule {
  /** From the rule's node to its condition. */
  condition: NodePath;
  /** From a condition to its parts, if each of those is known to hold too. */
  parts?: NodePath;
  /** From such a part to the variable that it tests. */
  variable: NodePath;
  /** From the part to the type that it shows, or to a call whose function may declare one. */
  type?: NodePath;
  predicate?: NodePath;
  /** The test holds from its own end to the end of this node. With `isGuard`, only from the end of the rule's node. */
  within: NodePath;
  isGuard?: boolean;
}

export interface PatternRule {
  /** The patterns inside it. */
  into?: NodePath;
  /** It takes this member of the value. */
  key?: NodePath;
  /** What the inner patterns get: by default, something unknown. With `place`, each gets its own part of a tuple. */
  gets?: "same" | "element" | "place";
  /** The type that it matches, which replaces the value's. */
  type?: NodePath;
  /** An expression that takes the place of the value, as the variant that a pattern names does. */
  from?: NodePath;
  /** What the names get if the value is missing. */
  fallback?: NodePath;
}

export interface MarkRule extends NodeRule {
  /** The last name in this node is marked. Default: the node itself. */
  at?: NodePath;
  /**
   * `ignore` is for a name that refers to nothing, such as a label. `looseKey` names a member or a parameter of no
   * known owner, and is no reference either. A `key` may name a parameter or a member of what `of` leads to, a `member`
   * only a member. For a `label`, `of` is the value that is switched on. `uncertain` covers the whole node.
   * `notMember` is for a node that starts with a member operator and yet takes no member.
   */
  as:
    | "call"
    | "read"
    | "new"
    | "type"
    | "extends"
    | "write"
    | "key"
    | "member"
    | "label"
    | "looseKey"
    | "shorthand"
    | "ignore"
    | "notMember"
    | "uncertain";
  /** For a key: the type or callee whose member it names. */
  of?: NodePath;
  /** `of` leads to a whole type, and the key's owner is what these steps make of a value of it. */
  through?: Chain;
}

export interface QuotedRule extends NodeRule {
  /** A `symbol` is looked up as a dotted name in code would be. `anything` cannot be looked up. */
  names: "symbol" | "member" | "own member" | "anything";
  /** For a `member`: the value that it is taken from. */
  of?: NodePath;
  /** Tested on the node's text, with `…` in the place of the name. */
  shape?: RegExp;
}

/** Lists of words are separated by spaces. */
export interface Syntax {
  /** Kinds whose text is not code. For strings with interpolation, name the fragments. */
  literals: readonly string[];
  /** Kinds of code inside a literal, where the grammar has no node for the fragments around it. */
  interpolations?: readonly string[];
  /** Kinds that hold code as plain text, and what a literal or a `(?<comment>)` is in them. It needs the `g` flag. */
  unparsed?: { kinds: readonly string[]; literal: RegExp };
  /** Never references, unless they follow a member operator. */
  keywords: string;
  /** Keywords that can also be names. They count as names in a file that declares or imports them. */
  softKeywords?: string;
  /** Default: letters, digits, `_` and `$`. */
  identifier?: RegExp;
  /** Such as `. ?. -> ::`. */
  members: string;
  self?: string;
  super?: string;
  /** The words that call a constructor of this type or of its base when arguments follow them. */
  constructorCalls?: string;
  /** The `self` word that means the current module at the start of a path. */
  selfModule?: string;
  /** A base class may be any expression, so one with arguments is a call. */
  computedBases?: boolean;
  /** `{…}` in an expression is a built-in collection. */
  braceIsBuiltIn?: boolean;
  /** The type that the comment at the end of `before` gives a parameter. */
  documentedType?(before: string, parameter: string): string | undefined;
  /** Kinds of function that have a `this` of their own. */
  rebindsSelf?: readonly string[];
  /** The keyword before a constructor call. */
  new?: string;
  /** The functions that give a value of the type that is their first argument. */
  casts?: string;
  /** `Name { … }` makes an instance. */
  braceConstructs?: boolean;
  /** The keyword of a type that is written where it is used, and has no name. */
  inPlaceType?: string;
  /** What starts the name of a macro's variable. It may stand for anything, unless its chain is `known`. */
  placeholder?: { prefix: string; known: Readonly<Record<string, Chain>> };
  /** The bracket that opens type arguments. */
  generics?: "<" | "[";
  /** `A & B` is a type. */
  intersections?: boolean;
  /** `name!(…)` is a call. */
  macroCalls?: boolean;
  /** A `(` at the start of a line begins something new, not the arguments of the name before it. */
  newlineEndsCall?: boolean;
  /** Functions that take a module's path and give the module. */
  moduleCalls?: string;
  /** Between the parts of a module path that is not a string. Default: `.`. */
  moduleSeparator?: string;
  /** A local variable holds in its whole scope, not only after its declaration. */
  hoisted?: boolean;
  /** A function's variables hold only in its body, so that its types and defaults mean what they do outside. */
  headIsOutside?: boolean;
  /** `f()` never means a local variable `f`. */
  callsSkipLocals?: boolean;
  /** Words before an expression or a type that do not change which members it has: `await`, `mut`, `const`. */
  transparent?: string;
  /** Types whose members are those of their first argument: `Box`, `Optional`. */
  transparentTypes?: string;
  /** Types that hold elements of their last argument (`List`, `Map`), or of their first (`Result`). */
  collections?: { last: string; first?: string };
  /** The types whose arguments are the places of a tuple. `(` or `[` stands for a list of types in those brackets. */
  tuples?: string;
  /** In an expression, a comma outside brackets makes a tuple and nothing else. */
  commaMakesTuple?: boolean;
  /** Types whose arguments are those of their keys and their values. */
  mappings?: string;
  /** The type whose members are all of its last argument. With it, `{ a: A }` is a type too. */
  recordType?: string;
  /** The types of functions. What one gives follows its parameters, or is its last argument. */
  functionTypes?: string;
  /** The methods that put elements in a list, where those may differ from the ones that it was written with. */
  fillingMethods?: string;
  /** The operators that make an index a slice. */
  slices?: string;
  /** A range is a value, so an index that is not plainly a number may make a slice too. */
  rangesAreValues?: boolean;
  /** `A["b"]` is the type of a member. */
  indexedTypes?: boolean;
  /** A variable keeps the type of the value that it is declared with. */
  firstValueFixesType?: boolean;
  /** Built-in functions that give the elements of their first argument again, or each in a pair after its number. */
  iterators?: { same: string; numbered: string };
  /** In a type, a quote starts a lifetime and never a string. */
  lifetimes?: boolean;
  /** The modules that the types and functions listed here come from. A name from any other, or one that the file declares, is not them. */
  standardModules?: RegExp;
  /** Listed types that projects declare again as aliases of the same shape. */
  redeclared?: string;
  /** Types that say nothing about a value. */
  unknownTypes?: string;
  /** Values and types that mean "nothing", and are left out of unions. */
  nulls?: string;
}
