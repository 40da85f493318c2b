// The part of a diff that previews an upgrade.
import { counted, groupBy } from "@dowse/base";
import { clip, type Style } from "@dowse/core";
import { qualifiedName } from "@dowse/symbols/ids";
import type { DiffExport, DiffOutput } from "./operation.ts";

const NAMED_UNUSED = 12;
const DETAIL_CHARACTERS = 240;

/** `isBrief` leaves of the exports that the project does not use a count and a few names. */
export function renderExports(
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
