import { createHash } from "node:crypto";
import { counted, DowseError, sumBy, toDowseError } from "@dowse/base";
import {
  type Confirm,
  type Confirmation,
  excerpt,
  gapLines,
  type Query,
  type Request,
  startSearch,
} from "@dowse/core";
import { explainEmptySearch, noteWithheld, searchHiddenFiles } from "@dowse/core/planner";
import type { Edit } from "@dowse/engine";
import { diffHeader, diffOf, fitList, hunksOf, moveHeader } from "./diff.ts";
import { linesAsPlaces, type Places } from "./places.ts";
import { editedBytes, type FilePlan, Plan, reopen } from "./plan.ts";
import type { ReplaceInput, ReplaceOutput } from "./replace-operation.ts";
import { refuseSyntaxErrors } from "./syntax-guard.ts";
import { HOW_TO_SKIP, refuseUndecided } from "./undecided.ts";
import { Journal, prune } from "./writer/journal.ts";
import { projectsOf, withLock } from "./writer/project.ts";
import { recover, reportInterrupted, rollBack } from "./writer/restore.ts";
import { transfer } from "./writer/transfer.ts";

const LINE_LENGTH = 120;
const HIDDEN_PER_FILE = 50;

export async function runReplace(given: ReplaceInput, request: Request): Promise<ReplaceOutput> {
  const symbol = given.path?.includes("#")
    ? await (await import("@dowse/symbols")).symbolAsPath(request, given.path)
    : undefined;
  const input = symbol ? { ...given, path: symbol.path, symbolPath: given.path } : given;
  const projects = projectsOf(request, input.paths ?? [input.path]);
  const { confirm } = request.options;
  const exclusively = <Result>(work: () => Promise<Result>): Promise<Result> =>
    withLock(request, projects, async () => {
      const recovery = (await recover(request, projects, "write"))?.notes.join(" ");
      if (!recovery) return work();
      request.report.add("interrupted_write", recovery);
      // Files have changed, so even a call that fails must say so.
      return work().catch((thrown) => {
        const { code, message, hint } = toDowseError(thrown);
        throw new DowseError(code, `${recovery}\n${message}`, hint, { cause: thrown });
      });
    });
  const write = async (plan: Plan, limit: number): Promise<ReplaceOutput> => {
    const output = await describe(plan, input, limit, request);
    if (plan.files.length === 0) return output;
    await applyPlan(plan.files, { projects, previewId: output.previewId }, request);
    return { ...output, applied: true };
  };

  if (!input.dryRun && !confirm) {
    // Planning is inside the lock, or it could see half of another apply.
    return exclusively(async () => {
      const plan = await planWhole(input, request);
      if (plan.total > input.maxReplacements) throw tooMany(plan, input);
      if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, request);
      return write(plan, input.maxReplacements);
    });
  }

  if (confirm && !input.dryRun) {
    const plan = await exclusively(() => planWhole(input, request));
    const offered = plan.total;
    plan.files = await confirmEach(plan.files, confirm);
    if (plan.total < offered)
      request.report.add("not_changed", `${counted(offered - plan.total, "change")} declined.`);
    if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, request);
    return exclusively(() => write(plan, offered));
  }

  reportInterrupted(request, projects);
  const plan = new Plan(request);
  await request.report.untilDeadline(async () => {
    await fillPlan(plan, input, request);
    if (!input.allowSyntaxErrors) await refuseSyntaxErrors(plan.files, request);
  });
  return describe(plan, input, input.maxReplacements, request);
}

async function fillPlan(plan: Plan, input: ReplaceInput, request: Request): Promise<void> {
  refuseMisuse(input);
  const { type } = input;
  if (input.usesOf)
    return (await import("./use-edits.ts")).planUseEdits(input.usesOf, input, plan, request, planEdits);
  if (type === "symbol") return (await import("./rename-edits.ts")).planRename(input, plan, request);
  // Its lines are found here, under the lock, since another write may have moved them.
  const lines =
    input.symbolPath && (await (await import("@dowse/symbols")).symbolAsPath(request, input.symbolPath));
  await planEdits(input, plan, request, lines ? linesAsPlaces(lines) : undefined);

  const query = { ...input, type };
  if (plan.unchanged > 0)
    request.report.add(
      "not_changed",
      `${counted(plan.unchanged, "match", "matches")} would not change, and ${plan.unchanged === 1 ? "is" : "are"} not counted.`,
    );
  else if (plan.files.length === 0 && !plan.leftovers?.some(({ kind }) => kind === "match"))
    await explainEmptySearch(request, query, await startSearch(request, query));
  await addHiddenLeftovers(plan, query, request);
}

