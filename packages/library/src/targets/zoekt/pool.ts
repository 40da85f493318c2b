// `ask` over Zoekt: the index tells which files hold each word, and the likeliest are downloaded and ranked as usual.

import { mainNamesOf, mainTermsOf, priorOf, splitKeywords, wordingOf } from "@dowse/ask";
import type { Arguments, Request } from "@dowse/core";
import { languageOfPath } from "@dowse/languages";
import { compareFiles, isSecretPath, type SourceFile } from "@dowse/sources";
import { parsesFile } from "@dowse/symbols";
import { query } from "@dowse/zoekt";
import type { ZoektFiles } from "./files.ts";

/** As many as `ask` reads without shortlisting. */
const POOL = 400;
/** A word that more files of one server hold tells little alone. */
const COMMON = 5_000;
/** Zoekt's index knows nothing of shorter text. */
const INDEXED_LENGTH = 3;
const LOOK_FIRST = 2;

interface PoolArguments {
  question: string;
  keywords?: string[];
  subQuestions?: string[];
  lookFirst?: string[];
  path?: string;
}

/** `cap` says what was left out, if anything was. */
export async function poolFor(
  request: Request,
  remote: ZoektFiles,
  given: Arguments,
): Promise<{ files: SourceFile[]; cap?: string } | undefined> {
  const {
    question,
    keywords = [],
    subQuestions = [],
    lookFirst = [],
    path,
  } = given as unknown as PoolArguments;
  const place = request.access.locate(path);
  if (place.isFile) return undefined;
  const wording = wordingOf([question, ...subQuestions].join(" "), splitKeywords(keywords));
  const terms = mainTermsOf(wording);
  const indexed = terms.filter(({ needle }) => needle.length >= INDEXED_LENGTH);
  const spelt = (text: string): query.Filter => query.holding({ text, ignoreCase: true });
  const words = (indexed.length > 0 ? indexed : terms).map(({ needle, weight }) => ({
    filter: query.or(spelt(needle), query.pathHolding({ text: needle, ignoreCase: true })),
    weight,
    inPath: needle,
  }));
  const compounds = mainNamesOf(wording).map((spellings) => ({
    filter: query.or(...spellings.map(spelt)),
    weight: 1,
    inPath: spellings[0] as string,
  }));

  const maxFiles = Math.min(COMMON, remote.endpoint.maxCandidates);
  const parses = parsesFile(request, { path });
  const holders = async (filter: query.Filter): Promise<{ files: SourceFile[]; isCommon: boolean }> => {
    const listing = await remote.list(request, place, {}, filter, { maxFiles });
    remote.report(request, {
      ...listing,
      problems: listing.problems.filter((one) => !listing.overLimit.includes(one)),
    });
    const files = remote
      .admit(request, place, {}, listing)
      .filter((file) => parses(file) && !isSecretPath(file.path));
    return { files, isCommon: listing.overLimit.length > 0 };
  };
  const clues = await Promise.all(
    [...words, ...compounds].map(async (clue) => ({ ...clue, ...(await holders(clue.filter)) })),
  );
  // The lists of common words are cut short, but together those words may be rare.
  const common = clues.filter(({ isCommon }) => isCommon);
  const together =
    common.length > 1 ? await holders(query.and(...common.map(({ filter }) => filter))) : undefined;

  const scores = new Map<string, { file: SourceFile; score: number }>();
  const scale = Math.max(1, ...clues.map(({ files }) => files.length));
  for (const { files, weight, inPath } of [
    ...clues,
    { files: together?.files ?? [], weight: 1, inPath: "\0" },
  ]) {
    const worth = weight * Math.log(1 + (2 * scale) / Math.max(1, files.length));
    for (const file of files) {
      const score =
        (scores.get(file.path)?.score ?? 0) + worth * (file.path.toLowerCase().includes(inPath) ? 2 : 1);
      scores.set(file.path, { file, score });
    }
  }
  const isFirst = ({ path: own }: SourceFile): boolean =>
    lookFirst.some((one) => `${own}/`.startsWith(`${one}/`));
  const best = [...scores.values()]
    .map(({ file, score }) => ({
      file,
      score: score * priorOf(file, wording) * (isFirst(file) ? LOOK_FIRST : 1),
    }))
    .sort((a, b) => b.score - a.score || compareFiles(a.file, b.file))
    .slice(0, POOL)
    .map(({ file }) => file);
  request.report.explain(`Zoekt listed ${scores.size} files that hold a word of the question`);

  const unsearchable = (await holders(remote.unsearchable(false))).files.filter((file) =>
    languageOfPath(file.path),
  );
  const files = await remote.download(request, [...new Set([...best, ...unsearchable])].sort(compareFiles));
  if (best.length === scores.size && common.length === 0) return { files };
  const among = `${common.length > 0 ? "at least " : ""}${scores.size}`;
  return { files, cap: `downloaded the likeliest ${best.length} of ${among} files (narrow with path)` };
}
