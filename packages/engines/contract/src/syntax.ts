import type { Span } from "@dowse/base/spans";
import type { ReferenceFact } from "./references.ts";
import type { Position } from "./types.ts";

export interface SyntaxRequest {
  /** The scripts and styles of a language that embeds them are checked too. */
  files: readonly { path: string; language: string; text: string }[];
  signal: AbortSignal;
}

/** Text that the grammar cannot place, or a token that it had to invent, which is empty. A file's are in source order. */
export interface SyntaxFault extends Span, Position {
  message: string;
}

export interface MentionsRequest extends SyntaxRequest {
  name: string;
}

/** A string or a comment, or code inside a string. In a file's list, an outer one comes before those inside it. */
export interface Literal extends Span {
  kind: "string" | "comment" | "code";
}

/**
 * What a name is, in the places that a file's facts leave out because they are too many to keep. Where several
 * hold one place, the last is right. A place in code that none holds is a reference, or else is not understood.
 */
export type Mention = Literal | VariableMention | OtherMention | QuotedMention;

export interface VariableMention extends Span {
  kind: "variable";
  /** The offsets of the names that declare or assign it. A symbol that is declared in a function is among them. */
  boundAt: number[];
  isParameter: boolean;
  /** Set if it is one variable with whatever a symbol (by index), or the file, declares or imports by that name. */
  sharedWith?: number | "file" | undefined;
}

interface OtherMention extends Span {
  /** A `key` names a member or parameter, of no known owner. What is `inert` refers to nothing, as a label does. */
  kind: "key" | "inert";
}

/** A string that is code. Without a `reference`, there is no telling what it names. */
interface QuotedMention extends Span {
  kind: "quoted";
  reference?: Pick<ReferenceFact, "receiver" | "scope"> | undefined;
}
