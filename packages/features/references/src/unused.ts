// What nothing uses. It is a list of things to delete, so a symbol is left out on any sign that something may need it.
import { pacer } from "@dowse/base";
import type { Request, SymbolAt, Unused } from "@dowse/core";
import { NAMESPACE_KINDS, NO_NEEDLES } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import type { Use } from "./candidates.ts";
import { declarationsAt, usesAmong } from "./impact/snapshot.ts";
import { mayUse } from "./other-files.ts";
import { Codebase } from "./project.ts";
import { isImportOrExport, isInTest } from "./relations.ts";
import { hasOwner, type RenameGroup } from "./rename/group.ts";
import { doubtFromOtherFiles, headOf, tieOf } from "./rename/outside.ts";
import { Resolver } from "./resolver.ts";
import { isListed } from "./steps.ts";
import { type Declaration, enclosing, isCallable, isConstructor, type Unit } from "./unit.ts";
import { filesMentioning, type Sought, usesOf } from "./uses.ts";
import { anyText, hasWord } from "./words.ts";

/** With more names than this, nearly every file holds one, and looking for them saves nothing. */
const MAX_NAMES_SOUGHT = 200;
/** A decorator, an annotation or an attribute, which may hand the symbol to a framework. */
const DECORATED = /^\s*(@|#\[|\[)/m;
/** The last name in a string such as "add", "shop.cli:main" or "Cart#add". */
const QUOTED_NAME = /(["'])(?:[\w./-]{1,200}[.:#])?([\p{ID_Continue}$]+)\1/gu;

export async function findUnused<At extends SymbolAt>(
  request: Request,
  path: string | undefined,
  symbols: readonly At[],
): Promise<Unused<At>[]> {
  const place = request.access.locate(path);
  const project = new Codebase(request, place.source, place.path);
  // A server would be asked about nearly every file of the project.
  project.typeCheckers = undefined;
  const files =
    symbols.length > MAX_NAMES_SOUGHT
      ? await project.search(NO_NEEDLES, () => true)
      : await filesMentioning(
          project,
          symbols.map(({ name }) => ({ name, declarations: [] })),
        );
  // A symbol of several declarations is asked about once.
  const asked = (await declarationsAt(project, symbols)).filter(
    ({ at, declarations: [first] }) =>
      first?.line === at.line && first.unit.path === project.source.unshown(at.path) && isCandidate(first),
  );

  const found: (Sought & Unused<At>)[] = [];
  let done = 0;
  for await (const [sought, all] of usesAmong(project, asked, files)) {
    request.progress("Looking for uses", ++done, asked.length);
    const uses = all.filter((use) => !isImportOrExport(use) && !isInside(use, sought));
    if (!uses.every(isInTest) || (await mayBeCalledUnseen(project, sought, files))) continue;
    const exported =
      sought.declarations.some((one) => one.exported) || all.some(({ kind }) => kind === "export");
    found.push({ ...sought, usedBy: uses.length > 0 ? "tests" : "nothing", exported });
  }
  const named = await namedElsewhere(project, found);
  const left = found.filter((one) => !named.has(one));
  // A member goes with its unused owner.
  const usedBy = new Map(left.flatMap((one) => one.declarations.map((part) => [part, one.usedBy])));
  return left
    .filter(
      (one) =>
        !enclosing(one.declarations[0])
          .slice(1)
          .some((outer) => usedBy.get(outer) === one.usedBy),
    )
    .map(({ at, usedBy, exported }) => ({ at, usedBy, exported }));
}

function isCandidate(symbol: Declaration): boolean {
  const { unit, kind, local, name, index } = symbol;
  if (local || !unit.facts.references || NAMESPACE_KINDS.has(kind) || isConstructor(symbol)) return false;
  // An operator, a destructor or a default export is used without its name.
  const isNamed =
    /^[\p{ID_Start}_$#][\p{ID_Continue}$?!]*$/u.test(name) && name !== "default" && name !== "_";
  return isNamed && !isInTest({ unit, scope: index });
}

/** Recursion is no use, and neither is the name of a type in the blocks that add to it. */
function isInside({ unit, scope }: Use, { name, declarations }: Sought): boolean {
  return enclosing(unit.at(scope)).some(
    (one) => declarations.includes(one) || (one.kind === "impl" && one.name === name),
  );
}

/** An entry point, an override, or something that a library or a framework is given. */
async function mayBeCalledUnseen(
  project: Codebase,
  sought: Sought,
  files: readonly Unit[],
): Promise<boolean> {
  const { name } = sought;
  const declarations = sought.declarations as RenameGroup["declarations"];
  if (hasOwner(declarations[0]) && isListed(declarations[0].unit.resolution.duckTyped, name)) return true;
  const declaring = files.filter((unit) => unit.named(name).length > 0);
  const uses = await usesOf(project, sought, declaring);
  if (uses.relatives.some(({ relation }) => relation !== "through a subtype")) return true;
  const resolver = new Resolver(project);
  const group = { ...uses, project, resolver, name, declarations, isMember: hasOwner(declarations[0]) };
  const isRegistered = (one: Declaration): boolean =>
    (isCallable(one) || one.kind === "class") && DECORATED.test(headOf(group, one));
  if (await project.resolve(() => declarations.some((one) => isRegistered(one) || tieOf(group, one))))
    return true;
  return (await doubtFromOtherFiles(group, declarations[0])) !== undefined;
}

/** Those that a template may use, or that a string names, as for reflection or in a manifest. */
async function namedElsewhere(project: Codebase, all: readonly Sought[]): Promise<Set<Sought>> {
  const named = new Set<Sought>();
  if (all.length === 0) return named;
  const { request } = project;
  const whole = new Codebase(request, project.source, "");
  const pause = pacer(request.signal);
  const needles = all.length > MAX_NAMES_SOUGHT ? NO_NEEDLES : anyText(all.map(({ name }) => name));
  for (const file of await whole.filesHolding(needles)) {
    await pause();
    const text = whole.peek(file.path);
    const present = all.filter((one) => !named.has(one) && hasWord(text, one.name));
    const isEvidence = present.length > 0 && file.intent !== "test" && !languageOfPath(file.path)?.prose;
    const quoted = new Set(isEvidence ? Array.from(text.matchAll(QUOTED_NAME), (match) => match[2]) : []);
    for (const one of present) if (quoted.has(one.name) || mayUse(project, one, file)) named.add(one);
  }
  return named;
}
