import type { Span } from "@dowse/base";
import type { Needles, Scan, StructureMatch, StructureRequest } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import type { CallShape } from "./call-shapes.ts";

/** A tree is its nodes in source order, parents first: flat, so that no depth of nesting overflows a stack. */
export interface SyntaxNode extends Span {
  kind: string;
  named: boolean;
  field?: string | undefined;
  depth: number;
}

export interface PatternNode extends SyntaxNode {
  text: string;
  leaf: boolean;
  metavariable: boolean;
}

/** The parts of an ast-grep rule document that decide what matches. */
export interface RuleConfig {
  rule: unknown;
  constraints?: unknown;
  utils?: unknown;
  transform?: unknown;
}

/** A query made ready for one language. */
export interface RuleMatcher {
  config: RuleConfig;
  /** Which of the language's sigils its patterns were read with. */
  sigilIndex: number;
  variables: { single: string[]; multiple: string[]; transformed: string[] };
  /** The lists that ast-grep was given without their names. Only a rewrite finds out what they hold. */
  unboundLists?: string[];
  needles: Needles;
  /** Calls that every match holds. */
  calls: CallShape[];
  /** Of the pattern at the top of the rule; empty if there is none. */
  patternNodes: PatternNode[];
  /** Every pattern that can apply to a match itself rather than to a node near it, as ast-grep is given it. */
  ownPatterns: { pattern: unknown; written: string; nodes: PatternNode[] }[];
}

export interface MatchRequest extends Omit<StructureRequest, "query"> {
  matchers: Map<string, RuleMatcher>;
}

/** The addon or the program. All that gives a query its meaning lies above this, so both answer alike. */
export interface Backend {
  /** Which of a language's sigils it can parse patterns with. */
  sigilIndices(language: Language): number[];
  parse(language: string, code: string, options: { fields: boolean }): Promise<SyntaxNode[]>;
  /** ast-grep's own words if it will not take the rule. */
  objection(language: string, matcher: RuleMatcher): Promise<string | undefined>;
  match(request: MatchRequest): Promise<Scan<StructureMatch[]>>;
}
