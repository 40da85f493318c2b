import { type Span, touches } from "@dowse/base";
import type { Edit } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import { lastStartingBy, type TreeNode } from "../syntax/tree.ts";
import type { Choice, Chooser } from "./choose.ts";
import type { Attempt } from "./draft.ts";
import type { PatternMatch } from "./match.ts";
import { isSound, type Trial, verify } from "./verify.ts";

/** A match and the stretch that its text replaces, which a rule's fix may widen. */
export interface RewriteTrial extends Span {
  match: PatternMatch;
  chooser: Chooser;
  choice?: Choice;
}

/** Once this much text has been parsed for one file, no draft is given a parse of its own. */
const MAX_PARSED_CHARACTERS = 2 ** 19;

/**
 * Runs each candidate's chooser to its choice, trying all pending drafts in one parse. A draft whose failure may be
 * another's fault, as the parser's recovery from an error can reach far, is tried again alone. Trials are in order.
 */
export function runTrials(
  candidates: readonly RewriteTrial[],
  original: { root: TreeNode; errors(): Span[] },
  parse: (text: string) => Pick<Trial, "root" | "errors">,
  language: Language,
): void {
  const pending = new Map<RewriteTrial, Attempt>();
  const alone = new Set<RewriteTrial>();
  const advance = (candidate: RewriteTrial, next: IteratorResult<Attempt, Choice>): void => {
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
    const together = canIsolate ? waiting.filter((one) => !alone.has(one)) : waiting;
    const batch = together.length > 0 ? together : waiting.slice(0, 1);
    const edits = batch.map((one) => ({ ...one, text: (pending.get(one) as Attempt).draft.text }));
    const { text, moved } = applied(original.root, edits);
    const trial = { ...parse(text), moved };
    for (const candidate of batch) {
      const attempt = pending.get(candidate) as Attempt;
      const offset = moved(candidate.end) - attempt.draft.text.length;
      const verdict = verify(candidate.match, attempt, offset, trial, language);
      // Where the grammar could not read the code before, an error says nothing about the draft.
      if (verdict.error && original.errors().some((error) => touches(error, candidate)))
        verdict.error = undefined;
      const isClean = isSound(verdict) && verdict.split.size + verdict.misbracketed.length === 0;
      const mayBeUpset =
        (trial.errors.length > 0 && trial.errors.length > original.errors().length) ||
        (verdict.brokenParent && verdict.split.size === 0);
      if (canIsolate && batch.length > 1 && !isClean && mayBeUpset) alone.add(candidate);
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
