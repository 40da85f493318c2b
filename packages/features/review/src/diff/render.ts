import { counted, groupBy } from "@dowse/base";
import { clip, renderPatch, type Style } from "@dowse/core";
import { qualifiedName } from "@dowse/symbols/ids";
import type { DiffExport, DiffFile, DiffInput, DiffOutput, DiffSymbol } from "./operation.ts";

const NAMED_UNUSED = 12;
const DETAIL_CHARACTERS = 240;

const LETTERS = { added: "A", deleted: "D", modified: "M", renamed: "R", unmerged: "U" };

export function renderDiff(
  output: DiffOutput,
  { view = "symbols" }: Pick<DiffInput, "view">,
  style: Style,
): string {
  const { fileCount, files, patch } = output;
  if (fileCount === 0) return "No changes";
  // Nothing but the patch, so that a whole one can be applied.
  if (patch !== undefined) return renderPatch(patch, style);
  const heading = view.startsWith("name-")
    ? []
    : [`${counted(fileCount, "file")} changed, ${renderCounts(output, style)}`];
  const exports = output.exports ? renderExports(output, files.length === 0, style) : [];
  return [
    ...exports,
    ...heading,
    ...files.map((file) => renderFile(file, view, style)),
    ...renderTests(output, style),
  ].join("\n");
}

export function renderFile(file: DiffFile, view: DiffInput["view"], style: Style): string {
  const { path, oldPath, status, note, symbols = [] } = file;
  if (view === "name-only") return style.path(path);
  const name = `${LETTERS[status]} ${oldPath ? `${style.path(oldPath)} -> ` : ""}${style.path(path)}`;
  if (view === "name-status") return name;
  const heading = [name, file.added + file.removed > 0 && renderCounts(file, style), note && `(${note})`]
    .filter(Boolean)
    .join(" ");
  const of = (change: DiffSymbol["change"]): DiffSymbol[] =>
    symbols.filter((symbol) => symbol.change === change);
  const resigned = of("signature").filter((symbol) => !isDetailed(symbol));
  const bodies = [
    ...(of("body").length > 0 ? [renderNames(of("body"))] : []),
    ...(file.topLevel && symbols.length > 0 ? ["top-level code"] : []),
  ];
  return [
    heading,
    ...of("signature")
      .filter(isDetailed)
      .flatMap((symbol) => [
        `  signature ${style.paint("symbol", qualifiedName(symbol))}:${symbol.line}`,
        `    ${style.paint("removed", `- ${symbol.oldSignature}`)}`,
        `    ${style.paint("added", `+ ${symbol.signature}`)}`,
        ...renderCallers(symbol, style),
      ]),
    ...(resigned.length > 0 ? [`  signature ${renderNames(resigned)}`] : []),
    ...renderWhole(of("removed"), "removed", style),
    ...renderWhole(of("added"), "added", style),
    ...(bodies.length > 0 ? [`  changed ${bodies.join(", ")}`] : []),
  ].join("\n");
}

function isDetailed({ signature, oldSignature, callers }: DiffSymbol): boolean {
  return Boolean(signature || oldSignature || callers?.length);
}

function renderCounts({ added, removed }: { added: number; removed: number }, style: Style): string {
  return `${style.paint("added", `+${added}`)} ${style.paint("removed", `-${removed}`)}`;
}

/** Symbols that came or went. What a class or function brought with it is only named. */
function renderWhole(symbols: DiffSymbol[], change: "added" | "removed", style: Style): string[] {
  const label = `  ${style.paint(change, change)}`;
  const groups: [DiffSymbol, ...DiffSymbol[]][] = [];
  const bare: DiffSymbol[] = [];
  for (const symbol of symbols) {
    const [outer] = groups.at(-1) ?? [];
    if (!symbol.callers && outer && `${symbol.container}.`.startsWith(`${qualifiedName(outer)}.`))
      groups.at(-1)?.push(symbol);
    else if (isDetailed(symbol)) groups.push([symbol]);
    else bare.push(symbol);
  }
  const lines = groups.flatMap(([symbol, ...members]) => {
    const place = [change === "added" && symbol.line, symbol.container && `in ${symbol.container}`]
      .filter(Boolean)
      .join(" ");
    const inside =
      members.length > 0 ? ` { ${[...new Set(members.map(({ name }) => name))].join(", ")} }` : "";
    return [
      `${label}${place && ` ${place}`}: ${symbol.signature ?? symbol.oldSignature ?? symbol.name}${inside}`,
      ...renderCallers(symbol, style),
    ];
  });
  return bare.length > 0 ? [...lines, `${label} ${renderNames(bare)}`] : lines;
}

