import { counted, groupBy } from "@dowse/base";
import type { Style } from "@dowse/core";
import type { AskInput, AskOutput, RunnerUp, ShownPassage } from "./operation.ts";
import { WEAK } from "./rank/model.ts";

export function renderAnswer(output: AskOutput, input: AskInput, style: Style): string {
  const { passages, evidence, judge } = output;
  const footer = footerOf(output, input, style).map((line) => style.paint("faint", line));
  if (passages.length === 0) {
    const advice =
      "Nothing found: no passage holds enough of the question. Try the words that the code would use, as keywords.";
    return [advice, ...footer].join("\n");
  }
  const rating = `evidence ${evidence.toFixed(2)}${judge ? `, judged by ${judge}` : ""}`;
  const heading =
    evidence < WEAK
      ? `${counted(passages.length, "place")}, weak ${rating}. Read those that look right, or add keywords.`
      : `${counted(passages.length, "passage")}, ${rating}.`;
  return [heading, ...passages.map((passage) => renderPassage(passage, style)), ...footer].join("\n");
}

export function renderPassage(passage: ShownPassage, style: Style): string {
  const { path, line, endLine, scope, scopeLines, signature, text, lead, subQuestions } = passage;
  const name = scope && style.paint("symbol", scope.slice(path.length + 1));
  const notes = [
    scopeLines && `part of ${scopeLines.join("-")}`,
    lead,
    subQuestions && `sub-question ${subQuestions.join(", ")}`,
  ].filter(Boolean);
  const title = [`${style.path(path)}:${line}-${endLine}`, name, notes.length > 0 && `(${notes.join("; ")})`];
  const numbered = (first: number, lines: string): string[] =>
    lines
      .split("\n")
      .map((one, index) => `${style.paint("line", String(first + index))}:${one && ` ${one}`}`);
  const parts = [numbered(line, text)];
  if (signature) parts.splice(signature.line < line ? 0 : 1, 0, numbered(signature.line, signature.text));
  return `${title.filter(Boolean).join(" ")}\n${parts.map((part) => part.join("\n")).join("\n…\n")}`;
}

function footerOf(output: AskOutput, { subQuestions = [] }: AskInput, style: Style): string[] {
  const { notShown, unmatchedKeywords, nearestNames = {}, unanswered = [], caps } = output;
  const runnersUp = [...groupBy(notShown, ({ path }) => path)].map(
    ([path, places]) => `${style.path(path)}: ${places.map(placeOf).join(", ")}`,
  );
  // Beside a good answer, what was not looked at is noise.
  const isDoubtful = output.passages.length === 0 || output.evidence < WEAK;
  const unmatched = unmatchedKeywords.map((keyword) =>
    Object.hasOwn(nearestNames, keyword)
      ? `${keyword} (nearest: ${nearestNames[keyword]?.join(", ")})`
      : keyword,
  );
  return [
    ...unanswered.map(
      (number) => `Nothing shown for sub-question ${number}: ${subQuestions[number - 1]?.slice(0, 60)}`,
    ),
    ...(runnersUp.length > 0
      ? [output.passages.length > 0 ? "Next best:" : "Partial matches:", ...runnersUp]
      : []),
    ...(unmatched.length > 0 ? [`No hit for: ${unmatched.join(", ")}`] : []),
    ...(caps.length > 0 && isDoubtful ? [`Caps hit: ${caps.join("; ")}.`] : []),
  ];
}

/** A part leads with its lines, since reading its symbol would cost far more. */
function placeOf({ symbols, line, endLine, isPart }: RunnerUp): string {
  const lines = `${line}-${endLine}`;
  return isPart ? `${lines} in ${symbols}` : [...symbols, lines].join(" ");
}
