// A header of hardware registers is thousands of one-line definitions in a row. The parser is given only the first of
// each run. The others lie in the same scope and have no doc comment, so the rest of their facts is in their own text.
import { addTo } from "@dowse/base";
import type { SymbolFact } from "@dowse/engine";
import type { Layout } from "../layout/layout.ts";
import { tidySignature } from "./declarations.ts";

type Follower = Pick<SymbolFact, "name" | "line" | "endLine" | "nameLine" | "nameColumn" | "signature">;

/** By the line of each run's first definition, those that follow it. Lines count from 1. */
export type Runs = Map<number, Follower[]>;

export function findRuns(text: string, layout: Layout, oneLiner: RegExp): Runs {
  const runs: Runs = new Map();
  let [first, end] = [0, 0];
  for (const { 0: whole, 1: lead = "", 2: name = "", index } of text.matchAll(oneLiner)) {
    const line = layout.lineAt(index) + 1;
    if (!layout.isCuttableAt(line - 1)) continue;
    if (first > 0 && text.slice(end, index).trim() === "") {
      const signature = tidySignature(whole);
      const follower = { name, line, endLine: line, nameLine: line, nameColumn: lead.length + 1, signature };
      addTo(runs, first, follower);
    } else first = line;
    end = index + whole.length;
  }
  return runs;
}

/** Puts the followers among `parsed`. `undefined` unless the parser read the first of every run, and no other. */
export function withRuns(parsed: readonly SymbolFact[], runs: Runs): SymbolFact[] | undefined {
  const all: SymbolFact[] = [];
  const indexes: number[] = [];
  let [found, lastFollower] = [0, 0];
  for (const symbol of parsed) {
    if (symbol.nameLine <= lastFollower) return undefined;
    const own =
      symbol.parent === undefined ? symbol : { ...symbol, parent: indexes[symbol.parent] as number };
    indexes.push(all.push(own) - 1);
    const followers = runs.get(symbol.nameLine);
    if (!followers) continue;
    if (symbol.line !== symbol.endLine) return undefined;
    const { doc: _doc, ...shared } = own;
    for (const follower of followers) all.push({ ...shared, ...follower });
    lastFollower = (followers.at(-1) as Follower).line;
    found++;
  }
  return found === runs.size ? all : undefined;
}