function refuseMisuse({ type, replacement, undecided, usesOf, symbolPath, paths }: ReplaceInput): void {
  const refuse = (message: string, hint: string): never => {
    throw new DowseError("bad_input", message, hint);
  };
  if (replacement === undefined && type !== "ast_rule")
    refuse("replacement is required", 'Give the new text; "" deletes the matches.');
  const skipsUnreadable = (type === "ast" || type === "ast_rule") && undecided?.join() === "skip";
  if (undecided && type !== "symbol" && !usesOf && !skipsUnreadable)
    refuse(
      "undecided is only for a rename or usesOf, or as skip for a pattern or rule",
      "Leave it out, or use type symbol.",
    );
  if ([type === "symbol", usesOf, symbolPath].filter(Boolean).length > 1)
    refuse("A rename, usesOf and a symbol as path cannot be combined", "Give only one of them.");
  if (type === "symbol" && paths)
    refuse(
      "A rename takes one path, which says where the symbol is defined",
      "To keep files out of it, use filePattern (-g) or excludePattern.",
    );
}

async function planEdits(input: ReplaceInput, plan: Plan, request: Request, places?: Places): Promise<void> {
  const planner =
    input.type === "regex" || input.type === "text"
      ? (await import("./text-edits.ts")).planTextEdits
      : (await import("./structure-edits.ts")).planStructureEdits;
  await planner(input, plan, request, places);
}

async function addHiddenLeftovers(plan: Plan, query: Query, request: Request): Promise<void> {
  await searchHiddenFiles(request, query, async (search) => {
    const options = { earlier: [], wanted: HIDDEN_PER_FILE, maxLineLength: LINE_LENGTH, scopesWanted: 0 };
    for await (const matches of search.matches(options)) {
      plan.leftovers ??= [];
      for (const { path, line, column, text } of matches) {
        const first = excerpt(text.split("\n", 1)[0] ?? "", LINE_LENGTH).trim();
        const reason = "hidden file; set includeHidden";
        plan.leftovers.push({ path, line, column, kind: "match", text: first, reason });
      }
    }
  });
}

/** A plan that is fit to write: it misses nothing, and it is the one that was previewed. */
async function planWhole(input: ReplaceInput, request: Request): Promise<Plan> {
  const plan = new Plan(request);
  const outcome = await request.report.untilDeadline(() => fillPlan(plan, input, request));
  if (outcome === "timed out") {
    const hint = "Narrow it with path or filePattern, or use the command line, which has no deadline.";
    throw new DowseError("timeout", "The search ran out of time, so nothing was written", hint);
  }
  if (!request.report.complete) throw incomplete(plan, request);
  const most = plan.total + plan.undecided.length;
  refuseUndecided(plan.undecided, most > input.maxReplacements ? limitOf(most) : undefined);
  const { previewId } = input;
  const current = previewIdOf(plan, input);
  if (previewId === undefined || previewId === current) return plan;
  throw new DowseError(
    "conflict",
    previewId.slice(0, 4) === current.slice(0, 4)
      ? `Nothing was written: a file has changed since preview ${previewId}, or the filters or undecided differ`
      : `Nothing was written: ${previewId} is not a preview of this query and replacement`,
    "Preview it again, then apply with the same arguments and the new previewId.",
  );
}

/** A digest of the request and one of the plan. Nothing is stored, so it holds in any process and never expires. */
function previewIdOf(plan: Plan, { type, query, replacement = "" }: ReplaceInput): string {
  const asked = createHash("sha256")
    .update(JSON.stringify([type, query, replacement]))
    .digest("hex");
  return `p${asked.slice(0, 3)}${plan.digest.slice(0, 10)}`;
}

