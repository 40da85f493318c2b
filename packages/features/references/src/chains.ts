// How one symbol reaches another. The search goes up from the callee, since only a symbol's uses show the calls that
// come to it through a base or an alias.
import { addTo, uniqueBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { Use } from "./candidates.ts";
import { usesAmong } from "./impact/snapshot.ts";
import { type HitList, holdersOf, isCall, mayReach, type UseHit } from "./relations.ts";
import type { Subject } from "./subject.ts";
import { type Declaration, enclosing, isType } from "./unit.ts";
import type { Sought } from "./uses.ts";

const MAX_CHAINS = 5;

/** A use of `callee`. */
interface Hop extends UseHit {
  callee: Sought;
}

/** Finds the shortest chains from `caller` to `subject`. Each has its hops in the order that they run. */
export async function findChains(subject: Subject, caller: Subject, findings: HitList): Promise<void> {
  const { project } = subject;
  // Each subject has its own project, and so its own objects for the same declarations.
  await project.include(caller.declarations.map(({ unit }) => unit.path));
  const starts = new Set(
    caller.declarations.map(({ unit, index }) => project.units([unit.path])[0]?.at(index)),
  );
  const visited = new Set(subject.declarations);
  const onward = new Map<Sought, Hop[]>();
  let level: readonly Sought[] = [subject];
  while (level.length > 0) {
    const hops: Hop[] = [];
    for await (const [callee, uses] of usesAmong(project, level)) {
      for (const use of uses.filter((one) => leadsTo(one, callee)))
        hops.push({ ...use, callee, depth: 1, target: callee.declarations[0] });
    }
    hops.sort((a, b) => weightOf(a) - weightOf(b) || a.line - b.line);
    const arrivals = hops.filter((hop) => around(hop).some((one) => starts.has(one)));
    if (arrivals.some(mayReach)) {
      findings.hits = firstChains(project.request, arrivals.filter(mayReach), onward);
      return;
    }
    // A guess from the name alone stands only until a better chain is found, however long.
    if (findings.hits.length === 0) findings.hits = firstChains(project.request, arrivals, onward);

    const followed = hops.filter(mayReach);
    findings.others += hops.length - followed.length - arrivals.length;
    const byHolder = new Map<Declaration, Hop[]>();
    for (const hop of followed) for (const holder of around(hop)) addTo(byHolder, holder, hop);
    level = await holdersOf(project, followed, visited);
    for (const holder of level) {
      const inside = holder.declarations.flatMap((one) => byHolder.get(one) ?? []);
      onward.set(holder, inside);
    }
  }
}

/** Whoever takes a function as a value, or reads a variable that holds one, may call it. */
function leadsTo(use: Use, { declarations }: Sought): boolean {
  return isCall(use) || (use.kind === "read" && !declarations.some(isType));
}

function around({ unit, scope }: Hop): Declaration[] {
  return enclosing(unit.at(scope));
}

/** Resolved hops come first, and among those, calls. */
function weightOf(hop: Hop): number {
  return (hop.doubt && !hop.via ? 2 : 0) + Number(!isCall(hop));
}

function firstChains(
  request: Request,
  arrivals: readonly Hop[],
  onward: ReadonlyMap<Sought, Hop[]>,
): UseHit[] {
  function* chainsFrom(hops: readonly Hop[]): Generator<Hop[]> {
    for (const hop of uniqueBy(hops, ({ callee }) => callee)) {
      const next = onward.get(hop.callee);
      for (const rest of next ? chainsFrom(next) : [[]]) yield [hop, ...rest];
    }
  }
  const chains: Hop[][] = [];
  for (const chain of chainsFrom(arrivals)) {
    if (chains.length === MAX_CHAINS) {
      request.report.add("shortened", `Only ${MAX_CHAINS} of the shortest chains are listed.`);
      break;
    }
    chains.push(chain);
  }
  return chains.flatMap((hops, index) =>
    hops.map((hop, at) => ({ ...hop, chain: index + 1, depth: hops.length - at })),
  );
}
