import { counted, DowseError, pacer } from "@dowse/base";
import { excerpt, type Request } from "@dowse/core";
import { planStructure, reportMisparsed } from "@dowse/core/planner";
import { type Rewrite, type RewriteRequest, type StructureQuery, unreadableLine } from "@dowse/engine";
import type { SourceFile } from "@dowse/sources";
import { editable } from "./editable.ts";
import type { Places } from "./places.ts";
import type { OpenFile, Plan } from "./plan.ts";
import type { Leftover, ReplaceInput } from "./replace-operation.ts";
import { inBatches } from "./saved-text.ts";
import { addsSyntaxErrors } from "./syntax-guard.ts";
import { HOW_TO_SKIP } from "./undecided.ts";

const LINE_LENGTH = 120;

export async function planStructureEdits(
  input: ReplaceInput,
  plan: Plan,
  request: Request,
  places?: Places,
): Promise<void> {
  const { replacement, allowSyntaxErrors = false } = input;
  const query: StructureQuery = input.type === "ast_rule" ? { rule: input.query } : { pattern: input.query };
  const { candidates, languagesOf, searched, containing, fault, blindSpots } = await planStructure(
    request,
    query,
    input,
  );
  for (const message of blindSpots) request.report.add("not_changed", message);
  const { source } = candidates;
  const selected = await candidates.read(
    candidates.names.filter(({ path }) => places?.includes(path) ?? true),
  );
  const rewrite = async (files: RewriteRequest["files"]) => {
    const job = { files, query, replacement, allowSyntaxErrors, signal: request.signal };
    return (await request.store.engines.ask(request, "structure", (one) => one.rewriteStructure?.(job)))
      .answer;
  };
  // A mistake in the replacement is an error even where nothing matches.
  if (selected.length === 0) await rewrite([{ path: "", languages: searched, text: "" }]);

  const pause = pacer(request.signal);
  const open = ({ path }: SourceFile) => {
    const file = plan.open(source, path, containing);
    return file && { ...file, code: editable(file, "code") };
  };
  let [nested, done] = [0, 0];
  const faults: string[] = [];
  for (const batch of inBatches(selected, open)) {
    const { results, skipped } = await rewrite(
      batch.map(([listed, file]) => ({
        path: file.path,
        languages: languagesOf(listed),
        text: file.code.text,
        only: places?.restrictionOf(file, file.code.text),
      })),
    );
    request.report.skip(source, skipped);
    const malformed = batch.flatMap(([listed, { saved }]) => (saved.isMalformed ? listed : []));
    await reportMisparsed(request, source, malformed, containing);
    for (const [, file] of batch) {
      await pause();
      const result = results.get(file.path);
      if (!result) continue;
      plan.add(file, file.code.place(result.edits));
      places?.noteMatched(file, result.matched);
      const left = leftoversOf(file, file.code.text, result);
      if (left.length > 0) plan.leftovers = (plan.leftovers ?? []).concat(left);
      for (const { line, column, reason, hasError } of result.left)
        if (hasError) faults.push(`${source.shown(file.path)}:${line}:${column}: ${reason}`);
      const [unreadable] = input.undecided ? [] : result.unreadable;
      if (unreadable) {
        const reason = unreadableLine(unreadable.line);
        if (!request.report.hasSkipped(source.shown(file.path)))
          request.report.skip(source, [{ path: file.path, reason }]);
        request.report.add("hint", HOW_TO_SKIP);
        plan.hasUnreadableLines = true;
      }
      nested += result.nested;
    }
    done += batch.length;
    request.progress("Rewriting", done, selected.length);
  }
  // Where no match can take the replacement, it is the replacement that is wrong.
  if (faults.length > 0 && plan.files.length === 0) throw addsSyntaxErrors(faults, "match", "matches");
  const hasMatched = places?.hasMatched || plan.files.length + plan.unchanged > 0 || plan.leftovers;
  if (fault && !hasMatched && request.report.complete)
    throw new DowseError("bad_pattern", fault.message, fault.hint);
  if (nested > 0)
    request.report.add(
      "not_changed",
      `${counted(nested, "nested match", "nested matches")} not rewritten: the outer match wins. Run it again afterwards for those that remain.`,
    );
}

function leftoversOf({ source, path }: OpenFile, code: string, { left, unreadable }: Rewrite): Leftover[] {
  const places = [
    ...left,
    ...unreadable.map((place) => ({ ...place, reason: "may be a match that cannot be parsed" })),
  ];
  const lines = places.length > 0 ? code.split("\n") : [];
  return places.map(({ line, column, reason }) => ({
    path: source.shown(path),
    line,
    column,
    kind: "match",
    text: excerpt(lines[line - 1] ?? "", LINE_LENGTH, column - 1).trim(),
    reason,
  }));
}
