import type { Answer } from "@dowse/core";

const SUMMED = ["total", "fileCount"];
/** Lists of what was not found, which hold only if no target has it. */
const MISSING_EVERYWHERE = ["unmatchedKeywords", "unanswered"];
/** These are said of each target, in `targets`. */
const OWN = ["target", "targetOrigin", "targetDocs", "searchId", "nextOffset"];

/** Several targets' outputs in the shape of one, with each result naming its target. */
export function mergeOutputs(parts: readonly Answer[]): Record<string, unknown> {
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
