// From a name where it is used to where it is defined.
import { posix } from "node:path";
import { DowseError, isWithin } from "@dowse/base";
import type { Filters, Meaning, NameAt, Request } from "@dowse/core";
import { type ReferenceFact, readReferences } from "@dowse/engine";
import { languageOfPath, modulePathOf } from "@dowse/languages";
import { ambiguousSymbol, definitionRank, dottedName, localIdsOf } from "@dowse/symbols";
import { textMatches } from "../candidates.ts";
import { type ImportOrigin, isOwnModule, Origins } from "../origins.ts";
import { Codebase } from "../project.ts";
import { Resolver } from "../resolver.ts";
import { rulingsOn } from "../rulings.ts";
import { definitionFor, idOf, partsOf } from "../subject.ts";
import { type Declaration, isMember, type Unit } from "../unit.ts";
import { symbolsOf, UNKNOWN, type Value } from "../values.ts";
import { hasWord } from "../words.ts";

const CANDIDATES_SHOWN = 10;
/** A name that is imported at all is imported by one of the first files that mention it. */
const MAX_FILES_ASKED = 20;

type DefinedAt = Omit<Meaning, "request">;

/** What a name on a line means in the project, or else the modules outside that it may come from. */
export async function findDefinition(request: Request, at: NameAt): Promise<DefinedAt | ImportOrigin[]> {
  const { name, line, column } = at;
  const { source, path, isFile } = request.access.locate(at.path);
  const project = new Codebase(request, source, path);
  const [unit] = isFile ? await project.include([path]) : [];
  if (!unit) throw new DowseError("bad_input", `${at.path} is not a file of code`, "Give PATH:LINE#NAME.");
  const where = `${name} at ${at.path}:${line}`;
  const isHere = (start: number): boolean =>
    column === undefined || (start <= column && column < start + [...name].length);

  const declared = unit.named(name).find((one) => one.nameLine === line && isHere(one.nameColumn));
  if (declared) return placeOf(project, declared);
  const uses = usesOnLine(project, unit, name, line).filter((use) => isHere(use.column));
  const interpret = (): Promise<{ value: Value; origins: ImportOrigin[] }[]> => {
    const resolver = new Resolver(project);
    const origins = new Origins(resolver);
    return project.resolve(() => {
      if (uses.length > 0)
        return uses.map((use) => {
          const value = resolver.resolve(unit, use).value;
          return { value, origins: isKnown(value) ? [] : origins.ofReference(unit, use) };
        });
      // An import's own name for something is no reference.
      return unit.imports
        .filter((fact) => fact.line === line && resolver.names.localName(unit, fact) === name)
        .map((fact) => ({
          value: resolver.names.imported(unit, fact),
          origins: origins.ofImport(unit, fact, [], 0),
        }));
    });
  };
  const { modules } = unit.resolution;
  let meanings = modules ? await interpret() : [];
  // Where no import says which file defines a name, any file that holds it may.
  if (!modules || meanings.some(({ value, origins }) => !isKnown(value) && origins.length === 0)) {
    await project.mentioning([name], unit.family);
    meanings = await interpret();
  }

  const [first] = meanings;
  if (!first) throw notAUse(project, unit, at);
  const identities = meanings.map(({ value, origins }) => symbolsOf(value)[0] ?? JSON.stringify(origins));
  if (new Set(identities).size > 1)
    throw new DowseError(
      "ambiguous",
      `${where} has more than one meaning`,
      `Give its column: ${uses.map((use) => `${at.path}:${line}:${use.column}#${name}`).join(", ")}.`,
    );
  const found = await placeOfValue(project, first.value, where);
  if (found) return found;
  if (first.origins.length > 0) return first.origins;
  const decided = await placeOfValue(project, await askServer(project, unit, uses), where);
  if (decided) return decided;
  throw untraceable(project, first.value, name, where);
}

/** What a language server takes the one use to mean, if that is in the project. */
async function askServer(
  project: Codebase,
  unit: Unit,
  [use, second]: readonly ReferenceFact[],
): Promise<Value> {
  if (!use || second || !project.typeCheckers?.mayRead(unit.path)) return UNKNOWN;
  const units = new Set(project.searchedUnits);
  const [ruling] = (await rulingsOn(project, [{ ...use, unit }], units)).values();
  if (!ruling?.definitions.every((one) => units.has(one.unit))) return UNKNOWN;
  project.request.report.add("engine", `${ruling.engine} decided what ${use.name} means there.`);
  return { is: "symbol", symbols: ruling.definitions };
}

