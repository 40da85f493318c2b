import { hasCode } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import type { Needles, SymbolFact } from "@dowse/engine";
import { type FileSymbols, mayHold, probeFor, type Sketch } from "@dowse/index/facts";
import { languageOfPath, possibleDeclarations } from "@dowse/languages";
import { compareFiles, type SourceFile } from "@dowse/sources";
import { type Definition, definitionOf, definitionRank, isInDocument, kindsNamed } from "../definition.ts";
import { eachSymbols } from "../facts/facts.ts";
import { eachSymbolsLikelyFirst } from "../facts/likely-first.ts";
import type { Loaded } from "../facts/loader.ts";
import {
  type CodeSelection,
  codeOf,
  reportMissingPacks,
  reportUnparsedMention,
  selectCode,
} from "../facts/select-code.ts";
import { reportMentions } from "../lookup/mentions.ts";
import { isNamedWithModule } from "../lookup/query.ts";
import { closeDefinitions } from "../lookup/suggest.ts";
import { dottedName, holdsAll, needlesOf, patternOf, runsOf, wordsOf } from "../names.ts";
import { qualifiedName } from "../symbol-ids.ts";

const EXACT: Fit = { rank: 0, matched: "exact" };
const OTHER_CASE: Fit = { rank: 1, matched: "exact" };
const PREFIX: Fit = { rank: 2, matched: "prefix" };
const SUBSTRING: Fit = { rank: 3, matched: "substring" };
/** The best rank of a name that is not the one asked for. */
const LOOSE_RANK: number = PREFIX.rank;
const FILLERS = new Set("a an and by for from in of on or that the to with".split(" "));
const MAX_WORDS = 32;

export interface SymbolRequest extends Filters {
  name?: string | undefined;
  kinds?: readonly string[] | undefined;
  exact: boolean;
  matchCase: boolean;
}

/** A definition without the rest of its file's symbols, which must not be kept for every hit. */
export type Hit = Omit<Definition, "symbols" | "index"> & { matched?: Matched };

/** A search goes through the files in result order, and can stop after each so many. */
const FILES_A_STEP = 500;
/** Reading this many files here takes about as long as an engine takes to scan a large tree. */
const FILES_WORTH_A_SCAN = 5_000;
/** `definitionRank` is less than this. */
const DEFINITION_RANKS = 4;

/** The search behind `find_symbols` and `search` type `symbol`. */
export class SymbolSearch {
  readonly engines = new Set<string>();
  private readonly query: SymbolQuery | undefined;
  private readonly kinds: ReadonlySet<string> | undefined;
  private readonly otherKinds = new Set<string>();
  private selection: CodeSelection | undefined;

  constructor(
    private readonly request: Request,
    private readonly sought: SymbolRequest,
  ) {
    this.query = sought.name?.trim() ? symbolQuery(sought.name, sought) : undefined;
    this.kinds = sought.kinds && kindsNamed(sought.kinds);
  }

  /** The first `count` hits or more, best first. What was found by the deadline comes before the timeout is thrown. */
  async *hits(count: number): AsyncGenerator<Hit[]> {
    const { query, sought } = this;
    const files = await this.select();
    if (!query) {
      for await (const batch of this.unranked(files)) yield batch.map(({ hit }) => hit);
      return;
    }
    let best: Ranked[] = [];
    const keepBest = (): Ranked[] =>
      best.sort((a, b) => a.rank - b.rank || compareFiles(a.hit.file, b.hit.file)).slice(0, count);
    /** Adds the hits whose rank is `least` or more, until no later file can give a better one. */
    const collect = async (among: SourceFile[], narrowed: SymbolQuery, least: number): Promise<void> => {
      for (let next = 0; next < among.length; next += FILES_A_STEP) {
        if (best.length >= count && best.filter(({ rank }) => rank <= least).length >= count) return;
        for await (const batch of this.unranked(among.slice(next, next + FILES_A_STEP), narrowed)) {
          for (const ranked of batch) if (ranked.rank >= least) best.push(ranked);
          if (best.length > count * 4) best = keepBest();
        }
      }
    };
    try {
      // Far fewer files have a common name as a whole word, and they often fill the page.
      const startsWithExact = query.mayDefine && !sought.exact && files.length > FILES_A_STEP;
      if (startsWithExact) {
        const exact = symbolQuery(sought.name as string, { ...sought, exact: true });
        const isWorthSelecting = this.selection?.isIndexed || files.length > FILES_WORTH_A_SCAN;
        const narrower = isWorthSelecting && (await selectCode(this.request, sought, exact.needles));
        await collect(narrower ? narrower.files : files, exact, 0);
      }
      await collect(files, query, startsWithExact ? LOOSE_RANK * DEFINITION_RANKS : 0);
    } catch (error) {
      if (hasCode(error, "timeout")) yield keepBest().map(({ hit }) => hit);
      throw error;
    }
    yield best.length > 0 ? keepBest().map(({ hit }) => hit) : await this.inModule();
  }

