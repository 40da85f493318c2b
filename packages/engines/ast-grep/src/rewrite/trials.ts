import type { Edit } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import type { Attempt, Choice, Chooser } from "./choose.ts";
import type { Match } from "./match.ts";
import { lastStartingBy, type Span, type TreeNode, touches } from "./tree.ts";
import { isSound, type Trial, verify } from "./verify.ts";

/** A match and the stretch that its text replaces, which a rule's fix may widen. */
export interface Candidate extends Span {
  match: Match;
  chooser: Chooser;
  choice?: Choice;
}

/** Once this much text has been parsed for one file, no draft is given a parse of its own. */
const MAX_PARSED_CHARACTERS = 2 ** 20;

/**
 * Runs each candidate's chooser to its choice, trying all pending drafts in one parse. A draft whose failure may be
 * another's fault is put off: first until the rest are done, and then to be tried alone. Candidates are in order.
 */
export function runTrials(
  candidates: readonly Candidate[],
  original: Pick<Trial, "root" | "errors">,
  parse: (text: string) => Pick<Trial, "root" | "errors">,
  language: Language,
): void {
  const pending = new Map<Candidate, Attempt>();
  const putOff = new Map<Candidate, number>();
  const timesPutOff = (candidate: Candidate): number => putOff.get(candidate) ?? 0;
  const advance = (candidate: Candidate, next: IteratorResult<Attempt, Choice>): void => {
    if (!next.done) pending.set(candidate, next.value);
    else {
      candidate.choice = next.value;
      pending.delete(candidate);
    }
  };
  for (const candidate of candidates) advance(candidate, candidate.chooser.next());

  for (let parsed = 0; pending.size > 0; parsed += original.root.source.length) {
    const canIsolate = parsed < MAX_PARSED_CHARACTERS;
    const waiting = [...pending.keys()];
    const turn = [0, 1, 2].find((times) => waiting.some((one) => timesPutOff(one) === times));
    const batch = canIsolate
      ? waiting.filter((one) => timesPutOff(one) === turn).slice(0, turn === 2 ? 1 : undefined)
      : waiting;
    const { text, moved } = applied(
      original.root,
      batch.map((one) => ({
        start: one.start,
        end: one.end,
        text: (pending.get(one) as Attempt).draft.text,
      })),
    );
    const trial = { ...parse(text), moved };
    const places = batch.map((one) => {
      const end = moved(one.end);
      return { start: end - (pending.get(one) as Attempt).draft.text.length, end };
    });
    for (const [index, candidate] of batch.entries()) {
      const { draft, bracketed } = pending.get(candidate) as Attempt;
      const verdict = verify(
        candidate.match,
        draft,
        (places[index] as Span).start,
        bracketed,
        trial,
        language,
      );
      // Where the grammar could not read the code before, an error says nothing about the draft.
      if (original.errors.some((error) => touches(error, candidate))) verdict.error = undefined;
      const trouble = verdict.error ?? (verdict.split.size === 0 ? verdict.brokenParent : undefined);
      const isShared = [places[index - 1], places[index + 1]].some(
        (other) => other && trouble && touches(other, trouble),
      );
      // The parser's recovery from an error can misread code well beyond it.
      const isUpset =
        !verdict.error &&
        (!isSound(verdict) || verdict.split.size + verdict.misbracketed.length > 0) &&
        trial.errors.length > original.errors.length;
      if (canIsolate && batch.length > 1 && (isShared || isUpset))
        putOff.set(candidate, timesPutOff(candidate) + 1);
      else advance(candidate, candidate.chooser.next(verdict));
    }
  }
}

function applied({ source }: TreeNode, edits: readonly Edit[]): Pick<Trial, "moved"> & { text: string } {
  let [text, copied] = ["", 0];
  const untouched: (Span & { shift: number })[] = [];
  for (const edit of edits) {
    text += source.slice(copied, edit.start) + edit.text;
    copied = edit.end;
    untouched.push({ start: copied, end: source.length, shift: text.length - copied });
  }
  return {
    text: text + source.slice(copied),
    moved: (offset) => offset + (lastStartingBy(untouched, offset)?.shift ?? 0),
  };
}
