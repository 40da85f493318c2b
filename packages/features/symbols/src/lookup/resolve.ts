import { DowseError } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import { noteUnseen } from "@dowse/core/planner";
import { CALLABLE_KINDS, type SymbolFact } from "@dowse/engine";
import { mayHold, probeFor } from "@dowse/index/facts";
import { compareFiles } from "@dowse/sources";
import { type Definition, definitionOf, definitionRank } from "../definition.ts";
import { eachSymbols } from "../facts/facts.ts";
import { eachSymbolsLikelyFirst } from "../facts/likely-first.ts";
import { isDependency, selectCode, unparsedMention } from "../facts/select-code.ts";
import { dottedName, holdsAll, needlesOf, runsOf } from "../names.ts";
import { enclosingSymbol, localIdsOf, qualifiedName } from "../symbol-ids.ts";
import { type Locator, parseLocator } from "./locator.ts";
import { isNamedWithModule } from "./module-name.ts";
import { closeDefinitions } from "./suggest.ts";

const CANDIDATES_SHOWN = 10;

/**
 * Every definition that `name`, `Type.name` or `Type.name~2` may mean, in result order. Case matters, and the
 * qualifier may leave out outer containers.
 */
async function findDefinitions(request: Request, name: string, filters: Filters = {}): Promise<Definition[]> {
  const spellings = [...new Set([name, dottedName(name)])];
  const runs = runsOf(name.replace(/~\d+$/, "")).slice(-8);
  // A name may itself hold dots, as a heading does, so any tail may be the whole of it.
  const probes = spellings
    .map((spelling) => spelling.replace(/~\d+$/, "").split("."))
    .flatMap((parts) => parts.slice(-8).map((_, from, last) => probeFor(last.slice(from).join("."), true)))
    .concat([probeFor(name, true)]);
  const mentionsName = holdsAll(runs, false, true);

  const selection = await selectCode(request, filters, needlesOf(runs, false));
  const { source, files } = selection;
  const found: Definition[] = [];
  const batches = eachSymbolsLikelyFirst(request, source, files, {
    mayDefine: (sketch) => probes.some((probe) => mayHold(sketch, probe)),
    worthParsing: mentionsName,
    name: runs.at(-1) ?? "",
  });
  const ending = await request.report.untilDeadline(async () => {
    for await (const batch of batches) {
      for (const loaded of batch) {
        for (const index of indicesNamed(loaded.value.symbols, spellings))
          found.push(definitionOf(source, loaded, index));
      }
    }
  });
  if (found.length === 0) {
    if (ending === "timed out") request.signal.throwIfAborted();
    const elsewhere = unparsedMention(selection, mentionsName);
    if (elsewhere) request.report.add("left_out", elsewhere);
  }
  return found.sort((a, b) => compareFiles(a.file, b.file));
}

async function findInModule(request: Request, dotted: string, filters: Filters): Promise<Definition[]> {
  const name = /\.([\w$]+)$/.exec(dotted)?.[1];
  const named = name ? await findDefinitions(request, name, filters) : [];
  return named.filter(({ file, symbol }) => isNamedWithModule(dotted, file.path, symbol));
}

/** A spelling holds all of a symbol's own name, and any number of its innermost containers. */
function indicesNamed(symbols: readonly SymbolFact[], spellings: readonly string[]): number[] {
  const isMeant = (id: string): boolean => spellings.some((one) => id === one || id.endsWith(`.${one}`));
  const indices: number[] = [];
  for (const [index, symbol] of symbols.entries()) {
    if (!spellings.some((one) => one.includes(symbol.name))) continue;
    if (isMeant(qualifiedName(symbol)) || isMeant(localIdsOf(symbols)[index] as string)) indices.push(index);
  }
  return indices;
}

export interface Resolution {
  definition: Definition;
  /** The others of the same qualified name in its file. */
  overloads: Definition[];
}

/**
 * The one symbol that an id, a name or a position stands for. Throws `ambiguous` with the candidates, or
 * `not_found` with close names. `filters` apply where the locator has no path of its own.
 */
