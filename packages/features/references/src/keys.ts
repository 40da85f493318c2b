// After `const api = { run: f }`, a call of `api.run` is one of `f`.
import { readReferences } from "@dowse/engine";
import { candidatesIn, type Use } from "./candidates.ts";
import type { Resolver } from "./resolver.ts";
import type { Declaration } from "./unit.ts";
import { symbolsOf } from "./values.ts";

export async function callsThroughKeys(resolver: Resolver, uses: readonly Use[]): Promise<Use[]> {
  const { project } = resolver;
  const calls: Use[] = [];
  for (const { holder, key } of uses.flatMap((use) => keyHolding(resolver, use) ?? [])) {
    const units = await project.mentioning([key], holder.unit.family);
    const candidates = units
      .flatMap((unit) => candidatesIn(project, unit, key))
      .filter(({ kind }) => kind === "call");
    const found = await project.resolveWhere(candidates, (use) => {
      const { receiver } = resolver.resolve(use.unit, use);
      return receiver !== undefined && symbolsOf(resolver.defaultOf(receiver)).includes(holder);
    });
    for (const use of found) calls.push({ ...use, site: "alias" });
  }
  return calls;
}

/** The variable whose literal has this use as the whole value of a key, if no other key in it has that name. */
function keyHolding({ project }: Resolver, use: Use): { holder: Declaration; key: string } | undefined {
  const { unit, name, scope, kind, doubt } = use;
  const holder = unit.at(scope);
  if (doubt || kind !== "read" || holder?.kind !== "variable" || !/=\s*\{/.test(holder.signature))
    return undefined;
  const { before, after } = project.around(use);
  const key = /([\w$]+)\s*:\s*(?:[\w$]+\.)*$/.exec(before.slice(-200))?.[1];
  const isWhole = /^\s*(?:[,}]|\/\/|$)/.test(after);
  if (!key || key === name || !isWhole) return undefined;
  const keys = readReferences(unit.facts.references, key).filter(
    (one) => one.site === "key" && one.scope === scope,
  );
  return keys.length === 1 ? { holder, key } : undefined;
}
