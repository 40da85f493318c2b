import { DowseError } from "@dowse/base";
import type { Filters, Request } from "@dowse/core";
import { MAX_PARSED_BYTES } from "@dowse/engine";
import { compareFiles, readListedText, type SourceFile } from "@dowse/sources";
import { type Definition, definitionOf, definitionRank, isInDocument } from "../definition.ts";
import { eachSymbols } from "../facts/facts.ts";
import { eachSymbolsLikelyFirst } from "../facts/likely-first.ts";
import { reportMissingPacks } from "../facts/missing-packs.ts";
import { type CodeSelection, selectCode, unparsedMention } from "../facts/select-code.ts";
import { reportMentions } from "../lookup/mentions.ts";
import { isNamedWithModule } from "../lookup/module-name.ts";
import { closeDefinitions } from "../lookup/suggest.ts";
import { dottedName, runsOf } from "../names.ts";
import { qualifiedName } from "../symbol-ids.ts";
import { LOOSE_RANK, type Matched, type SymbolQuery, symbolQuery } from "./symbol-query.ts";

export interface SymbolRequest extends Filters {
  name?: string | undefined;
  kinds?: readonly string[] | undefined;
  exact: boolean;
  matchCase: boolean;
}

/** A definition without the rest of its file's symbols, which must not be kept for every hit. */
export type Hit = Omit<Definition, "symbols" | "index"> & { matched?: Matched };

/** Languages disagree on what to call these. */
const KIN: Record<string, string[]> = {
  variable: ["constant"],
  field: ["property"],
  property: ["field"],
  module: ["namespace"],
  namespace: ["module"],
};

/** A search goes through the files in result order, and can stop after each so many. */
const FILES_A_STEP = 500;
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
    const kinds = sought.kinds?.flatMap((names) => names.toLowerCase().split(/[\s,]+/));
    this.kinds =
      kinds &&
      new Set(kinds.flatMap((kind) => [kind, ...(Object.hasOwn(KIN, kind) ? (KIN[kind] ?? []) : [])]));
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
    const collect = async (narrowed: SymbolQuery, least: number): Promise<void> => {
      for (let next = 0; next < files.length; next += FILES_A_STEP) {
        if (best.length >= count && best.filter(({ rank }) => rank <= least).length >= count) return;
        for await (const batch of this.unranked(files.slice(next, next + FILES_A_STEP), narrowed)) {
          for (const ranked of batch) if (ranked.rank >= least) best.push(ranked);
          if (best.length > count * 4) best = keepBest();
        }
      }
    };
    try {
      // Far fewer files have a common name as a whole word, and they often fill the page.
      const startsWithExact = query.mayDefine && !sought.exact && files.length > FILES_A_STEP;
      if (startsWithExact) await collect(symbolQuery(sought.name as string, { ...sought, exact: true }), 0);
      await collect(query, startsWithExact ? LOOSE_RANK * DEFINITION_RANKS : 0);
    } catch (error) {
      if (error instanceof DowseError && error.code === "timeout") yield keepBest().map(({ hit }) => hit);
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
    if (this.otherKinds.size > 0) {
      request.report.add(
        "hint",
        `Nothing has that kind, but these kinds match: ${[...this.otherKinds].sort().join(", ")}.`,
      );
      return [];
    }
    const elsewhere = selection && unparsedMention(selection, query?.worthParsing ?? (() => true));
    if (elsewhere) request.report.add("left_out", elsewhere);
    if (!sought.name || !query) return [];
    if (selection) {
      const { source, files, encoding } = selection;
      await reportMissingPacks(request, source, files, (path) =>
        query.worthParsing(readListedText(source.absolute(path), MAX_PARSED_BYTES, encoding) ?? ""),
      );
    }
    if (!query.mayDefine) {
      request.report.add("hint", "Every word must be in a symbol's name or doc comment. Try fewer.");
      return [];
    }
    if (selection) await reportMentions(request, selection, runsOf(sought.name));
    const close = (await closeDefinitions(request, sought.name, sought)).map(({ symbol }) =>
      qualifiedName(symbol),
    );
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
    const batches =
      query && !names
        ? eachSymbolsLikelyFirst(request, source, files, query)
        : eachSymbols(request, source, files, { ...query, focus: names && (() => ({ names })) });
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
