// The answers that are not a list of uses: trees of types, chains of calls, and importers.
import { counted } from "@dowse/base";
import type { Style } from "@dowse/core";
import type { Reference, ReferencesInput, ReferencesOutput } from "./operation.ts";

function doubtNote({ doubt }: Reference, style: Style): string {
  return doubt ? style.paint("faint", `  [possible: ${doubt}]`) : "";
}

export function renderTree(references: readonly Reference[], style: Style): string[] {
  return references.map((one) => {
    const { scope, scopeLine, scopeEndLine, outside, doubt, depth = 1 } = one;
    const indent = "  ".repeat(depth);
    if (outside) return `${indent}${outside} (not in the project${doubt ? "; it may have this member" : ""})`;
    return `${indent}${style.path(scope ?? one.path)} ${scopeLine}-${scopeEndLine}${doubtNote(one, style)}`;
  });
}

export function renderChains(output: ReferencesOutput, input: ReferencesInput, style: Style): string {
  const { references, definitions, totalExact, otherUses } = output;
  const ends = `from ${input.from} to ${definitions[0]?.id ?? input.symbol}`;
  if (output.total === 0) {
    const unfollowed = `\nNot followed: ${counted(otherUses, "use")} on a receiver of unknown type.`;
    return `No chain of calls ${ends}${totalExact ? "" : " so far"}${otherUses > 0 ? unfollowed : ""}`;
  }
  const rows = references.flatMap((hop, index) => {
    const { path, line, scope, text, kind, via, chain } = hop;
    const holder = scope ? ` ${style.paint("symbol", scope.slice(path.length + 1))}` : "";
    const marks = [
      kind === "read" && "as a value",
      via && `through ${via === "base" ? "a base" : "an override"}`,
    ];
    const notes = marks.map((mark) => (mark ? style.paint("faint", `  [${mark}]`) : "")).join("");
    return [
      ...(chain === references[index - 1]?.chain ? [] : [`Chain ${chain}:`]),
      `  ${style.path(path)}:${line}${holder}: ${text.trim()}${notes}${doubtNote(hop, style)}`,
    ];
  });
  return [`Shortest chains ${ends}`, ...rows].join("\n");
}

export function renderImporters(
  { references, file, total, totalExact }: ReferencesOutput,
  style: Style,
): string {
  const rows = references.map((one) => {
    const names = one.names?.length ? one.names.join(", ") : one.text.trim();
    return `${style.path(one.path)}:${one.line}: ${names}${one.kind === "export" ? "  [exports]" : ""}${doubtNote(one, style)}`;
  });
  return [`${totalExact ? "" : "At least "}${counted(total, "import")} of ${file}`, ...rows].join("\n");
}
