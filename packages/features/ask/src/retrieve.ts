// From a question's words to ranked passages: shortlist, scan, parse the best files, rank.

import { counted, pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import type { FileFacts } from "@dowse/engine";
import type { SourceFile } from "@dowse/sources";
import { eachFacts } from "@dowse/symbols";
import type { FileSet } from "./file-set.ts";
import {
  type ScannedFile,
  type ScoredFile,
  scoreFiles,
  statisticsOf,
  type TermStatistics,
} from "./rank/files.ts";
import { type Document, documentOf } from "./rank/passages.ts";
import { holdersOf, type Reach, shortlist } from "./shortlist.ts";
import { Scanner, SURE } from "./words/scanner.ts";
import type { Wording } from "./words/terms.ts";

/** What is known about one question so far. */
export class Retrieval {
  /** The files parsed so far, best first. */
  readonly documents: Document[] = [];

  private constructor(
    private readonly request: Request,
    readonly set: FileSet,
    readonly wording: Wording,
    readonly scanner: Scanner,
    readonly statistics: TermStatistics,
    /** The files that match and have not been parsed, best first. */
    public unparsed: ScoredFile[],
    /** How many files were scanned, if others that may match were not. */
    readonly cutAt: number | undefined,
  ) {}

  static async scan(request: Request, set: FileSet, wording: Wording, reach: Reach = {}): Promise<Retrieval> {
    const scanner = new Scanner(wording.terms);
    const { files, isCut, rarities } = await shortlist(request, set, wording, scanner, reach);
    request.report.explain(`shortlisted ${files.length} of ${counted(set.files.length, "file")}`);
    const pause = pacer(request.signal);
    const scanned: ScannedFile[] = [];
    const scanAll = async (some: readonly SourceFile[]): Promise<void> => {
      for (const file of some) {
        const one = scanFile(set, scanner, file);
        if (one) scanned.push(one);
        await pause();
      }
    };
    // That a word has no hit is a claim about every file, so the others are searched before it is made.
    const unsettled: number[] = [];
    await request.report.untilDeadline(async () => {
      await scanAll(files);
      for (const [index, term] of set.isSmall || reach.everyFile ? [] : wording.terms.entries()) {
        const holds = ({ hits }: ScannedFile): boolean =>
          hits.some((hit) => hit.term === index && hit.strength >= SURE);
        if (term.weight < 1 || term.isGuess || scanned.some(holds)) continue;
        const holders = await holdersOf(request, set, term);
        if (holders) await scanAll(holders.filter((file) => !scanned.some((one) => one.file === file)));
        else unsettled.push(index);
      }
    });
    const statistics = statisticsOf(scanned, wording, scanner, rarities);
    for (const term of unsettled) statistics.found[term] = true;
    const scored = scoreFiles(scanned, wording, scanner, statistics).filter(
      ({ hits, path }) => reach.everyFile || hits.length > 0 || path.name > 0,
    );
    request.report.explain(
      `scanned them for ${wording.terms.map(({ stem }) => stem).join(", ")}; ${scored.length} match`,
    );
    return new Retrieval(
      request,
      set,
      wording,
      scanner,
      statistics,
      scored,
      isCut ? files.length : undefined,
    );
  }

  get weights(): number[] {
    return this.statistics.weights;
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
    const { set, scanner, wording, statistics } = this;
    const scanned = files.flatMap((file) => scanFile(set, scanner, file) ?? []);
    return this.parse(scoreFiles(scanned, wording, scanner, statistics));
  }

  private async parse(files: readonly ScoredFile[]): Promise<Document[]> {
    const { source } = this.set;
    const facts = new Map<string, FileFacts>();
    // Past the deadline, the rest are still ranked, as plain text.
    await this.request.report.untilDeadline(async () => {
      for await (const batch of eachFacts(
        this.request,
        source,
        files.map(({ file }) => file),
      ))
        for (const { file, value } of batch) facts.set(file.path, value);
    });
    return files.map((one) => documentOf(one, source.shown(one.file.path), facts.get(one.file.path)));
  }
}

function scanFile(set: FileSet, scanner: Scanner, file: SourceFile): ScannedFile | undefined {
  const text = set.read(file);
  return text ? { file, text, hits: scanner.hitsIn(text), wordCount: scanner.wordCount } : undefined;
}
