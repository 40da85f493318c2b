import type { Chain } from "./chain.ts";
import type { PackedReferences } from "./references.ts";

/** No larger file is parsed, for any purpose. */
export const MAX_PARSED_BYTES: number = 4 * 2 ** 20;
export const TOO_LARGE_TO_PARSE = "over the 4 MB limit for parsing";
/** Why a source file that holds what a query needs was skipped. Other binary files go unmentioned. */
export const BINARY_SOURCE = "it may match, but it holds a NUL byte and so counts as binary";

export interface FactsRequest {
  root: string;
  /** The text is passed in, so that the facts belong to exactly the content that was hashed. */
  files: readonly { path: string; language: string; text: string; focus?: Focus | undefined }[];
  /** A hint: only the symbols are wanted, without their types and supertypes. */
  outline?: boolean;
  /** Nobody is waiting: other requests go first. */
  background?: boolean;
  signal: AbortSignal;
}

/**
 * A hint, with `outline`: only some symbols are wanted, without their docs. They are those that hold one of these lines,
 * or whose name matches. Their earlier namesakes must come too, since ids are numbered by them.
 */
export type Focus = { lines: readonly number[] } | { names: RegExp };

/** All that one parse learns. It depends on the text and language alone, never on the path. */
export interface FileFacts {
  /** In source order, a container before its members. */
  symbols: SymbolFact[];
  /** Found by ctags or by regexes rather than by a grammar. */
  heuristic: boolean;
  /** Every name used, except local variables. Absent where only an outline is known. See `readReferences`. */
  references?: PackedReferences;
  imports?: ImportFact[];
  /** The package or namespace that the file declares itself part of. */
  namespace?: string;
  /** The top-level declarations and statements, in order. Those that share a line are one region. */
  regions?: Region[];
  /** Set if the engine took a hint, and so left out the rest. */
  limitedTo?: "outline" | "focus";
  /** What a request for the outline gives, where a syntax error in some body makes that differ from `symbols`. */
  outline?: SymbolFact[];
}

/** It is lost if the parser could make nothing of it. */
export type Region = [line: number, endLine: number, isLost?: true];

export interface ImportFact {
  /** As written, without quotes. Empty for this file, as in `export { a as b }`. */
  module: string;
  /** What is taken from the module: `*` for all its names, and absent for the module itself. */
  name?: string;
  /** What it is called here. Absent for `*`, and where the module decides. */
  as?: string;
  /** "only" if other files can import it from this one but this file cannot use it. */
  exported?: "also" | "only";
  /** It holds only in some builds. */
  conditional?: boolean;
  /** The index of the symbol inside which it holds. */
  scope?: number;
  line: number;
}

/** Lines and columns start at 1, and columns count code points. */
export interface SymbolFact {
  name: string;
  kind: string;
  /** The dotted name of what it belongs to: its enclosing symbols, or a Go receiver or Rust `impl` type. */
  container?: string;
  /** The index in `symbols` of the one that encloses it in the text. */
  parent?: number;
  /** The whole declaration, with decorators, modifiers and `export`, without its doc comment. */
  line: number;
  endLine: number;
  nameLine: number;
  nameColumn: number;
  /** The declaration without its body, on one line. */
  signature: string;
  doc?: string;
  exported?: boolean;
  /** Declared inside a function. */
  local?: boolean;
  /** It only repeats the name of something that is defined elsewhere, as the signature of an overload does. */
  stub?: boolean;
  /** What a variable or field holds, a function returns, or a type alias stands for. */
  type?: Chain;
  /** What it extends, implements or embeds. */
  supertypes?: Chain[];
}

/** The kinds of symbol that have members and instances. An `impl` adds members to a type declared elsewhere. */
export const TYPE_KINDS: ReadonlySet<string> = new Set(
  "class interface struct enum trait union record protocol object type impl".split(" "),
);

/** The kinds that only group other symbols. */
export const NAMESPACE_KINDS: ReadonlySet<string> = new Set(["namespace", "module"]);

export const CALLABLE_KINDS: ReadonlySet<string> = new Set(["function", "method", "constructor", "macro"]);

/** The kinds that are reached through an owner, and never by lexical scope alone. */
export const MEMBER_KINDS: ReadonlySet<string> = new Set(
  "method constructor field property variant".split(" "),
);
