// What one version of a package offers to the code that depends on it.

import type { Request } from "@dowse/core";
import { type FileFacts, type ImportFact, MAX_PARSED_BYTES, type SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { type Resolution, resolutionOf } from "@dowse/languages/facts";
import { readListedText, Source, sourceFile, Tier } from "@dowse/sources";
import { factsOf, isInDocument } from "@dowse/symbols";
import type { Target } from "@dowse/targets";

const OPEN_KINDS = ["interface", "trait", "enum", "protocol"];

export interface Surface {
  symbols: SymbolFact[];
  /** Names that the file passes on or exports by a list. `*` stands for all of `module`. */
  listed: { name: string; module: string; line: number }[];
}

export function rulesFor(path: string): Resolution {
  return resolutionOf(languageOfPath(path)?.id ?? "");
}

export function isShipped(path: string): boolean {
  const { tier, intent } = sourceFile(path);
  const isBuilt = tier === Tier.foreign && intent === "build";
  return (
    (tier === Tier.source || isBuilt) && !isInDocument(path) && !rulesFor(path).internalFiles?.test(path)
  );
}

export async function surfacesOf(
  request: Request,
  target: Target,
  paths: string[],
): Promise<Map<string, Surface>> {
  const source = new Source(target.folder);
  const surfaces = new Map<string, Surface>();
  const files = paths.map((path) => sourceFile(path));
  for (const [path, facts] of await factsOf(request, source, files)) {
    const listed = reExportsOf(request, facts, path, source).flatMap(({ module, name, as, line }) => {
      const offered = as ?? name ?? module.split("::").at(-1) ?? "";
      return isHidden(offered) ? [] : { name: offered, module, line };
    });
    surfaces.set(path, { symbols: facts.symbols.filter((one) => isPublic(one, facts, path)), listed });
  }
  return surfaces;
}

function reExportsOf(
  request: Request,
  { imports = [] }: FileFacts,
  path: string,
  source: Source,
): ImportFact[] {
  const outer = imports.filter(({ scope }) => scope === undefined);
  const lines = (): string[] =>
    readListedText(source.absolute(path), MAX_PARSED_BYTES, request.encoding)?.split("\n") ?? [];
  return rulesFor(path).passedOn?.(outer, path, lines) ?? imports.filter(({ exported }) => exported);
}

function isHidden(name: string): boolean {
  return /^(#|_(?!_.*__$))/.test(name);
}

function isPublic(symbol: SymbolFact, facts: FileFacts, path: string): boolean {
  const { name, kind, local, exported, container, signature } = symbol;
  if (local || isHidden(name) || /^[^(=]*\bprivate\s/.test(signature)) return false;
  const parent = facts.symbols[symbol.parent ?? -1];
  if (parent && parent.kind !== "impl" && !isPublic(parent, facts, path)) return false;
  if (exported || kind === "impl") return exported === true;
  if (!container)
    return facts.imports?.some((one) => one.exported && one.module === "" && one.name === name) ?? false;
  return rulesFor(path).membersArePublic || OPEN_KINDS.includes(parent?.kind ?? "");
}
