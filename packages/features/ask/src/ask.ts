import { DowseError, isWithin } from "@dowse/base";
import { type Call, counted } from "@dowse/core";
import { isSecretPath, type SourceFile } from "@dowse/sources";
import { composeAnswer } from "./answer.ts";
import { FileSet, locateOpenly } from "./file-set.ts";
import { type Findings, investigate, type Judging, type Question } from "./investigate.ts";
import { findKey, judgeSettings } from "./judge/settings.ts";
import type { AskInput, AskOutput } from "./operation.ts";
import { byScore } from "./rank/rank.ts";
import { Retrieval } from "./retrieve.ts";
import { SURE } from "./words/scanner.ts";
import { splitKeywords, wordingOf } from "./words/terms.ts";

/** With fewer matching files than this, `lookFirst` is too narrow to trust. */
const ENOUGH_FILES = 5;
/** Once widened, passages from `lookFirst` still go ahead of equals from elsewhere. */
const ELSEWHERE = 0.85;

export async function runAsk(input: AskInput, call: Call): Promise<AskOutput> {
  const keywords = splitKeywords(input.keywords ?? []);
  const question: Question = { text: input.question, keywords };
  const subQuestions = (input.subQuestions ?? []).map((text) => ({ text, keywords: [] }));
  if (wordingOf(question.text, keywords).terms.length === 0) {
    const hint = "Say what the code does or deals with, or give keywords.";
    throw new DowseError("bad_input", "The question has no word to look for", hint);
  }

  const whole = await FileSet.of(call, { path: input.path });
  const isFirst = input.lookFirst && placesTest(call, whole, input.lookFirst);
  const set = isFirst ? await narrowed(call, whole, isFirst, question) : whole;
  const { findings, judge } = await withJudge(call, async (judging) => {
    const all: Findings[] = [];
    for (const one of [question, ...subQuestions]) all.push(await investigate(call, set, one, judging));
    return all;
  });
  for (const { ranked } of isFirst && set === whole ? findings : []) {
    for (const candidate of ranked) if (!isFirst?.(candidate.document.file)) candidate.score *= ELSEWHERE;
    ranked.sort(byScore);
  }
  for (const path of call.skipped.keys()) if (isSecretPath(path)) call.skipped.delete(path);
  return composeAnswer(input, findings as [Findings, ...Findings[]], judge, call);
}

/** If the judge is on and fails, the work is done again without it, so that no answer is half judged. */
async function withJudge(
  call: Call,
  work: (judging?: Judging) => Promise<Findings[]>,
): Promise<{ findings: Findings[]; judge?: string }> {
  const { host } = call.workspace;
  const { timeoutMs } = call.options;
  try {
    const found = findKey(host);
    if (found) {
      const judge = new (await import("./judge/jev.ts")).Jev(judgeSettings(host), found.key);
      // Half of the call's time is kept for answering without it.
      const signal = timeoutMs
        ? AbortSignal.any([call.signal, AbortSignal.timeout(Math.ceil(timeoutMs / 2))])
        : call.signal;
      return { findings: await work({ judge, signal }), judge: judge.name };
    }
  } catch (error) {
    call.signal.throwIfAborted();
    if (!(error instanceof DowseError)) throw error;
    call.warn(`The judge failed, so this is the offline ranking: ${error.message}. ${error.hint}`);
  }
  return { findings: await work() };
}

/** `lookFirst` is a guess, so a path that is not there is no error. */
function placesTest(
  call: Call,
  { source }: FileSet,
  written: readonly string[],
): (file: SourceFile) => boolean {
  const paths = written.flatMap((one) => {
    try {
      const place = locateOpenly(call, one);
      return place.source.root === source.root ? [place.path] : [];
    } catch (error) {
      if (!(error instanceof DowseError && error.code === "bad_path")) throw error;
      call.warn(`lookFirst: ${error.message}.`);
      return [];
    }
  });
  return (file) => paths.some((path) => isWithin(file.path, path));
}

async function narrowed(
  call: Call,
  whole: FileSet,
  isFirst: (file: SourceFile) => boolean,
  { text, keywords }: Question,
): Promise<FileSet> {
  const set = whole.within(isFirst);
  const { unparsed, wording } = await Retrieval.scan(call, set, wordingOf(text, keywords));
  const matching = unparsed.filter(({ hits }) =>
    hits.some(({ term, strength }) => strength >= SURE && wording.terms[term]?.weight === 1),
  );
  if (matching.length >= ENOUGH_FILES) return set;
  call.warn(
    `Only ${counted(matching.length, "file")} in lookFirst matched, so the search was widened to the whole root.`,
  );
  return whole;
}
