// After `const api = { run: f }`, a call of `api.run` is one of `f`.
import { readReferences } from "@dowse/engine";
import { candidatesIn, type Use } from "./candidates.ts";
import type { Resolver } from "./resolver.ts";
import { type Declaration, familyOf } from "./unit.ts";
import { symbolsOf } from "./values.ts";
import { hasWord } from "./whole-words.ts";

export async function callsThroughKeys(resolver: Resolver, uses: readonly Use[]): Promise<Use[]> {
  const { project } = resolver;
  const calls: Use[] = [];
  for (const { holder, key } of uses.flatMap((use) => keyHolding(resolver, use) ?? [])) {
    const units = await project.search(
      { text: key },
      (text) => hasWord(text, key),
      familyOf(holder.unit.language),
    );
    const candidates = units
      .flatMap((unit) => candidatesIn(project, unit, key))
      .filter(({ kind }) => kind === "call");
    const found = await project.resolveEach(candidates, (use): Use[] => {
      const { receiver } = resolver.resolve(use.unit, use);
      return receiver && symbolsOf(resolver.defaultOf(receiver)).includes(holder)
        ? [{ ...use, site: "alias" }]
        : [];
    });
    calls.push(...found.flat());
  }
  return calls;
}

/** The variable whose literal has this use as the whole value of a key, if no other key in it has that name. */
function keyHolding({ project }: Resolver, use: Use): { holder: Declaration; key: string } | undefined {
  const { unit, name, line, column, scope, kind, doubt } = use;
  const holder = unit.at(scope);
  if (doubt || kind !== "read" || holder?.kind !== "variable" || !/=\s*\{/.test(holder.signature))
    return undefined;
  const text = [...project.line(unit.path, line)];
  const key = /([\w$]+)\s*:\s*(?:[\w$]+\.)*$/.exec(
    text
      .slice(0, column - 1)
      .slice(-200)
      .join(""),
  )?.[1];
  const isWhole = /^\s*(?:[,}]|\/\/|$)/.test(text.slice(column - 1 + [...name].length).join(""));
  if (!key || key === name || !isWhole) return undefined;
  const keys = readReferences(unit.facts.references, key).filter(
    (one) => one.site === "key" && one.scope === scope,
  );
  return keys.length === 1 ? { holder, key } : undefined;
}