  /** What a name such as `shop.cart.Cart` means, when no symbol lies in a container of that name. */
  private async inModule(): Promise<Hit[]> {
    const dotted = dottedName(this.sought.name ?? "");
    const name = /^\S+\.([\w$]+)$/.exec(dotted)?.[1];
    if (!name) return [];
    const search = new SymbolSearch(this.request, { ...this.sought, name, exact: true, matchCase: true });
    const hits: Hit[] = [];
    for await (const batch of search.unranked(await search.select(), search.query)) {
      for (const { hit } of batch) if (isNamedWithModule(dotted, hit.file.path, hit.symbol)) hits.push(hit);
    }
    for (const engine of hits.length > 0 ? search.engines : []) this.engines.add(engine);
    return hits.sort((a, b) => compareFiles(a.file, b.file));
  }

  /** Says what to try next, and returns the close names. */
  async explainEmptiness(): Promise<string[]> {
    const { request, sought, query, selection } = this;
    if (!selection) return [];
    if (this.otherKinds.size > 0) {
      request.report.add(
        "hint",
        `Nothing has that kind, but these kinds match: ${[...this.otherKinds].sort().join(", ")}.`,
      );
      return [];
    }
    reportUnparsedMention(request, selection, query?.worthParsing ?? Boolean);
    if (!sought.name || !query) return [];
    const { source, files } = selection;
    await reportMissingPacks(request, source, files, (path) =>
      query.worthParsing(codeOf(request, source, path)),
    );
    if (!query.mayDefine) {
      request.report.add("hint", "Every word must be in a symbol's name or doc comment. Try fewer.");
      return [];
    }
    const words = runsOf(sought.name);
    const similar = (await closeDefinitions(request, sought.name, sought)).map(({ symbol }) => symbol);
    if (!similar.some(({ name }) => name === words.at(-1))) await reportMentions(request, selection, words);
    const close = similar.map(qualifiedName);
    if (close.length > 0) request.report.add("hint", `Did you mean ${close.join(", ")}?`);
    return close;
  }

  /** The files to look in, in result order. */
  private async select(): Promise<SourceFile[]> {
    const { request, sought, query, kinds } = this;
    this.selection = await selectCode(request, sought, query?.needles);
    // Every key and heading would swamp a plain listing of a folder.
    const isPlainListing =
      !(query || kinds || sought.language || sought.fileType || sought.filePattern || sought.intent) &&
      !request.access.locate(sought.path).isFile;
    return this.selection.files.filter(({ path }) => !(isPlainListing && isInDocument(path)));
  }

  /** Without a query, in file order. */
  private async *unranked(files: readonly SourceFile[], query?: SymbolQuery): AsyncGenerator<Ranked[]> {
    const { request, kinds } = this;
    const { source } = this.selection as CodeSelection;
    // A search that goes on after a timeout gets further only if what it parses is stored, and so whole.
    const names = request.snapshot?.timedOut ? undefined : query?.names;
    let batches: AsyncGenerator<Loaded<SourceFile, FileSymbols>[]>;
    if (!query) batches = eachSymbols(request, source, files);
    else if (!names) batches = eachSymbolsLikelyFirst(request, source, files, query);
    else
      batches = eachSymbols(request, source, files, {
        mayDefine: query.mayDefine,
        worthParsing: (text, path) =>
          query.worthParsing(text) &&
          !possibleDeclarations(languageOfPath(path, text), text, names).next().done,
        focus: () => ({ names }),
      });
    for await (const batch of batches) {
      const found: Ranked[] = [];
      for (const loaded of batch) {
        for (const [at, symbol] of loaded.value.symbols.entries()) {
          const fit = query?.fit(symbol);
          if (query && !fit) continue;
          if (kinds && !kinds.has(symbol.kind)) {
            this.otherKinds.add(symbol.kind);
            continue;
          }
          const { symbols: _symbols, index: _index, ...hit } = definitionOf(source, loaded, at);
          const rank = (fit?.rank ?? 0) * DEFINITION_RANKS + definitionRank(symbol, loaded.file.path);
          found.push({ rank, hit: fit ? { ...hit, matched: fit.matched } : hit });
          this.engines.add(loaded.engine);
        }
      }
      yield found;
    }
  }
}

interface Ranked {
  rank: number;
  hit: Hit;
}