export async function resolveSymbol(
  request: Request,
  written: string | Locator,
  filters: Filters = {},
): Promise<Resolution> {
  const { path, lines, symbol } =
    typeof written === "string" ? parseLocator(request, written, "symbol") : written;
  if (symbol === undefined)
    return { definition: await symbolAt(request, path as string, lines), overloads: [] };
  const within = path === undefined ? filters : { path };
  let found = await findDefinitions(request, symbol, within);
  if (found.length === 0) found = await findInModule(request, dottedName(symbol), within);
  if (found.length === 0) throw await notFound(request, symbol, within);

  const isExact = ({ id, path: shown }: Definition): boolean =>
    [symbol, dottedName(symbol)].includes(id.slice(shown.length + 1));
  const exact = path !== undefined && request.access.locate(path).isFile ? found.filter(isExact) : [];
  const ranks = found.map((one) => definitionRank(one.symbol, one.path) * 2 + Number(isDependency(one.file)));
  const least = ranks.reduce((a, b) => Math.min(a, b));
  const candidates =
    exact.length > 0 ? exact : withoutSignatures(found.filter((_, index) => ranks[index] === least));
  const definition = candidates[0] as Definition;
  const isOverload = (other: Definition): boolean =>
    other.path === definition.path && qualifiedName(other.symbol) === qualifiedName(definition.symbol);
  if (!candidates.every(isOverload)) throw ambiguity(symbol, candidates);
  return { definition, overloads: found.filter((other) => other !== definition && isOverload(other)) };
}

/** In TypeScript, a function's overloads only announce the last of them, which has the body. */
function withoutSignatures(found: readonly Definition[]): Definition[] {
  return found.filter(({ path, symbol }, index) => {
    const next = found[index + 1];
    const isOverloaded = next?.path === path && qualifiedName(next.symbol) === qualifiedName(symbol);
    const isSignature = isOverloaded && CALLABLE_KINDS.has(symbol.kind) && next.symbol.kind === symbol.kind;
    return !(isSignature && !symbol.local && /(?<!\.d)\.[cm]?tsx?$/.test(path));
  });
}

function ambiguity(name: string, candidates: readonly Definition[]): DowseError {
  const rows = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id, symbol }) => `\n  ${id} (${symbol.kind}, ${symbol.line}-${symbol.endLine})`);
  const more = candidates.length - rows.length;
  return new DowseError(
    "ambiguous",
    `${name} has ${candidates.length} definitions:${rows.join("")}`,
    `Give one of these ids.${more > 0 ? ` find_symbols (dowse symbols) lists the other ${more}.` : ""}`,
  );
}

async function notFound(request: Request, name: string, filters: Filters): Promise<DowseError> {
  await noteUnseen(request, filters);
  const close = await closeDefinitions(request, name, filters);
  const where = filters.path === undefined ? "" : ` in ${filters.path}`;
  const unseen = request.report.notices
    .filter(({ code }) => code === "skipped" || code === "left_out")
    .map(({ message }) => message);
  const hint =
    close.length > 0
      ? `Did you mean ${close.map(({ id }) => id).join(", ")}?`
      : "outline lists a file's symbols, find_symbols matches parts of names, and search finds any text.";
  return new DowseError("not_found", `No symbol ${name.slice(0, 200)}${where}`, [...unseen, hint].join(" "));
}

async function symbolAt(request: Request, path: string, lines: Locator["lines"]): Promise<Definition> {
  const hint = `Name a symbol, as in ${path}#name; outline lists them.`;
  if (!request.access.locate(path).isFile || !lines)
    throw new DowseError("bad_input", `${path} is not a symbol`, hint);
  const { source, files } = await selectCode(request, { path });
  for await (const [loaded] of eachSymbols(request, source, files)) {
    const index = loaded && enclosingSymbol(loaded.value.symbols, lines.line, lines.endLine, lines.column);
    if (loaded && index !== undefined) return definitionOf(source, loaded, index);
  }
  throw new DowseError("not_found", `No symbol holds line ${lines.line} of ${path}`, hint);
}
