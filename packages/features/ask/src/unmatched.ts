// Keywords that the code does not hold, and what it holds instead. Pure.
import { editDistance, wordsOf } from "@dowse/symbols";
import type { Retrieval } from "./retrieve.ts";
import { isReport, type Keyword } from "./words/wording.ts";

const NEAREST = 3;

export function unmatchedOf({ context, documents, unparsed }: Retrieval): Keyword[] {
  const { wording, found } = context;
  return wording.keywords.filter(({ terms, words, isName, isGiven, text }) => {
    // A report is full of its writer's own names.
    if (isReport(wording) && !isGiven) return false;
    if (terms.some((term) => !found[term] && wording.terms[term]?.weight === 1)) return true;
    if (!isName || words.length === 1 || /[\s.:#>]/.test(text)) return false;
    const pattern = new RegExp(words.join("[_-]?"), "i");
    return ![...documents, ...unparsed].some((one) => pattern.test(one.text) || pattern.test(one.file.path));
  });
}

/** Names in the parsed files, and else words in the scanned ones, that look like the keyword. Closest first. */
export function nearestNames({ words, isName }: Keyword, { documents, context }: Retrieval): string[] {
  const written = words.join("");
  const slack = slackFor(written) + (isName ? 1 : 0);
  const costs = new Map<string, number>();
  for (const name of new Set(documents.flatMap(({ symbols }) => symbols.map((symbol) => symbol.name)))) {
    if (!isName && Math.abs(name.length - written.length) > slack + 1) continue;
    const own = wordsOf(name);
    const distance = editDistance(written, own.join(""), slack);
    const shared = words.filter((word) => own.includes(word)).length / Math.max(words.length, own.length);
    if (distance <= slack) costs.set(name, distance);
    else if (isName && shared >= 0.5) costs.set(name, slack + 2 - shared);
  }
  const names = [...costs]
    .sort(([a, costA], [b, costB]) => costA - costB || (a < b ? -1 : 1))
    .map(([name]) => name);
  return (names.length > 0 ? names : spellingsOf(written, context.scanner.vocabulary)).slice(0, NEAREST);
}

/** By misspelt word, the one word of the code that it is a slip away from. */
export function correctionsOf({ context: { wording, found, scanner } }: Retrieval): Map<string, string> {
  return new Map(
    wording.terms.flatMap(({ word }, term) => {
      if (found[term]) return [];
      // A short English word is a slip away from too many others.
      const isInName = wording.keywords.some(({ isName, terms }) => isName && terms.includes(term));
      if (word.length < (isInName ? 5 : 6)) return [];
      const [only] = spellingsOf(word, scanner.vocabulary).filter(
        (other) => editDistance(word, other, 1) === 1,
      );
      return only ? [[word, only] as const] : [];
    }),
  );
}

function spellingsOf(word: string, vocabulary: readonly string[]): string[] {
  const slack = slackFor(word);
  return vocabulary
    .filter(
      (other) => other[0] === word[0] && other !== word && Math.abs(other.length - word.length) <= slack,
    )
    .map((other) => ({ other, distance: editDistance(word, other, slack) }))
    .filter(({ distance }) => distance <= slack)
    .sort(
      (a, b) => a.distance - b.distance || b.other.length - a.other.length || (a.other < b.other ? -1 : 1),
    )
    .map(({ other }) => other);
}

function slackFor(word: string): number {
  return word.length < 5 ? 0 : word.length < 10 ? 1 : 2;
}