/** What `steps` lead to from the module that is this file or folder, or else the modules that it has them from. */
export async function findExport(
  request: Request,
  modulePath: string,
  steps: readonly string[],
): Promise<DefinedAt | ImportOrigin[]> {
  const { source, path, isFile } = request.access.locate(modulePath || ".");
  const names = steps.filter((step) => step.startsWith(".")).map((step) => step.slice(1));
  const [head, last] = [names[0], names.at(-1)];
  if (head === undefined || last === undefined) return { path: source.shown(path) || "." };
  const project = new Codebase(request, source, path);
  const files = isFile ? [path] : project.filesIn(path).filter((one) => languageOfPath(one));
  const units = await project.include(files.filter((one) => isFile || hasWord(project.peek(one), head)));
  const from = units.find(({ resolution }) => resolution.modules);
  if (!from) return [];
  const folder = posix.dirname(from.path);
  const isFolder = !isFile || modulePathOf(path) === folder || modulePathOf(`_/${path}`) === "_";
  const location = { files: units.map((unit) => unit.path), ...(isFolder && { folder }) };
  const follow = (): Promise<Value> => {
    const resolver = new Resolver(project);
    return project.resolve(() => {
      let value: Value = { is: "module", location, from };
      for (const [index, step] of steps.entries()) {
        const [symbol] = symbolsOf(step.startsWith(".") ? value : resolver.defaultOf(value));
        if (symbol)
          return resolver.evaluate(
            symbol.unit,
            undefined,
            [`@${symbol.index}`, ...steps.slice(index)].join(" "),
          );
        if (step === ".default") value = resolver.defaultOf(value);
        else value = step.startsWith(".") ? resolver.member(value, step.slice(1)) : UNKNOWN;
      }
      return value;
    });
  };
  let value = await follow();
  if (!isKnown(value)) {
    const origins = new Origins(new Resolver(project));
    const onward = isFile
      ? await project.resolve(() => origins.ofChain(from, undefined, steps.join(" ").slice(1), 0))
      : [];
    if (onward.length > 0 && from.imports.some((fact) => fact.as === head)) return onward;
    await project.mentioning([last], from.family);
    value = await follow();
  }
  if (value.is === "symbol") return placeOf(project, likeliest(value.symbols));
  // A declaration file may wrap its exports in a namespace.
  const wanted = `.${names.filter((one) => one !== "default").join(".")}`;
  const wrapped = units
    .flatMap((unit) => unit.named(last))
    .filter((one) => !one.local && `.${one.container}.${one.name}`.endsWith(wanted))
    .filter((one) => names.length > 1 || !isMember(one));
  if (value.is !== "module" && wrapped.length > 0) return placeOf(project, likeliest(wrapped));
  return (await placeOfValue(project, value, last)) ?? [];
}

export async function findImport(
  request: Request,
  written: string,
  filters: Filters,
): Promise<(NameAt & { module: string }) | undefined> {
  const name = dottedName(written).split(".").at(-1) as string;
  if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)) return undefined;
  const { source, path } = request.access.locate(filters.path);
  const project = new Codebase(request, source, path);
  let asked = 0;
  const units = await project.search(
    { text: name },
    (text, file) => isWithin(file, path) && hasWord(text, name) && ++asked <= MAX_FILES_ASKED,
  );
  const resolver = new Resolver(project);
  const origins = new Origins(resolver);
  const uses = units.flatMap((unit) =>
    readReferences(unit.facts.references, name)
      .slice(0, 1)
      .map((use) => ({ unit, use })),
  );
  const [first] = await project.resolveAll(uses, ({ unit, use }) => {
    // A wildcard may give any name at all, so it is no evidence.
    const { value } = resolver.resolve(unit, use);
    const isGuess = isKnown(value) || value.is === "unbound";
    const [origin, rival] = isGuess || !unit.resolution.modules ? [] : origins.ofReference(unit, use);
    return origin && !rival && isNamedBy(written, origin)
      ? [{ path: source.shown(unit.path), line: use.line, name, module: origin.module }]
      : [];
  });
  return first;
}