async function describe(
  plan: Plan,
  input: ReplaceInput,
  limit: number,
  request: Request,
): Promise<ReplaceOutput> {
  // For a rename, `path` only says where the symbol is defined.
  await noteWithheld(request, {
    ...input,
    ...(input.type === "symbol" && { path: undefined }),
    includeHidden: true,
  });
  const everyFile = plan.files.map(({ shown, edits, move }) => ({
    path: shown,
    count: edits.length,
    ...(move && { movedTo: move.shown }),
  }));
  const json = input.outputFormat === "json";
  const files = json || !input.dryRun ? fitList(request, everyFile, "files") : everyFile;
  const leftovers = plan.leftovers && fitList(request, plan.leftovers, "leftovers");
  const room = request.budget.less(JSON.stringify([json ? files : [], leftovers]).length);
  const { diff, cutAt, recoded } = await diffOf(plan.files, limit, room);
  if (cutAt && (json || input.dryRun))
    request.report.add(
      "shortened",
      `The diff stops before ${cutAt}, to fit the reply. The totals and previewId cover everything; narrow path to see the rest.`,
    );
  if (recoded && input.dryRun)
    request.report.add("encoding", `${recoded}. dowse keeps its other bytes; git apply cannot.`);
  return {
    total: plan.total,
    fileCount: plan.files.length,
    files,
    diff,
    applied: false,
    previewId: previewIdOf(plan, input),
    ...(leftovers && { leftovers, undecided: plan.undecided.length }),
  };
}

function tooMany({ total, files }: Plan, { maxReplacements }: ReplaceInput): DowseError {
  return new DowseError(
    "over_limit",
    `${total} replacements in ${counted(files.length, "file")} are more than maxReplacements (${maxReplacements}), so nothing was written`,
    `To apply them all, pass ${limitOf(total)}.`,
  );
}

function limitOf(total: number): string {
  return `maxReplacements=${total} (--max-replacements ${total})`;
}

function incomplete({ hasUnreadableLines }: Plan, { report }: Request): DowseError {
  const exclude = "Leave those files out with excludePattern (--exclude-pattern), or narrow path.";
  return new DowseError(
    "refused",
    ["Nothing was written, because the search was incomplete:", ...gapLines(report.notices)].join("\n"),
    hasUnreadableLines ? `${exclude} ${HOW_TO_SKIP}` : exclude,
  );
}

/** Writes every file of a plan, or none. The caller holds the lock. */
export async function applyPlan(
  files: readonly FilePlan[],
  about: { projects: string[]; previewId: string },
  request: Request,
): Promise<void> {
  function* changes() {
    for (const [done, file] of files.entries()) {
      request.signal.throwIfAborted();
      request.progress("Saving originals", done, files.length);
      request.access.admit(file.absolute);
      if (file.move) request.access.admit(file.move.absolute);
      const saved = reopen(file);
      yield {
        path: file.absolute,
        movedTo: file.move?.absolute,
        edits: file.edits.length,
        before: saved.bytes,
        after: editedBytes(file, saved),
      };
    }
  }
  let journal: Journal | undefined;
  try {
    journal = await Journal.begin(request.store, about, changes());
    await transfer(journal, journal.files, "after", request);
    await journal.moveTo("done");
  } catch (thrown) {
    const { code, message, hint } = toDowseError(thrown);
    const { notes = [] } = journal ? await rollBack(journal, request, { keepsOverwritten: false }) : {};
    const outcome = notes.length > 0 ? notes.join(" ") : "No file was changed.";
    throw new DowseError(code, `${message}. ${outcome}`, hint, { cause: thrown });
  }
  try {
    prune(request.store);
  } catch (error) {
    request.report.add("storage", `Old undo journals could not be removed: ${toDowseError(error).message}.`);
  }
}

/** The part of a plan that the user agrees to. */
async function confirmEach(files: readonly FilePlan[], confirm: Confirm): Promise<FilePlan[]> {
  const total = sumBy(files, ({ edits, move }) => edits.length + (move ? 1 : 0));
  const agreed: FilePlan[] = [];
  let verdict: Confirmation | undefined;
  let number = 0;
  const agrees = async (diff: () => string): Promise<boolean> => {
    if (verdict !== "all" && verdict !== "quit")
      verdict = await confirm({ diff: diff(), number: ++number, total });
    return verdict === "yes" || verdict === "all";
  };
  for (const file of files) {
    const { shown, move } = file;
    const saved = reopen(file);
    const edits: Edit[] = [];
    for (const edit of file.edits)
      if (await agrees(() => diffHeader(shown) + hunksOf(saved, [edit]).join(""))) edits.push(edit);
    const moves = move !== undefined && (await agrees(() => moveHeader(shown, move.shown)));
    if (edits.length > 0 || moves) agreed.push({ ...file, edits, move: moves ? move : undefined });
    if (verdict === "quit") break;
  }
  return agreed;
}
