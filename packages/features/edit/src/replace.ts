import { createHash } from "node:crypto";
import { DowseError, toDowseError } from "@dowse/base";
import { type Call, counted } from "@dowse/core";
import { explainEmptySearch } from "@dowse/core/planner";
import { confirmEach } from "./confirm.ts";
import { Plan } from "./plan.ts";
import { diffOf, fitList } from "./preview.ts";
import type { ReplaceInput, ReplaceOutput } from "./replace-operation.ts";
import { refuseSyntaxErrors } from "./syntax-guard.ts";
import { applyPlan } from "./writer/apply.ts";
import { withLock } from "./writer/lock.ts";
import { projectsOf } from "./writer/project.ts";
import { recover, reportInterrupted } from "./writer/restore.ts";

const SKIPPED_NAMED = 20;

export async function runReplace(input: ReplaceInput, call: Call): Promise<ReplaceOutput> {
  const projects = projectsOf(call, input.path);
  const { confirm } = call.options;
  const exclusively = <Result>(work: () => Promise<Result>): Promise<Result> =>
    withLock(call, projects, async () => {
      const recovery = (await recover(call, projects, "write"))?.notes.join(" ");
      if (!recovery) return work();
      call.warn(recovery);
      // Files have changed, so even a call that fails must say so.
      return work().catch((thrown) => {
        const { code, message, hint } = toDowseError(thrown);
        throw new DowseError(code, `${recovery}\n${message}`, hint, { cause: thrown });
      });
    });
  const write = async (plan: Plan, limit: number): Promise<ReplaceOutput> => {
    const output = await describe(plan, input, limit, call);
    if (plan.files.length === 0) return output;
    await applyPlan(plan.files, { projects, previewId: output.previewId }, call);
    return { ...output, applied: true };
  };

  if (!input.dryRun && !confirm) {
    // Planning is inside the lock, or it could see half of another apply.
    return exclusively(async () => {
      const plan = await planWhole(input, call);
      if (plan.total > input.maxReplacements) throw tooMany(plan, input);
      if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, call);
      return write(plan, input.maxReplacements);
    });
  }

  if (confirm && !input.dryRun) {
    const plan = await exclusively(() => planWhole(input, call));
    const offered = plan.total;
    plan.files = await confirmEach(plan.files, confirm);
    if (plan.total < offered) call.warn(`${counted(offered - plan.total, "change")} declined.`);
    if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, call);
    return exclusively(() => write(plan, offered));
  }

  reportInterrupted(call, projects);
  const plan = new Plan(call);
  await call.untilDeadline(async () => {
    await fillPlan(plan, input, call);
    if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, call);
  });
  return describe(plan, input, input.maxReplacements, call);
}

async function fillPlan(plan: Plan, input: ReplaceInput, call: Call): Promise<void> {
  const { type, replacement } = input;
  if (replacement === undefined && type !== "ast_rule")
    throw new DowseError(
      "bad_input",
      "replacement is required",
      'Give the new text; "" deletes the matches.',
    );
  if (type === "symbol")
    return (await import("./rename/rename-edits.ts")).planRename(input, replacement as string, plan, call);
  if (type === "regex" || type === "text")
    await (await import("./text-edits.ts")).planTextEdits(input, replacement as string, plan, call);
  else await (await import("./structure-edits.ts")).planStructureEdits(input, plan, call);

  if (plan.unchanged > 0)
    call.warn(
      `${counted(plan.unchanged, "match", "matches")} would not change, and ${plan.unchanged === 1 ? "is" : "are"} not counted.`,
    );
  else if (plan.files.length === 0 && !plan.leftovers?.some(({ kind }) => kind === "match")) {
    const query = { ...input, type };
    await explainEmptySearch(call, query, await call.startSearch(query));
  }
}

/** A plan that is fit to write: it misses nothing, and it is the one that was previewed. */
async function planWhole(input: ReplaceInput, call: Call): Promise<Plan> {
  const plan = new Plan(call);
  const outcome = await call.untilDeadline(() => fillPlan(plan, input, call));
  if (outcome === "timed out") {
    const hint = "Narrow it with path or filePattern, or use the command line, which has no deadline.";
    throw new DowseError("timeout", "The search ran out of time, so nothing was written", hint);
  }
  if (!call.complete) throw incomplete(call);
  const { previewId } = input;
  const current = previewIdOf(plan, input);
  if (previewId === undefined || previewId === current) return plan;
  throw new DowseError(
    "conflict",
    previewId.slice(0, 4) === current.slice(0, 4)
      ? `Nothing was written: a file has changed since preview ${previewId}, or the filters differ`
      : `Nothing was written: ${previewId} is not a preview of this query and replacement`,
    "Preview it again, then apply with the same arguments and the new previewId.",
  );
}

/** A digest of the request and one of the plan. Nothing is stored, so it holds in any process and never expires. */
function previewIdOf(plan: Plan, { type, query, replacement = "" }: ReplaceInput): string {
  const request = createHash("sha256")
    .update(JSON.stringify([type, query, replacement]))
    .digest("hex");
  return `p${request.slice(0, 3)}${plan.digest.slice(0, 10)}`;
}

async function describe(plan: Plan, input: ReplaceInput, limit: number, call: Call): Promise<ReplaceOutput> {
  const everyFile = plan.files.map(({ shown, edits, move }) => ({
    path: shown,
    count: edits.length,
    ...(move && { movedTo: move.shown }),
  }));
  const json = input.outputFormat === "json";
  const files = json || !input.dryRun ? fitList(call, everyFile, "files") : everyFile;
  const leftovers = plan.leftovers && fitList(call, plan.leftovers, "leftovers");
  const room = call.budget - JSON.stringify([json ? files : [], leftovers]).length;
  const { diff, cutAt, recoded } = await diffOf(plan.files, limit, room);
  if (cutAt && (json || input.dryRun))
    call.warn(
      `The diff stops before ${cutAt}, to fit the reply. The totals and previewId cover everything; narrow path to see the rest.`,
    );
  if (recoded && input.dryRun) call.warn(`${recoded}. dowse keeps its other bytes; git apply cannot.`);
  return {
    total: plan.total,
    fileCount: plan.files.length,
    files,
    diff,
    applied: false,
    previewId: previewIdOf(plan, input),
    ...(leftovers && { leftovers }),
  };
}

function tooMany({ total, files }: Plan, { maxReplacements }: ReplaceInput): DowseError {
  return new DowseError(
    "over_limit",
    `${total} replacements in ${counted(files.length, "file")} are more than maxReplacements (${maxReplacements}), so nothing was written`,
    `To apply them all, pass maxReplacements=${total} (--max-replacements ${total}).`,
  );
}

function incomplete({ skipped, warnings }: Call): DowseError {
  const named = [...skipped].slice(0, SKIPPED_NAMED).map(([path, reason]) => `${path}: ${reason}`);
  const more = skipped.size > named.length ? [`and ${skipped.size - named.length} more`] : [];
  return new DowseError(
    "refused",
    [
      "Nothing was written, because the search was incomplete:",
      ...(named.length > 0 ? named : warnings),
      ...more,
    ].join("\n"),
    "Leave those files out with excludePattern (--exclude-pattern), or narrow path.",
  );
}
