// What a name, an id or a position means. Every tool that takes a symbol asks here, so they all agree.

import { DowseError, isWithin, type LineRange, listed } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import { noteUnseen } from "@dowse/core/planner";
import { languageOfPath } from "@dowse/languages";
import { compareFiles, Tier } from "@dowse/sources";
import { type Definition, definitionOf, definitionRank } from "../definition.ts";
import { eachSymbolsLikelyFirst } from "../facts/likely-first.ts";
import { reportUnparsedMention, selectCode } from "../facts/select-code.ts";
import { dottedName, needlesOf } from "../names.ts";
import { lineRange } from "../symbol-fields.ts";
import { qualifiedName } from "../symbol-ids.ts";
import { type Locator, parseLocator } from "./locator.ts";
import { reportMentions } from "./mentions.ts";
import { followNameInProject, whereImported } from "./name-at.ts";
import { byLines, byModule, byName, type DefinitionQuery } from "./query.ts";
import { closeDefinitions } from "./suggest.ts";

const CANDIDATES_SHOWN = 10;

export interface LookupOptions {
  /** Where to look, if the locator has no path of its own. */
  filters?: Filters;
  /** A folder or file, relative to the source's root, whose symbols are meant before any others. */
  preferred?: string;
  /** Finds a query's definitions under `path`, for a caller that parses those files anyway. */
  search?: (query: DefinitionQuery, path: string | undefined) => Promise<Definition[]>;
}

/** Both in result order. */
export interface Meanings {
  /** The definitions that the locator means equally well. Empty if there is none. */
  best: Definition[];
  /** The others that it fits. */
  others: Definition[];
}

/** An id means exactly one definition. Of those that share a name, a body comes before a stub, and production code before tests. */
export async function lookUpSymbol(
  request: Request,
  { path, lines, symbol }: Locator,
  { filters, preferred = "", search }: LookupOptions = {},
): Promise<Meanings> {
  const find = async (query: DefinitionQuery | undefined): Promise<Definition[]> => {
    if (!query) return [];
    const found = await (search?.(query, path) ??
      searchFiles(request, query, path === undefined ? filters : { path }));
    return found.sort((a, b) => compareFiles(a.file, b.file));
  };
  const isFile = path !== undefined && request.access.locate(path).isFile;
  if (symbol === undefined) {
    const hint = `Name a symbol, as in ${path}#name; outline lists them.`;
    if (!isFile || !lines) throw new DowseError("bad_input", `${path} is not a symbol`, hint);
    const best = await find(byLines(lines));
    if (best.length === 0)
      throw new DowseError("not_found", `No symbol holds line ${lines.line} of ${path}`, hint);
    return { best, others: [] };
  }
  let found = await find(byName(symbol));
  if (found.length === 0) found = await find(byModule(symbol));

  const withId = (local: string): Definition | undefined =>
    found.find((one) => one.id === `${one.path}#${local}`);
  const exact = isFile ? (withId(symbol) ?? withId(dottedName(symbol))) : undefined;
  const best = exact
    ? [exact]
    : lowest(found, [
        ({ file }) => Number(!isWithin(file.path, preferred)),
        (one) => definitionRank(one.symbol, one.path),
        ({ file }) => (file.tier === Tier.source ? 0 : file.tier === Tier.foreign ? 2 : 1),
        (one) => Number(isInStubFile(one)),
      ]);
  return { best, others: found.filter((one) => !best.includes(one)) };
}

/** The one definition that a locator means, and the others of its qualified name in its file. Throws if there is none, or several. */
export async function resolveSymbol(
  request: Request,
  written: string | Locator,
  filters: Filters = {},
): Promise<{ definition: Definition; overloads: Definition[] }> {
  const given = typeof written === "string" ? parseLocator(request, written, "symbol") : written;
  const locator = await followNameInProject(request, given);
  const { best, others } = await lookUpSymbol(request, locator, { filters });
  const [definition] = best;
  if (!definition) throw await symbolNotFound(request, locator, filters);
  const isOverload = (other: Definition): boolean =>
    other.path === definition.path && qualifiedName(other.symbol) === qualifiedName(definition.symbol);
  if (!best.every(isOverload)) throw ambiguousSymbol(locator.symbol ?? "", best);
  const rankOf = ({ symbol, path }: Definition): number => definitionRank(symbol, path);
  const peers = others.filter(
    (one) => one.path !== definition.path && rankOf(one) === rankOf(definition) && !isInStubFile(one),
  );
  noteOtherMeanings(request, peers);
  return { definition, overloads: [...best.slice(1), ...others.filter(isOverload)] };
}

