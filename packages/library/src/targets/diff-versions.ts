import { DowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answerOf,
  budgetOf,
  type Operation,
  parseArguments,
  type Request,
} from "@dowse/core";
import { splitRange } from "@dowse/core/git";
import { changedExports, compareTargets, type DiffInput, describeChange } from "@dowse/review";
import { atVersion, parseTarget, splitTargets, type Target, type TargetSpec } from "@dowse/targets";
import { pendingNote, prepare } from "./prepare.ts";

/** `diff` with a target: `from` and `to` are its versions or refs. */
export async function answerFromVersions(
  request: Request,
  operation: Operation,
  normal: Arguments,
): Promise<Answer> {
  const input = parseArguments(operation, normal) as DiffInput;
  const name = String(normal.target);
  const preparations = await Promise.all(sidesOf(name, input).map((spec) => prepare(request, spec, true)));
  const answerWith = (output: object): Answer => answerOf(request.report, operation, input, output);
  const sides: Target[] = [];
  for (const preparation of preparations) if (preparation.status === "failed") throw preparation.error;
  for (const preparation of preparations) {
    if (preparation.status === "ready") sides.push(preparation.target);
    if (preparation.status !== "pending") continue;
    request.report.add("pending", pendingNote(name, preparation.progress));
    return { ...answerWith({ target: name, ...preparation }), parts: [] };
  }

  const [before, after] = sides as [Target, Target];
  for (const note of new Set([...before.notes, ...after.notes])) request.report.add("target", note);
  const budgeted = { ...request, budget: budgetOf(request, input) };
  const output = await compareTargets(budgeted, { before, after }, input, (change) => {
    const isNarrowed = input.path !== undefined || input.filePattern !== undefined;
    const paths = new Set(change.files.flatMap(({ path, oldPath }) => [path, oldPath]));
    change.exports = async () =>
      (await changedExports(budgeted, before, after)).filter(({ path }) => !isNarrowed || paths.has(path));
    // Unless more is asked for, the preview of an upgrade is what it breaks here.
    const isForReader =
      input.outputFormat !== "json" && Boolean(request.options.printed || request.options.budgeted);
    const isBrief = isForReader && after.isPackage && !isNarrowed && !input.view && !input.budget;
    return describeChange(budgeted, change, input, isBrief);
  });
  const version = after.name.slice(after.name.lastIndexOf(after.isPackage ? "@" : "#") + 1);
  return answerWith({ target: `${before.name}..${version}`, ...output });
}

/** By default, from the target as written, and so the version in use, to the latest. */
function sidesOf(written: string, input: DiffInput): TargetSpec[] {
  const usage =
    "Compare two versions of one package or repository: dowse diff 4.21.2..5.2.1 --target npm:express.";
  const [name = "", ...others] = splitTargets(written);
  if (others.length > 0) throw new DowseError("bad_input", "diff takes one target", usage);
  const spec = parseTarget(name);
  if (spec.kind === "revision")
    throw new DowseError(
      "bad_input",
      "diff compares revisions without a target",
      "Give them as from and to.",
    );
  if (spec.kind === "site") throw new DowseError("bad_input", "A site has no versions to compare", usage);
  if (spec.kind === "standard")
    throw new DowseError("bad_input", "A standard library is read only at its installed version", usage);
  if (spec.kind === "zoekt") throw new DowseError("bad_input", "Zoekt holds no history to compare", usage);
  const { from, to, mergeBase, staged } = splitRange(input);
  if (mergeBase || staged)
    throw new DowseError("bad_input", "A target has no merge base and no index", usage);
  const isOpen = (end: string | undefined): end is undefined => end === undefined || end === "HEAD";
  return [
    isOpen(from) ? spec : atVersion(spec, from),
    atVersion(spec, isOpen(to) ? (spec.kind === "package" ? "latest" : "HEAD") : to),
  ];
}
