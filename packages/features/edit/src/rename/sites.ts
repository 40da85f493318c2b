import type { ImportFact } from "@dowse/engine";
import { factRules } from "@dowse/languages/facts";
import { Judge, symbolsOf, type Unit, type Use } from "@dowse/references";
import type { Family } from "./family.ts";
import { keyOf, type Place, type Word } from "./words.ts";

/** A place to rename. `keeps` says which half of a `{ name }` keeps the old name. */
export interface Site extends Place {
  keeps?: "key" | "value" | undefined;
}

/** What may follow the name that an import or export binds, and does not follow a part of a module's path. */
const AFTER_BINDING = /^\s*(?:[,;=})]|:(?!:)|from\b|$)|^[ \t]*(?:\n|#|\/\/)/;

/** The places of one file that name the symbol, by `keyOf`. */
export function sitesIn(
  family: Family,
  unit: Unit,
  uses: readonly Use[],
  text: string,
  words: readonly Word[],
): Map<string, Site> {
  const { name, declarations, resolver } = family;
  const judge = new Judge(resolver, declarations);
  const bindings = unit.imports.filter(
    (fact) => fact.as === name && judge.ofImport(unit, fact) === "resolved",
  );
  const sites = new Map<string, Site>();
  const add = (site: Site): unknown => sites.set(keyOf(site), site);

  // A variable that `require` binds is an import, and takes the new name. Any other local name for the symbol stays.
  const keepsAliases = bindings.every(({ exported }) => exported === "only");
  for (const use of uses) {
    const { line, column, site } = use;
    if (site === "shorthand" && family.isMember) {
      if (use.name === name && fillsField(family, use, text, words)) add({ line, column, keeps: "value" });
      continue;
    }
    if (use.doubt || use.name !== name || (keepsAliases && isAlias(use))) continue;
    const isBinding = bindings.some((fact) => fact.line === line && fact.exported);
    const keeps =
      site === "shorthand" && !isBinding ? "key" : site === "pattern" && keepsAliases ? "value" : undefined;
    add({ line, column, keeps });
  }
  for (const one of unit.named(name)) {
    const isConstructor =
      one.kind === "constructor" && resolver.types.ownersOf(one).some((type) => declarations.includes(type));
    if (isConstructor || declarations.includes(one)) add({ line: one.nameLine, column: one.nameColumn });
  }
  // `import name from …` and `exports.name = name` bind the name anew, and its uses are renamed with the rest.
  for (const fact of bindings) {
    const word = words.find((one) => !sites.has(keyOf(one)) && binds(one, fact, text, name));
    if (word) add({ line: word.line, column: word.column });
  }
  const { exportLists } = unit.resolution;
  if (exportLists && !family.isMember) {
    const isInSight = symbolsOf(resolver.names.lookUp(unit, undefined, name)).some((one) =>
      declarations.includes(one),
    );
    for (const { line, column } of isInSight
      ? words.filter((word) => isListed(word, text, name, exportLists))
      : [])
      add({ line, column });
  }
  return sites;
}

function isListed({ offset, within }: Word, text: string, name: string, lists: RegExp): boolean {
  if (within !== "string" || !/^(["'])\1$/.test(`${text[offset - 1]}${text[offset + name.length]}`))
    return false;
  return Array.from(text.matchAll(lists)).some(
    ({ 0: list, index }) => index < offset && offset < index + list.length,
  );
}

/** Whether it is a local variable that holds the symbol, rather than the symbol itself. */
export function isAlias({ site, receiver }: Use): boolean {
  return (
    site === "alias" || (site === "shorthand" && receiver !== undefined && !/^(\?|@\d+)$/.test(receiver))
  );
}

/** Whether a shorthand stands in `Type { … }`, where `Type` has the member that is being renamed. */
function fillsField(
  { resolver, declarations }: Family,
  use: Use,
  text: string,
  words: readonly Word[],
): boolean {
  const { unit, name, scope } = use;
  const syntax = factRules[unit.language]?.syntax;
  if (!syntax?.braceConstructs) return false;
  let at = words.find((word) => keyOf(word) === keyOf(use))?.offset ?? 0;
  for (let depth = 1; depth > 0 && at > 0; ) depth += { "{": -1, "}": 1 }[text[--at] as string] ?? 0;
  const [, type = "?"] = /(\w+(?:::\w+)*)\s*$/.exec(text.slice(Math.max(0, at - 200), at)) ?? [];
  const owner = syntax.self?.split(" ").includes(type) ? "this" : `${type.replaceAll("::", " .")} !`;
  return symbolsOf(resolver.evaluate(unit, unit.at(scope), `${owner} .${name}`)).some((one) =>
    declarations.includes(one),
  );
}

function binds({ line, within, offset }: Word, fact: ImportFact, text: string, name: string): boolean {
  const after = text.slice(offset + name.length, offset + name.length + 80);
  if (line !== fact.line || within !== "code" || !AFTER_BINDING.test(after)) return false;
  // Where one word is both what is taken and what is bound, another on the line is something else.
  return (
    fact.name !== name ||
    /^\s*[:=]/.test(after) ||
    /\bas\s+$/.test(text.slice(Math.max(0, offset - 20), offset))
  );
}
