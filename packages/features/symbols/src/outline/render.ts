import { addTo, counted, sumBy } from "@dowse/base";
import { excerpt, Style } from "@dowse/core";
import { CALLABLE_KINDS } from "@dowse/engine";
import { lineRange } from "../symbol-fields.ts";
import type {
  OutlinedFile,
  OutlinedPackage,
  OutlinedSymbol,
  OutlineInput,
  OutlineOutput,
} from "./operation.ts";

export const SIGNATURE_LENGTH = 100;
const PLAIN = new Style("model");

export function renderOutline(output: OutlineOutput, { name, budget }: OutlineInput, style: Style): string {
  const { files, fileCount, symbolCount, calls, unlisted = [] } = output;
  const [only] = files;
  if (!calls && only) {
    const size = only.totalLines === undefined ? "" : ` in ${counted(only.totalLines, "line")}`;
    const heading = `${fileHeading(only, style)}: ${counted(symbolCount, "symbol")}${size}`;
    const isBrief = name === undefined && budget === undefined;
    const symbols = only.symbols.map((one) =>
      isBrief ? { ...one, signature: excerpt(one.signature, SIGNATURE_LENGTH) } : one,
    );
    return [heading, ...fileRows(symbols, style)].join("\n");
  }
  const shown = sumBy(files, ({ symbols }) => symbols.length);
  const rows = [
    ...overview(output, style),
    `${counted(fileCount, "file")}, ${counted(symbolCount, "definition")}${shown < symbolCount ? `; the ${shown} most used are shown` : ""}`,
    ...files.flatMap((file) => [
      fileHeading(file, style),
      ...file.symbols.map((symbol) => `  ${symbolRow(symbol, style)}`),
    ]),
  ];
  const callees = new Map<string, string[]>();
  for (const { name, to, count } of calls ?? []) addTo(callees, to, count > 1 ? `${name} ×${count}` : name);
  if (callees.size > 0) rows.push("Calls that leave it:");
  for (const [to, names] of callees) rows.push(`  ${style.path(to)}: ${names.join(", ")}`);
  if (files.length < fileCount) {
    const folders = unlisted.map(({ path, fileCount: count }) => `${style.path(path)} ${count}`).join(", ");
    const rest = counted(fileCount - files.length, "more file");
    rows.push(rest + (folders && `: ${folders}`));
  }
  return rows.join("\n");
}

function overview({ packages, packageCount = 0 }: OutlineOutput, style: Style): string[] {
  if (!packages) return [];
  const part = packages.length < packageCount ? `; the ${packages.length} largest are shown` : "";
  return [counted(packageCount, "package") + part, ...packages.map((one) => packageRow(one, style))];
}

export function packageRow(
  { name, path, purpose, fileCount, entries, dependsOn }: OutlinedPackage,
  style: Style = PLAIN,
): string {
  const details = [
    entries.length > 0 && `starts at ${entries.join(", ")}`,
    dependsOn.length > 0 && `uses ${dependsOn.join(", ")}`,
  ];
  const size = [`${style.path(path)}/`, counted(fileCount, "file"), ...details].filter(Boolean).join("; ");
  return `  ${style.paint("symbol", name)} (${size})${purpose ? `: ${purpose}` : ""}`;
}

export function fileHeading({ path, heuristic }: OutlinedFile, style: Style = PLAIN): string {
  return style.path(path) + (heuristic ? ` (heuristic, by ${heuristic})` : "");
}

/** The fields that a method brings into being by assigning them share one row, below it. */
function fileRows(symbols: OutlinedSymbol[], style: Style): string[] {
  const rows: string[] = [];
  let method: OutlinedSymbol | undefined;
  let followsField = false;
  for (const symbol of symbols) {
    const { name, kind, line, endLine, depth } = symbol;
    const liesInMethod = depth === method?.depth && line > method.line && endLine <= method.endLine;
    if (liesInMethod && !CALLABLE_KINDS.has(kind)) {
      rows.push(followsField ? `${rows.pop()}, ${name}` : `${"  ".repeat(depth + 1)}fields ${name}`);
      followsField = true;
      continue;
    }
    if (depth <= (method?.depth ?? depth)) method = CALLABLE_KINDS.has(kind) ? symbol : undefined;
    rows.push(symbolRow(symbol, style));
    followsField = false;
  }
  return rows;
}

export function symbolRow(symbol: OutlinedSymbol, style: Style = PLAIN): string {
  return `${"  ".repeat(symbol.depth)}${style.paint("line", lineRange(symbol))} ${labelOf(symbol)}`;
}

/** A long signature may be cut before the name, which the reader needs for `read`. */
function labelOf({ name, signature }: OutlinedSymbol): string {
  return signature.includes(name) ? signature : `${name}: ${signature}`;
}
