// Runs an operation on targets. The operation sees an ordinary request, rooted at the target's folder.

import { DowseError, toDowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answer,
  answerOf,
  aside,
  type Operation,
  parseArguments,
  type Request,
} from "@dowse/core";
import { parseTarget, splitTargets, type Target } from "@dowse/targets";
import { pendingNote, prepare } from "./prepare.ts";

const SUMMED = ["total", "fileCount"];
/** Lists of what was not found, which hold only if no target has it. */
const MISSING_EVERYWHERE = ["unmatchedKeywords", "unanswered"];
/** These are said of each target, in `targets`. */
const OWN = ["target", "targetOrigin", "targetDocs", "searchId", "nextOffset"];

export async function answerFromTargets(
  request: Request,
  operation: Operation,
  normal: Arguments,
): Promise<Answer> {
  // Before any fetch, which a bad argument would waste.
  const input = normal.searchId === undefined ? parseArguments(operation, normal) : normal;
  const names = splitTargets(String(normal.target));
  if (names.length > 1 && operation.targets !== "several") {
    const hint = "Call it once for each. search, count, find_symbols and ask take several.";
    throw new DowseError("bad_input", `${operation.name} takes one target`, hint);
  }
  const preparations = await Promise.all(names.map(parseTarget).map((spec) => prepare(request, spec)));
  const ready = preparations.filter(({ status }) => status === "ready").length;

  const parts: Answer[] = [];
  const targets: Record<string, unknown>[] = [];
  const errors: DowseError[] = [];
  for (const [index, preparation] of preparations.entries()) {
    const name = names[index] as string;
    if (preparation.status === "pending") {
      request.report.add("pending", pendingNote(name, preparation.progress));
      targets.push({ target: name, ...preparation });
      continue;
    }
    try {
      if (preparation.status === "failed") throw preparation.error;
      if (parts.some(({ output }) => output.target === preparation.target.name)) continue;
      const part = await answerFrom(preparation.target, request, operation, normal, ready);
      const { target, targetOrigin, targetDocs, total, searchId, nextOffset, notices } = part.output;
      parts.push(part);
      targets.push({ target, targetOrigin, targetDocs, status: "ready", total, searchId, nextOffset });
      const label = names.length > 1 ? `${target}: ` : "";
      // With no path, the same file of two targets counts twice.
      request.report.include(
        notices.map((notice) => (label ? { code: notice.code, message: label + notice.message } : notice)),
      );
    } catch (thrown) {
      const error = toDowseError(thrown);
      errors.push(error);
      if (error.code === "cancelled" || errors.length === names.length) throw error;
      request.report.add("unavailable", `${name} was not searched: ${error.message}. ${error.hint}`);
      targets.push({ target: name, status: "failed" });
    }
  }

  const results = names.length > 1 ? { ...mergeOutputs(parts), targets } : (parts[0]?.output ?? targets[0]);
  const output = { ...results, ...(parts.length === 0 && { status: "pending" }) };
  return {
    ...answerOf(request.report, operation, parts[0]?.input ?? input, output),
    parts,
    plan: [...request.report.plan, ...parts.flatMap(({ plan }) => plan)],
  };
}

/** `among` is how many targets share the reply. */
async function answerFrom(
  target: Target & { answer?: typeof answer },
  parent: Request,
  operation: Operation,
  normal: Arguments,
  among: number,
): Promise<Answer> {
  const { all } = parent.options;
  const labelled =
    typeof all === "function" &&
    among > 1 &&
    ((lines: string) => all(lines.replace(/^(?=.)/gm, () => `${target.name} `)));
  parent.report.explain(`${target.name} is in ${target.folder}`);
  const { report } = aside(parent);
  const request = {
    ...parent,
    report,
    access: parent.access.within(target),
    options: { ...parent.options, timeoutMs: undefined, all: labelled || all },
  };
  for (const note of target.notes) report.add("target", note);
  for (const gap of target.gaps ?? []) report.add("unavailable", gap);
  // Stored pages keep the pinned name, which is how a searchId finds its way back here.
  const part = await (target.answer ?? answer)(
    request,
    operation,
    { ...normal, target: target.name },
    1 / among,
  );
  const named = { target: target.name, ...(target.origin && { targetOrigin: target.origin }) };
  const docs = target.docs && { targetDocs: target.docs };
  return { ...part, output: { ...named, ...docs, ...part.output } };
}

/** Several targets' outputs in the shape of one, with each result naming its target. */
function mergeOutputs(parts: readonly Answer[]): Record<string, unknown> {
  const outputs = parts.map(({ output }) => output);
  const keys = new Set(outputs.flatMap(Object.keys).filter((key) => !OWN.includes(key)));
  return Object.fromEntries([...keys].map((key) => [key, mergeField(key, outputs)]));
}

function mergeField(key: string, outputs: Answer["output"][]): unknown {
  const values = outputs.map((output) => output[key]).filter((value) => value !== undefined);
  const [first] = values;
  if (typeof first === "boolean") return values.every(Boolean);
  if (typeof first === "number")
    return (values as number[]).reduce((a, b) => (SUMMED.includes(key) ? a + b : Math.max(a, b)));
  if (!Array.isArray(first)) return first;
  const listOf = (output: Answer["output"]): unknown[] => (output[key] as unknown[] | undefined) ?? [];
  if (MISSING_EVERYWHERE.includes(key))
    return first.filter((item) => outputs.every((output) => listOf(output).includes(item)));
  const items = outputs.flatMap((output) =>
    listOf(output).map((item) => (typeof item === "object" ? { ...item, target: output.target } : item)),
  );
  return [...new Set(items)];
}
