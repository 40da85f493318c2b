import { DowseError, pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import { listCandidates, TextScan } from "@dowse/core/planner";
import { compileRegex, Matcher, type Regex, RegexTooSlow } from "@dowse/regex";
import { isNotebook } from "@dowse/sources";
import { editable } from "./editable.ts";
import { type Places, textEditsAt } from "./places.ts";
import type { Plan } from "./plan.ts";
import type { ReplaceInput } from "./replace-operation.ts";

/** Longer than a search waits, because here one slow file holds up the whole replacement. */
const PATIENCE_MS = 2_000;
const REFERENCE = /\$(?:(\$)|(\d+)|\{(\w+)\}|([A-Za-z_]\w*))/g;

export async function planTextEdits(
  input: ReplaceInput,
  plan: Plan,
  request: Request,
  places?: Places,
): Promise<void> {
  const { replacement = "" } = input;
  const literal = input.type === "text";
  const regex = compileRegex(input.query, { ...input, literal });
  const parts = literal ? [replacement] : readTemplate(replacement, regex, request);
  const candidates = await listCandidates(request, input, {
    containing: regex.needles,
    regex,
    only: places && (({ path }) => places.includes(path)),
  });
  const { source } = candidates;
  const matcher = new Matcher(regex, PATIENCE_MS);
  const pause = pacer(request.signal);
  let done = 0;

  for await (const [{ path }, count] of new TextScan(request, candidates, regex).counts("lines")) {
    await pause();
    request.progress("Planning", ++done);
    const file = count > 0 ? plan.open(source, path) : undefined;
    if (count > 0 && !file && !request.report.hasSkipped(source.shown(path)))
      request.report.add("left_out", `${source.shown(path)} matches, but it is binary and was left alone.`);
    if (!file) continue;
    const { saved } = file;
    const isExact = regex.seeksCarriageReturn && !isNotebook(path);
    const view = editable(file, "text");
    try {
      const text = isExact ? saved.exact : view.text;
      const all = matcher.occurrences(text).map((match) => ({
        start: match.index,
        end: match.index + match[0].length,
        text: parts.map((part) => (typeof part === "string" ? part : (match[part] ?? ""))).join(""),
      }));
      const edits = places ? textEditsAt(places, file, text, all) : all;
      plan.add(file, isExact ? edits : view.place(edits));
    } catch (error) {
      if (!(error instanceof RegexTooSlow)) throw error;
      request.report.skip(source, [{ path, reason: error.message }]);
    }
  }
}

/** Text to copy, and the numbers of groups. */
function readTemplate(replacement: string, { groupNames }: Regex, request: Request): (string | number)[] {
  const parts: (string | number)[] = [];
  let copied = 0;
  for (const match of replacement.matchAll(REFERENCE)) {
    const [written, dollar, digits, braced, bare] = match;
    // Where no group has a name, `$el` can only be text.
    if (bare && !groupNames.some(Boolean)) continue;
    const part = dollar ?? groupNumber(digits ?? braced ?? bare ?? "", written, groupNames);
    parts.push(replacement.slice(copied, match.index), part);
    copied = match.index + written.length;
  }
  const advice =
    groupNames.length > 0 && /\\[1-9]/.test(replacement)
      ? "For a group use $1."
      : /\\[nt]/.test(replacement) && "For a line end or a tab, pass a real one.";
  if (advice)
    request.report.add("interpretation", `A backslash in the replacement is written as it is. ${advice}`);
  return [...parts, replacement.slice(copied)];
}

function groupNumber(name: string, written: string, groupNames: Regex["groupNames"]): number {
  const groups = groupNames.length;
  if (/^\d+$/.test(name) && Number(name) <= groups) return Number(name);
  if (groupNames.includes(name)) return groupNames.indexOf(name) + 1;
  const numbered = groups > 1 ? `$1 to $${groups}` : groups === 1 && "$1";
  const known = ["$0", numbered, ...groupNames.map((one) => one && `\${${one}}`)].filter(Boolean);
  throw new DowseError(
    "bad_pattern",
    `The replacement uses ${written}, but the regex has no such group`,
    `It has ${known.join(", ")}. Write $$ for a dollar sign, and \${1}0 for a group before a digit.`,
  );
}