async function searchFiles(
  request: Request,
  query: DefinitionQuery,
  filters: Filters = {},
): Promise<Definition[]> {
  const { words, mayDefine, isMentionedIn } = query;
  const needles = needlesOf(words, false, true);
  const selection = await selectCode(request, { includeHidden: true, ...filters }, needles);
  const { source, files } = selection;
  const found: Definition[] = [];
  const narrowing = { mayDefine, worthParsing: isMentionedIn, name: words.at(-1) ?? "" };
  const ending = await request.report.untilDeadline(async () => {
    for await (const batch of eachSymbolsLikelyFirst(request, source, files, narrowing)) {
      for (const loaded of batch) {
        for (const index of query.indicesIn(loaded.value.symbols, loaded.file.path))
          found.push(definitionOf(source, loaded, index));
      }
    }
  });
  if (found.length > 0) return found;
  if (ending === "timed out") request.signal.throwIfAborted();
  reportUnparsedMention(request, selection, isMentionedIn);
  return [];
}

function isInStubFile({ path }: Definition): boolean {
  return languageOfPath(path)?.stubFiles?.test(path) ?? false;
}

/** The items that are lowest by the first measure, then by the next. */
function lowest<Item>(items: Item[], measures: ((item: Item) => number)[]): Item[] {
  return measures.reduce((left, measure) => {
    const least = left.reduce((low, item) => Math.min(low, measure(item)), Number.POSITIVE_INFINITY);
    return left.filter((item) => measure(item) === least);
  }, items);
}

export function noteOtherMeanings(request: Request, others: readonly Definition[]): void {
  const [first] = others;
  if (!first) return;
  const ids = others.map(({ id }) => id);
  request.report.add("interpretation", `Also called ${first.symbol.name}: ${listed(ids, CANDIDATES_SHOWN)}.`);
}

export function ambiguousSymbol(name: string, candidates: readonly Definition[]): DowseError {
  const rows = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id, symbol }) => `\n  ${id} (${symbol.kind}, ${lineRange(symbol)})`);
  const more = candidates.length - rows.length;
  return new DowseError(
    "ambiguous",
    `${name} has ${candidates.length} definitions:${rows.join("")}`,
    `Give one of these ids.${more > 0 ? ` find_symbols (dowse symbols) lists the other ${more}.` : ""}`,
  );
}

/** `hasLead` is set if its hint names a close symbol, or where this one is imported from. */
export class SymbolNotFound extends DowseError {
  constructor(
    message: string,
    hint: string,
    readonly hasLead: boolean,
  ) {
    super("not_found", message, hint);
  }
}

export async function symbolNotFound(
  request: Request,
  { path, symbol: name = "" }: Locator,
  otherwise: Filters = {},
): Promise<DowseError> {
  const filters = path === undefined ? otherwise : { path };
  await noteUnseen(request, filters);
  const imported = await whereImported(request, name, filters);
  const close = imported ? [] : await closeDefinitions(request, name, filters);
  const { words } = byName(name);
  // If only the qualifier is wrong, the name is a symbol after all.
  if (!imported && !close.some(({ symbol }) => symbol.name === words.at(-1)))
    await reportMentions(request, await selectCode(request, filters, needlesOf(words, false, true)), words);
  const where = filters.path === undefined ? "" : ` in ${filters.path}`;
  const unseen = request.report.notices
    .filter(({ code }) => code === "left_out")
    .map(({ message }) => message);
  const lead = close.length > 0 ? `Did you mean ${close.map(({ id }) => id).join(", ")}?` : imported;
  const hint =
    lead ?? "outline lists a file's symbols, find_symbols matches parts of names, and search finds any text.";
  const message = `No symbol ${name.slice(0, 200)}${where}`;
  return new SymbolNotFound(message, [...unseen, hint].join(" "), Boolean(lead));
}

/** The lines of a symbol that was given in place of a folder or file. `path` is its file's, as shown. */
interface SymbolPath extends LineRange {
  path: string;
  /** Qualified. */
  name: string;
}

/** `undefined` for an ordinary path. A symbol needs its `#`, so that a mistyped folder stays an error. */
export async function symbolAsPath(
  request: Request,
  written: string | undefined,
): Promise<SymbolPath | undefined> {
  const locator = written?.includes("#") ? parseLocator(request, written) : undefined;
  if (locator?.symbol === undefined) return undefined;
  const { path, symbol } = (await resolveSymbol(request, locator)).definition;
  return { path, line: symbol.line, endLine: symbol.endLine, name: qualifiedName(symbol) };
}