/** `Cart.{add:41, size:60}, total:80`. A removed symbol's line would lead nowhere. */
function renderNames(symbols: DiffSymbol[]): string {
  const runs: { container: string | undefined; names: string[] }[] = [];
  for (const { container, name, line, change, callerCount } of symbols) {
    if (runs.length === 0 || runs.at(-1)?.container !== container) runs.push({ container, names: [] });
    runs
      .at(-1)
      ?.names.push(
        (change === "removed" ? name : `${name}:${line}`) +
          (callerCount ? ` (${counted(callerCount, "caller")})` : ""),
      );
  }
  return runs
    .map(({ container, names }) =>
      container ? `${container}.${names.length > 1 ? `{${names.join(", ")}}` : names[0]}` : names.join(", "),
    )
    .join(", ");
}

function renderCallers({ callers = [], callerCount = 0, change }: DiffSymbol, style: Style): string[] {
  const label = change === "removed" ? "still used" : "callers not updated";
  if (callerCount === 0) return [];
  const more = callerCount > callers.length ? [`${callerCount - callers.length} more`] : [];
  const places = callers.map(
    ({ path, line, text, confidence }) =>
      `${style.path(path)}:${line}${confidence === "possible" ? " (possible)" : ""}${text ? `: ${text}` : ""}`,
  );
  if (!callers[0]?.text) return [`    ${label}: ${[...places, ...more].join(", ")}`];
  return [`    ${label}:`, ...[...places, ...more].map((place) => `      ${place}`)];
}

function renderTests({ tests, testCount = 0, testDepth = 1 }: DiffOutput, style: Style): string[] {
  if (!tests) return [];
  const reach = testDepth > 1 ? `within ${testDepth} calls` : "directly";
  if (testCount === 0) return [`No test was found that reaches the changed code ${reach}.`];
  const more = testCount > tests.length ? ` and ${testCount - tests.length} more` : "";
  return [
    `Tests that reach the changed code ${reach}: ${tests.map((path) => style.path(path)).join(", ")}${more}`,
  ];
}

/**
 * The part of a diff that previews an upgrade.
 * `isBrief` leaves of the exports that the project does not use a count and a few names.
 */
function renderExports(
  { exports = [], exportCount = 0 }: DiffOutput,
  isBrief: boolean,
  style: Style,
): string[] {
  if (exportCount === 0) return ["No export was found to be removed or changed."];
  const used = exports.filter(({ callerCount }) => callerCount);
  const unused = exports.slice(used.length);
  const lines =
    used.length > 0 ? ["Breaks in this project:", ...used.map((one) => renderExport(one, style))] : [];
  const rest = exportCount - used.length;
  if (rest === 0) return lines;
  const heading = `${counted(rest, used.length > 0 ? "other export" : "export")} removed or changed`;
  if (!isBrief) {
    const shown = unused.length < rest ? `, the first ${unused.length}` : "";
    return [...lines, `${heading}${shown}:`, ...unused.map((one) => renderExport(one, style))];
  }
  const names = unused.slice(0, NAMED_UNUSED).map(qualifiedName);
  if (names.length === 0) return [...lines, `${heading}.`];
  return [
    ...lines,
    `${heading}, with no use found here that breaks: ${names.join(", ")}${rest > names.length ? ", …" : ""}`,
  ];
}

export function renderExport(symbol: DiffExport, style: Style): string {
  const { change, module, path, line, movedTo, details = [] } = symbol;
  const name = style.paint("symbol", qualifiedName(symbol));
  const subject =
    change === "removed"
      ? `${movedTo ? "moved" : "removed"} ${symbol.kind === "module" ? "the module " : ""}${name}${module ? ` from ${module}` : ""}`
      : `changed ${name} (${style.path(path)}:${line})`;
  const how = clip(details.join("; "), DETAIL_CHARACTERS);
  return [`  ${subject}${how && `: ${how}`}`, ...renderUses(symbol, style).map((use) => `    ${use}`)].join(
    "\n",
  );
}

function renderUses({ callers = [], callerCount = 0 }: DiffExport, style: Style): string[] {
  const quoted = callers.filter(({ text }) => text !== undefined);
  const groups = groupBy(callers.slice(quoted.length), ({ path, confidence }) => `${confidence} ${path}`);
  const places = [...quoted.map((use) => [use]), ...groups.values()].map((uses) => {
    const [{ path, confidence, text }] = uses as [(typeof callers)[number]];
    const lines = uses.map(({ line }) => line).join(", ");
    return `${style.path(path)}:${lines}${confidence === "possible" ? " (possible)" : ""}${text ? `: ${text}` : ""}`;
  });
  return callerCount > callers.length ? [...places, `${callerCount - callers.length} more`] : places;
}
