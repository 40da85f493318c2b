import { quote } from "../syntax/job.ts";
import type { TreeNode } from "../syntax/tree.ts";
import { type Attempt, type Indentation, RESULT, writeDraft } from "./draft.ts";
import { type Additions, isOptional, LAYOUT_STYLES, layOut } from "./layout.ts";
import type { PatternMatch } from "./match.ts";
import { isSound, type Verification } from "./verify.ts";

/** The text for a match, or why it is left as it is. Text with a syntax error is only for a caller that allows it. */
export type Choice = { text: string; hasError?: boolean } | { reason: string };

/** It yields each attempt and is given the verdict, so that one parse of a file can judge all of its matches. */
export type Chooser<Result = Choice> = Generator<Attempt, Result, Verification>;

/** Finds the best text for a match that keeps all that its pattern does not name, with the same meaning. */
export function* choose(match: PatternMatch, indentation: Indentation): Chooser {
  const tried = new Set<string>();
  let refusal: Choice | undefined;
  for (const style of LAYOUT_STYLES) {
    const additions = layOut(match, style);
    if ("homeless" in additions) return refusal ?? wouldLose(additions.homeless, match);
    const plain = writeDraft(match, additions, new Set(), indentation);
    if (plain.text === match.node.text) return { text: plain.text };
    if (tried.has(plain.text)) continue;
    tried.add(plain.text);

    const { draft, verdict } = yield* addBrackets(match, additions, indentation);
    if (isSound(verdict)) return { text: draft.text };
    const code = plain.carried.find(({ node }) => !node.isComment && !isOptional(node))?.node;
    if (code && (verdict.error || verdict.misplaced)) refusal ??= wouldLose(code, match);
    else if (verdict.error) refusal = { text: plain.text, hasError: true };
    else refusal ??= verdict.misplaced ? wouldLose(verdict.misplaced, match) : wouldRegroup(verdict, match);
  }
  return refusal as Choice;
}

/** Brackets each piece that comes apart without them, and then takes away those that later ones made needless. */
function* addBrackets(
  match: PatternMatch,
  additions: Additions[],
  indentation: Indentation,
): Chooser<Attempt & { verdict: Verification }> {
  function* attempt(pieces: number[]): Chooser<Attempt & { verdict: Verification }> {
    const bracketed = new Set(pieces);
    const draft = writeDraft(match, additions, bracketed, indentation);
    return { draft, bracketed, verdict: yield { draft, bracketed } };
  }

  let best = yield* attempt([]);
  const hadError = best.verdict.error !== undefined;
  const tried = new Set<number>();
  const untried = (): number | undefined => suspects(best).find((piece) => !tried.has(piece));
  for (let piece = untried(); piece !== undefined; piece = untried()) {
    tried.add(piece);
    const next = yield* attempt([...best.bracketed, piece]);
    const { misbracketed, error } = next.verdict;
    const helps = !error || (best.verdict.error !== undefined && best.verdict.split.has(piece));
    if (helps && misbracketed.length === 0) best = next;
  }
  for (const piece of [...best.bracketed].slice(0, hadError ? undefined : -1)) {
    const next = yield* attempt([...best.bracketed].filter((other) => other !== piece));
    if (isSound(next.verdict) && next.verdict.split.size <= best.verdict.split.size) best = next;
  }
  return best;
}

/** The pieces that may need brackets. After a syntax error the tree cannot be trusted to show which. */
function suspects({ draft, verdict }: Attempt & { verdict: Verification }): number[] {
  const others = verdict.error ? [...draft.pieces.keys()] : verdict.brokenParent ? [RESULT] : [];
  return draft.text.trim() === "" ? [] : [...verdict.split.keys(), ...others];
}

function wouldLose(node: TreeNode, { gaps }: PatternMatch): Choice {
  const { unnamed = [] } = gaps.find((gap) => gap.unnamed.includes(node)) ?? {};
  const end = node.isComment ? node.end : (unnamed.at(-1) ?? node).end;
  return { reason: `the replacement has no place for ${quote(node.source.slice(node.start, end))}` };
}

function wouldRegroup({ split }: Verification, { template }: PatternMatch): Choice {
  const [piece = RESULT] = [...split].find(([, state]) => state === "broken") ?? [];
  return {
    reason:
      piece === RESULT || split.get(RESULT) === "broken"
        ? "the result would change how the code around it is read"
        : `${template[piece]?.text} would not stay in one piece`,
  };
}
