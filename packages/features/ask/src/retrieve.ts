// From a question's words to ranked passages: shortlist, scan, parse the best files, rank.

import { counted, pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { SymbolFact } from "@dowse/engine";
import type { SourceFile } from "@dowse/sources";
import { eachSymbols } from "@dowse/symbols";
import type { FileSet } from "./file-set.ts";
import { recentChanges } from "./history.ts";
import { pointersIn } from "./pointers.ts";
import { commitSimilarityOf } from "./rank/commits.ts";
import { type RankContext, type ScoredFile, scoreFiles } from "./rank/files.ts";
import { type Document, documentOf } from "./rank/passages.ts";
import { type ScannedFile, statisticsOf } from "./rank/statistics.ts";
import { holdersOf, type Reach, shortlist } from "./shortlist.ts";
import { Quotes } from "./words/quotes.ts";
import { SURE, TermScanner } from "./words/scanner.ts";
import type { Term } from "./words/terms.ts";
import { isReport, type Wording } from "./words/wording.ts";

/** What is known about one question so far. */
export class Retrieval {
  /** The files parsed so far, best first. */
  readonly documents: Document[] = [];

  private constructor(
    private readonly request: Request,
    readonly set: FileSet,
    readonly context: RankContext,
    /** The files that match and have not been parsed, best first. */
    public unparsed: ScoredFile[],
    /** How many files were scanned, if others that may match were not. */
    readonly cutAt: number | undefined,
  ) {}

  static async scan(request: Request, set: FileSet, wording: Wording, reach: Reach = {}): Promise<Retrieval> {
    const scanner = new TermScanner(wording.terms);
    const finders = { scanner, quotes: new Quotes(wording) };
    const [changes, pointers, { files: likeliest, isCut, rarities }] = await Promise.all([
      isReport(wording) ? recentChanges(request, set.source) : [],
      pointersIn(request, set, wording.text),
      shortlist(request, set, wording, scanner, reach),
    ]);
    const files = [...new Set([...set.files.filter(({ path }) => pointers.has(path)), ...likeliest])];
    request.report.explain(`shortlisted ${files.length} of ${counted(set.files.length, "file")}`);
    const pause = pacer(request.signal);
    const scanned: ScannedFile[] = [];
    const scanAll = async (some: readonly SourceFile[]): Promise<void> => {
      for (const file of some) {
        const one = scanFile(set, finders, file);
        if (one) scanned.push(one);
        await pause();
      }
    };
    // That a word has no hit is a claim about every file, so the others are searched before it is made.
    const unsettled: number[] = [];
    await request.report.untilDeadline(async () => {
      await scanAll(files);
      if (set.isSmall || reach.everyFile) return;
      const claimed = wording.keywords.filter(({ isGiven }) => isGiven || !isReport(wording));
      for (const index of new Set(claimed.flatMap(({ terms }) => terms))) {
        const term = wording.terms[index] as Term;
        const holds = ({ hits }: ScannedFile): boolean =>
          hits.some((hit) => hit.term === index && hit.strength >= SURE);
        if (term.weight < 1 || scanned.some(holds)) continue;
        const holders = await holdersOf(request, set, term);
        if (holders) await scanAll(holders.filter((file) => !scanned.some((one) => one.file === file)));
        else unsettled.push(index);
      }
    });
    const statistics = statisticsOf(scanned, wording, finders, rarities);
    for (const term of unsettled) statistics.found[term] = true;
    const commitSimilarity = commitSimilarityOf(changes, wording.terms, scanner);
    const context = { ...statistics, ...finders, wording, pointers, commitSimilarity };
    const scored = scoreFiles(scanned, context).filter(
      ({ file, hits, path }) =>
        reach.everyFile || hits.length > 0 || path.name > 0 || pointers.has(file.path),
    );
    request.report.explain(
      `scanned them for ${wording.terms.map(({ stem }) => stem).join(", ")}; ${scored.length} match`,
    );
    return new Retrieval(request, set, context, scored, isCut ? files.length : undefined);
  }

  /** Parses the next best files, up to so many and until they add up to `bytes`. */
  async parseBest(count: number, bytes: number): Promise<void> {
    let room = bytes;
    const best = this.unparsed.slice(0, count).filter(({ text }) => {
      const fits = room > 0;
      room -= Math.min(text.length, bytes / 8);
      return fits;
    });
    this.unparsed = this.unparsed.slice(best.length);
    this.documents.push(...(await this.parse(best)));
  }

  /** Files that a lead points to, which need not match the question. */
  async open(files: readonly SourceFile[]): Promise<Document[]> {
    const { set, context } = this;
    const scanned = files.flatMap((file) => scanFile(set, context, file) ?? []);
    return this.parse(scoreFiles(scanned, context));
  }

  private async parse(files: readonly ScoredFile[]): Promise<Document[]> {
    const { source } = this.set;
    const symbols = new Map<string, readonly SymbolFact[]>();
    // Past the deadline, the rest are still ranked, as plain text.
    const wanted = files.map(({ file }) => file);
    await this.request.report.untilDeadline(async () => {
      for await (const batch of eachSymbols(this.request, source, wanted))
        for (const { file, value } of batch) symbols.set(file.path, value.symbols);
    });
    return files.map((one) => documentOf(one, source.shown(one.file.path), symbols.get(one.file.path)));
  }
}

function scanFile(
  set: FileSet,
  { scanner, quotes }: Pick<RankContext, "scanner" | "quotes">,
  file: SourceFile,
): ScannedFile | undefined {
  const text = set.read(file);
  if (!text) return undefined;
  const hits = scanner.hitsIn(text);
  const { wordCount } = scanner;
  return {
    file,
    text,
    wordCount,
    hits,
    mentions: quotes.mentionsIn(text),
    pairings: quotes.pairingsIn(hits),
  };
}