/** A bare name is none of an instance's members, and a qualified one must agree with where it comes from. */
function isNamedBy(written: string, { module, steps }: ImportOrigin): boolean {
  const dotted = dottedName(written);
  if (!dotted.includes(".")) return steps.every((step) => step.startsWith("."));
  const members = steps.filter((step) => step.startsWith(".")).join("");
  return `.${module.replace(/::|\//g, ".")}${members}`.endsWith(`.${dotted}`);
}

function isKnown(value: Value): boolean {
  return isOwnModule(value) || (value.is === "symbol" && !value.unsure);
}

/** A template, or a file with no grammar, has no references, and there a word is taken for a bare name. */
function usesOnLine(project: Codebase, unit: Unit, name: string, line: number): ReferenceFact[] {
  const { references } = unit.facts;
  const uses = readReferences(references, name).filter((use) => use.line === line);
  if (uses.length > 0 || (references && !languageOfPath(unit.path)?.embeds)) return uses;

  return textMatches(project, unit, name)
    .filter((use) => use.line === line)
    .map((use) => (project.around(use).before.endsWith(".") ? { ...use, receiver: "?" } : use));
}

async function placeOfValue(project: Codebase, given: Value, where: string): Promise<DefinedAt | undefined> {
  const resolver = new Resolver(project);
  if (given.is === "module") {
    const [file, second] = given.location.files;
    const path = file && (second ? posix.dirname(file) : file);
    return path ? { path: project.source.shown(path) } : undefined;
  }
  if (given.is !== "symbol" || given.unsure) return undefined;
  const best = likeliest(given.symbols);
  const parts = await project.resolve(() => partsOf(resolver, best));
  const rivals = given.symbols.filter((one) => rankOf(one) === rankOf(best) && !parts.includes(one));
  if (rivals.every((one) => one === best)) return placeOf(project, best);
  throw ambiguousSymbol(
    where,
    [best, ...rivals].map((one) => definitionFor(project, one)),
  );
}

function rankOf(symbol: Declaration): number {
  return definitionRank(symbol, symbol.unit.path);
}

function likeliest(symbols: readonly Declaration[]): Declaration {
  return symbols.reduce((best, one) => (rankOf(one) < rankOf(best) ? one : best));
}

function placeOf({ source }: Codebase, { unit, index }: Declaration): DefinedAt {
  return { path: source.shown(unit.path), symbol: localIdsOf(unit.facts.symbols)[index] };
}

function notAUse(project: Codebase, unit: Unit, { path, line, column, name }: NameAt): DowseError {
  const words = textMatches(project, unit, name);
  const word = words.find((one) => one.line === line);
  if (word && column === undefined) {
    const around = unit.at(word.scope);
    return new DowseError(
      "not_found",
      `${name} at ${path}:${line} is no symbol: it is a local variable, a parameter or plain text`,
      `Read ${around ? idOf(project, around) : path} to see it.`,
    );
  }
  const nearest = words.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
  return new DowseError(
    "not_found",
    `There is no ${name} at ${path}:${line}${column === undefined ? "" : `:${column}`}`,
    nearest
      ? `The nearest is ${path}:${nearest.line}:${nearest.column}#${name}.`
      : "The file may have changed.",
  );
}

function untraceable(project: Codebase, value: Value, name: string, where: string): DowseError {
  const isOutside = value.is === "external" || value.is === "unbound";
  const members = project.declaring(name).flatMap((unit) => unit.named(name).filter(isMember));
  if (isOutside || members.length === 0)
    return new DowseError(
      "not_found",
      `${where} is not defined in the project, and no import leads to it`,
      "It may be built in, or belong to a dependency's type.",
    );
  const rows = members.slice(0, CANDIDATES_SHOWN).map((one) => `\n  ${idOf(project, one)}`);
  const more = members.length > rows.length ? " find_symbols (dowse symbols) lists the others." : "";
  return new DowseError(
    "ambiguous",
    `${where} is a member of a value whose type is not known. It may be:${rows.join("")}`,
    `Give one of these ids.${more}`,
  );
}
