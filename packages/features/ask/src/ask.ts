import { counted, DowseError, hasCode, isWithin } from "@dowse/base";
import { aside, type Request } from "@dowse/core";
import { noteUnseen } from "@dowse/core/planner";
import type { SourceFile } from "@dowse/sources";
import { composeAnswer } from "./answer.ts";
import { FileSet, locateOpenly } from "./file-set.ts";
import { type Findings, investigate, type Question } from "./investigate.ts";
import type { AskInput, AskOutput } from "./operation.ts";
import { SHARPNESS } from "./rank/model.ts";
import { byScore } from "./rank/rank.ts";
import type { Reranker } from "./reranker.ts";
import { Retrieval } from "./retrieve.ts";
import { SURE } from "./words/scanner.ts";
import { splitKeywords, wordingOf } from "./words/wording.ts";

/** With fewer matching files than this, `lookFirst` is too narrow to trust. */
const ENOUGH_FILES = 5;
/** Once widened, passages from `lookFirst` still go ahead of equals from elsewhere. */
const ELSEWHERE = 0.85;

type FindReranker = (request: Request) => Promise<Reranker | undefined>;

export async function runAsk(
  input: AskInput,
  given: Request,
  findReranker: FindReranker,
): Promise<AskOutput> {
  // An answer may go to a model or the judge, so even the terminal draws on no secret file.
  const request = { ...given, access: given.access.withoutSecrets() };
  const keywords = splitKeywords(input.keywords ?? []);
  const question: Question = { text: input.question, keywords };
  const subQuestions = (input.subQuestions ?? []).map((text) => ({ text, keywords: [] }));
  if (wordingOf(question.text, keywords).terms.length === 0) {
    const hint = "Say what the code does or deals with, or give keywords.";
    throw new DowseError("bad_input", "The question has no word to look for", hint);
  }

  const whole = await FileSet.of(request, { path: input.path });
  const isFirst = input.lookFirst && placesTest(request, whole, input.lookFirst);
  const set = isFirst ? await narrowed(request, whole, isFirst, question) : whole;
  const { findings, judge } = await withReranker(request, findReranker, async (reranker) => {
    const all: Findings[] = [];
    for (const one of [question, ...subQuestions]) all.push(await investigate(request, set, one, reranker));
    return all;
  });
  if (isFirst && set === whole) for (const one of findings) favour(one, isFirst);
  const answer = await composeAnswer(input, findings as [Findings, ...Findings[]], judge, request);
  if (answer.passages.length === 0) await noteUnseen(request, { path: input.path });
  return answer;
}

function favour({ ranked, chances }: Findings, isFirst: (file: SourceFile) => boolean): void {
  const elsewhere = ranked.filter(({ document }) => !isFirst(document.file));
  for (const candidate of elsewhere) candidate.score *= ELSEWHERE;
  for (const path of new Set(elsewhere.map(({ document }) => document.shown)))
    chances.set(path, (chances.get(path) ?? 0) * ELSEWHERE ** SHARPNESS);
  ranked.sort(byScore);
}

/** If there is a reranker and it fails, the work is done again without it, so that no answer is half reranked. */
async function withReranker(
  request: Request,
  findReranker: FindReranker,
  work: (reranker?: { model: Reranker; signal: AbortSignal }) => Promise<Findings[]>,
): Promise<{ findings: Findings[]; judge?: string }> {
  const { timeoutMs } = request.options;
  try {
    const model = await findReranker(request);
    if (model) {
      // Half of the call's time is kept for answering without it.
      const { signal } = aside(request, timeoutMs && timeoutMs / 2);
      return { findings: await work({ model, signal }), judge: model.name };
    }
  } catch (error) {
    request.signal.throwIfAborted();
    if (!(error instanceof DowseError)) throw error;
    request.report.add(
      "fallback",
      `The judge failed, so this is the offline ranking: ${error.message}. ${error.hint}`,
    );
  }
  return { findings: await work() };
}

/** `lookFirst` is a guess, so a path that is not there is no error. */
function placesTest(
  request: Request,
  { source }: FileSet,
  written: readonly string[],
): (file: SourceFile) => boolean {
  const paths = written.flatMap((one) => {
    try {
      const place = locateOpenly(request, one);
      return place.source.root === source.root ? [place.path] : [];
    } catch (error) {
      if (!hasCode(error, "bad_path")) throw error;
      request.report.add("interpretation", `lookFirst: ${error.message}.`);
      return [];
    }
  });
  return (file) => paths.some((path) => isWithin(file.path, path));
}

async function narrowed(
  request: Request,
  whole: FileSet,
  isFirst: (file: SourceFile) => boolean,
  { text, keywords }: Question,
): Promise<FileSet> {
  const set = whole.within(isFirst);
  const wording = wordingOf(text, keywords);
  const { unparsed } = await Retrieval.scan(request, set, wording);
  const matching = unparsed.filter(({ hits }) =>
    hits.some(({ term, strength }) => strength >= SURE && wording.terms[term]?.weight === 1),
  );
  if (matching.length >= ENOUGH_FILES) return set;
  request.report.add(
    "interpretation",
    `Only ${counted(matching.length, "file")} in lookFirst matched, so the search was widened to the whole root.`,
  );
  return whole;
}
