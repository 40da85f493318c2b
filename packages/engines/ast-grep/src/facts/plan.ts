import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { getOrInsert } from "@dowse/base";
import type {
  BindingRule,
  FactRules,
  ImportRule,
  MarkRule,
  NarrowingRule,
  NodeRule,
  SymbolRule,
} from "@dowse/languages/facts";
import { type Vocabulary, vocabularyOf } from "./vocabulary.ts";

/** All that is to be done with nodes of one kind. */
export interface Duties {
  symbols: SymbolRule[];
  imports: ImportRule[];
  bindings: BindingRule[];
  narrowings: NarrowingRule[];
  marks: MarkRule[];
  roles: Set<
    | "comment"
    | "literal"
    | "interpolation"
    | "unparsed"
    | "decorator"
    | "scope"
    | "rebindsSelf"
    | "namespace"
    | "error"
  >;
}

/** A language's rules arranged by node kind, so that one pass over the tree finds every node they need. */
export interface RulePlan {
  duties: Map<string, Duties>;
  matcher: NapiConfig;
  /** Finds only the nodes that bear on symbols. */
  outlineMatcher: NapiConfig;
  words: Vocabulary;
}

const OUTLINE_ROLES = ["comment", "decorator", "scope", "error"] as const;

const plans = new WeakMap<FactRules, RulePlan>();

/** `root` is any tree of the language: it tells which kinds the grammar has. */
export function planFor(rules: FactRules, root: SgNode): RulePlan {
  return getOrInsert(plans, rules, () => makePlan(rules, root));
}

function makePlan(rules: FactRules, root: SgNode): RulePlan {
  const duties = new Map<string, Duties>();
  const of = (kind: string): Duties =>
    getOrInsert(duties, kind, () => ({
      symbols: [],
      imports: [],
      bindings: [],
      narrowings: [],
      marks: [],
      roles: new Set(),
    }));
  const each = (rule: NodeRule): Duties[] => rule.node.split("|").map(of);
  for (const rule of rules.symbols) for (const { symbols } of each(rule)) symbols.push(rule);
  for (const rule of rules.imports ?? []) for (const { imports } of each(rule)) imports.push(rule);
  for (const rule of rules.bindings ?? []) for (const { bindings } of each(rule)) bindings.push(rule);
  for (const rule of rules.narrowings ?? []) for (const { narrowings } of each(rule)) narrowings.push(rule);
  for (const rule of rules.marks ?? []) for (const { marks } of each(rule)) marks.push(rule);
  for (const { roles } of rules.namespace ? each(rules.namespace) : []) roles.add("namespace");
  for (const kind of rules.comments) of(kind).roles.add("comment");
  for (const kind of rules.syntax?.literals ?? []) of(kind).roles.add("literal");
  for (const kind of rules.syntax?.interpolations ?? []) of(kind).roles.add("interpolation");
  for (const kind of rules.syntax?.unparsed?.kinds ?? []) of(kind).roles.add("unparsed");
  for (const kind of rules.decorators ?? []) of(kind).roles.add("decorator");
  for (const kind of [...(rules.scopes ?? []), ...(rules.functions ?? [])]) of(kind).roles.add("scope");
  for (const kind of rules.syntax?.rebindsSelf ?? []) of(kind).roles.add("rebindsSelf");
  of("ERROR").roles.add("error");

  const kinds = [...duties.keys()].filter((kind) => hasKind(root, kind));
  const bearsOnSymbols = (kind: string): boolean =>
    of(kind).symbols.length > 0 || OUTLINE_ROLES.some((role) => of(kind).roles.has(role));
  const matcherOf = (some: string[]): NapiConfig => ({ rule: { any: some.map((kind) => ({ kind })) } });
  return {
    duties,
    matcher: matcherOf(kinds),
    outlineMatcher: matcherOf(kinds.filter(bearsOnSymbols)),
    words: vocabularyOf(rules.syntax ?? { literals: [], keywords: "", members: "" }),
  };
}

export function hasKind(root: SgNode, kind: string): boolean {
  try {
    root.matches({ rule: { kind } });
    return true;
  } catch {
    return false;
  }
}