export type Matched = "exact" | "prefix" | "substring" | "name" | "name and doc" | "doc";

interface Fit {
  /** Lower is better. */
  rank: number;
  matched: Matched;
}

/** What a caller's `name` asks for, with the cheap tests that rule files out first. */
export interface SymbolQuery {
  /** The run of word characters that ends a name; empty for a phrase. */
  name: string;
  needles: Needles;
  worthParsing(text: string): boolean;
  mayDefine?: ((sketch: Sketch) => boolean) | undefined;
  /** Matches every name that fits, both alone and where it is written. Absent if the doc comment counts too. */
  names?: RegExp | undefined;
  fit(symbol: SymbolFact): Fit | undefined;
}

function symbolQuery(written: string, options: { exact: boolean; matchCase: boolean }): SymbolQuery {
  const text = written.trim();
  const isPhrase = !options.exact && /\s/.test(text) && wordsOf(text).length > 0;
  return isPhrase ? phraseQuery(text) : nameQuery(text, options);
}

function nameQuery(text: string, { exact, matchCase }: { exact: boolean; matchCase: boolean }): SymbolQuery {
  const dotted = dottedName(text);
  const dot = dotted.lastIndexOf(".");
  const [owner, member] = [dotted.slice(0, Math.max(0, dot)), dotted.slice(dot + 1)];
  const runs = runsOf(dotted).slice(0, MAX_WORDS);
  const probes = [text, member].map((name) => probeFor(name, exact));

  const fold = (name: string): string => (matchCase ? name : name.toLowerCase());
  const fitterOf = (wanted: string): ((name: string) => Fit | undefined) => {
    const folded = fold(wanted);
    return (name) => {
      if (name === wanted) return EXACT;
      if (name.length < wanted.length) return undefined;
      const own = fold(name);
      if (own === folded) return OTHER_CASE;
      const at = exact ? -1 : own.indexOf(folded);
      return at === -1 ? undefined : at === 0 ? PREFIX : SUBSTRING;
    };
  };
  // A heading or a selector may itself hold what looks like a qualifier.
  const [fitWhole, fitMember] = [fitterOf(text), fitterOf(member)];
  const isOwned = ({ container = "" }: SymbolFact): boolean =>
    owner === "" || fold(`.${container}`).endsWith(fold(`.${owner}`));
  return {
    name: runs.at(-1) ?? "",
    needles: needlesOf(runs, !matchCase, exact),
    worthParsing: holdsAll(runs, !matchCase, exact),
    mayDefine: (sketch) => probes.some((probe) => mayHold(sketch, probe)),
    names: runs.length > 0 ? patternOf(runs.at(-1) as string, !matchCase, exact) : undefined,
    fit(symbol) {
      const whole = fitWhole(symbol.name);
      if (whole || member === text) return whole;
      const fit = fitMember(symbol.name);
      return fit && isOwned(symbol) ? fit : undefined;
    },
  };
}

/** Every word must start a word of the name, of its container or of its doc comment. */
function phraseQuery(text: string): SymbolQuery {
  const all = wordsOf(text);
  const significant = all.filter((word) => !FILLERS.has(word));
  const stems = [...new Set((significant.length > 0 ? significant : all).map(stemOf))].slice(0, MAX_WORDS);
  const holds = (words: readonly string[], stem: string): boolean =>
    words.some((word) => word.startsWith(stem));
  const mentionsAll = holdsAll(stems, true);
  return {
    name: "",
    needles: needlesOf(stems, true),
    worthParsing: mentionsAll,
    fit({ name, container = "", doc = "" }) {
      if (!mentionsAll(`${name} ${container} ${doc}`)) return undefined;
      const own = wordsOf(name);
      const notInName = stems.filter((stem) => !holds(own, stem));
      const notInId = notInName.filter((stem) => !holds(wordsOf(container), stem));
      if (!notInId.every((stem) => holds(wordsOf(doc), stem))) return undefined;
      const isNamed = notInName.length < stems.length;
      // Otherwise every member of a class would match along with it.
      if (!isNamed && notInId.length === 0) return undefined;
      const spare = own.filter((word) => !stems.some((stem) => word.startsWith(stem))).length;
      return {
        rank: notInId.length * 1_000 + notInName.length * 20 + Math.min(spare, 19),
        matched: notInId.length === 0 ? "name" : isNamed ? "name and doc" : "doc",
      };
    },
  };
}

/** A prefix of the word, so that a text filter can look for it: "parsing" finds `parse` and `parser`. */
function stemOf(word: string): string {
  return word.replace(/(?<=.{4})(?:ing|ies|ed|es|e|y)$|(?<=.{2}[^s])s$/, "");
}
