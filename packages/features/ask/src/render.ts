import { counted } from "@dowse/base";
import type { Style } from "@dowse/core";
import type { AskInput, AskOutput, Omission, ShownPassage } from "./operation.ts";
import { WEAK } from "./rank/evidence.ts";

export function renderAnswer(output: AskOutput, input: AskInput, style: Style): string {
  const { passages, evidence, judge } = output;
  const footer = footerOf(output, input, style).map((line) => style.paint("faint", line));
  if (passages.length === 0) {
    const advice =
      "Nothing found: no passage holds enough of the question. Try the words that the code would use, as keywords.";
    return [advice, ...footer].join("\n");
  }
  const rating = `Evidence ${evidence.toFixed(2)}${evidence < WEAK ? " (weak)" : ""}${judge ? `, judged by ${judge}` : ""}`;
  const heading = `${counted(passages.length, "passage")}. ${rating}: it rates only what is shown, and the answer may also lie elsewhere.`;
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
  const listed = (label: string, reason: Omission["reason"]): string[] => {
    const omissions = notShown.filter((one) => one.reason === reason);
    const places = omissions.map(({ path, line, endLine, symbols }) =>
      `${style.path(path)}:${line}-${endLine} ${symbols.join(", ")}`.trimEnd(),
    );
    return places.length > 0 ? [`${label}: ${places.join("; ")}`] : [];
  };
  const unmatched = unmatchedKeywords.map((keyword) =>
    Object.hasOwn(nearestNames, keyword)
      ? `${keyword} (nearest: ${nearestNames[keyword]?.join(", ")})`
      : keyword,
  );
  return [
    ...unanswered.map(
      (number) => `Nothing shown for sub-question ${number}: ${subQuestions[number - 1]?.slice(0, 60)}`,
    ),
    ...listed("Left out of these files", "rest of file"),
    ...listed(output.passages.length > 0 ? "Runners-up" : "Partial matches", "runner-up"),
    ...(unmatched.length > 0 ? [`No hit for: ${unmatched.join(", ")}`] : []),
    ...(caps.length > 0 ? [`Caps hit: ${caps.join("; ")}.`] : []),
  ];
}
