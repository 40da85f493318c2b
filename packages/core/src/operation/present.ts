import { DowseError } from "@dowse/base";
import { Budget, MAX_REPLY_CHARACTERS } from "../budget.ts";
import { gapLines, isGap, type Notice } from "../report.ts";
import type { Answer } from "./answer.ts";
import { narrowingHint } from "./operation.ts";
import { Style } from "./style.ts";

/** An answer as text, in the order to show it. Each part is harmless to print, and may be empty. */
export interface Presentation {
  body: string;
  warnings: string;
  /** What was left out, and how to get it. */
  footer: string;
}

export function present(answer: Answer, style: Style): Presentation {
  const { input, output, parts } = answer;
  if (input.outputFormat === "json") return { body: toJson(output), warnings: "", footer: "" };
  // Of several targets, each is paged on its own.
  const sections = (parts ?? [answer]).map((part) =>
    [bodyOf(part, style), output.targets && style.finish(pagingLine(part.output, style))]
      .filter(Boolean)
      .join("\n"),
  );
  // Gaps go first, since a reply may have no room for every warning.
  const warnings = [
    ...gapLines(output.notices).map((line) => `Incomplete: ${line}`),
    ...output.notices.filter((notice) => !isGap(notice)).map(({ message }) => `Note: ${message}`),
  ];
  return {
    body: sections.join("\n\n") || (output.status === "pending" ? "Pending" : ""),
    warnings: style.finish(warnings.join("\n")),
    footer: output.targets ? "" : style.finish(pagingLine(output, style)),
  };
}

function bodyOf({ operation, input, output }: Answer, style: Style): string {
  const rendered = operation.render(output, input, style);
  const body = operation.verbatim ? rendered : style.finish(rendered);
  const { target, targetOrigin, targetDocs } = output;
  if (typeof target !== "string") return body;
  const about = (targetOrigin ? ` (${targetOrigin})` : "") + (targetDocs ? `, docs at ${targetDocs}` : "");
  return `${style.finish(style.paint("symbol", target) + about)}\n${body}`;
}

/** One text for a model. Operations fit themselves to `Request.budget`; this is the backstop. */
export function replyText(answer: Answer): string {
  const { output } = answer;
  const isJson = answer.input.outputFormat === "json";
  // A reader who stops at "No calls" must already know that time ran out.
  const leading = isJson ? [] : output.notices.filter(({ code }) => code === "deadline");
  const notices = isJson
    ? noticesThatFit(output)
    : output.notices.filter((notice) => !leading.includes(notice));
  const shown = { ...output, notices, warnings: notices.map(({ message }) => message) };
  const style = new Style("model");
  const { body: results, warnings, footer } = present({ ...answer, output: shown }, style);
  const body = [...leading.map(({ message }) => style.finish(`Incomplete: ${message}`)), results].join("\n");
  const ending = [warnings.slice(0, 4_500), footer]
    .filter(Boolean)
    .map((part) => `\n${part}`)
    .join("");
  if (body.length + ending.length <= MAX_REPLY_CHARACTERS) return body + ending;
  const hint = narrowingHint(answer.operation);
  if (isJson) {
    throw new DowseError(
      "over_limit",
      `The reply would take ${body.length} characters, over the limit of ${MAX_REPLY_CHARACTERS}`,
      hint,
    );
  }
  const kept = body.slice(0, MAX_REPLY_CHARACTERS - ending.length - 200).toWellFormed();
  return `${kept}\nCut here: ${body.length - kept.length} more characters do not fit one reply. ${hint}${ending}`;
}

/** JSON cannot be cut, so where the results leave too little room it loses notices: notes first, and then gaps. */
function noticesThatFit({ notices, warnings: _, ...results }: Answer["output"]): Notice[] {
  // Each message is given twice.
  const room = Budget.UNLIMITED.atMost(
    (MAX_REPLY_CHARACTERS - toJson(results).length - 100) / 2,
    "characters",
  );
  const kept = room.fit([...notices.filter(isGap), ...notices.filter((notice) => !isGap(notice))], toJson);
  return notices.filter((notice) => kept.includes(notice));
}

export function presentError(error: DowseError, json: boolean): string {
  if (json) return toJson({ error: { ...error.toJSON(), message: error.message.slice(0, 8_000) } });
  return new Style("model").finish(
    `Error (${error.code}): ${error.message.slice(0, 8_000)}\n${error.hint.slice(0, 8_000)}`,
  );
}

/** JSON leaves DEL, the C1 controls and the overrides of text direction as they are, and terminals obey them. */
function toJson(value: object): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function pagingLine(
  { offset = 1, total = 0, totalExact, searchId, nextOffset }: Answer["output"],
  style: Style,
): string {
  const ofAll = `of ${totalExact ? "" : "at least "}${total}`;
  if (nextOffset !== undefined) {
    const showing = nextOffset > offset ? `Showing ${offset}-${nextOffset - 1} ${ofAll}. ` : "";
    const how = searchId === undefined ? "Repeat with" : `Next: ${style.argument("searchId", searchId)}`;
    return `${showing}${how} ${style.argument("offset", nextOffset)}`;
  }
  if (offset === 1) return "";
  return offset > total
    ? `Nothing at offset ${offset}: the results end at ${total}.`
    : `Showing ${offset}-${total} ${ofAll}.`;
}
