import { counted, DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { findLanguage, languages } from "@dowse/languages";
import type { DumpTreeInput } from "./dump-tree-operation.ts";

export async function runDumpTree(
  { code, language: name, format }: DumpTreeInput,
  request: Request,
): Promise<{ tree: string }> {
  const language = findLanguage(name)?.id;
  if (!language) {
    const parsed = languages.filter(({ grammar }) => grammar).map(({ id }) => id);
    throw new DowseError("bad_input", `Unknown language "${name}"`, `Use one of: ${parsed.join(", ")}.`);
  }
  const { signal } = request;
  const { answer } = await request.store.engines.ask(request, "structure", (engine) =>
    engine.dumpTree?.({ code, language, format, signal }),
  );
  const lines = answer.tree.split("\n");
  const kept = request.budget.fit(lines);
  const lost = lines.length - kept.length;
  if (lost > 0)
    request.report.add(
      "truncated",
      `The last ${counted(lost, "node")} did not fit. Send less code, or use format "ast".`,
    );
  return { tree: kept.join("\n") };
}
