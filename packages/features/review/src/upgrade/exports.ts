import { posix } from "node:path";
import type { Request } from "@dowse/core";
import type { SymbolFact } from "@dowse/engine";
import { qualifiedName } from "@dowse/symbols";
import type { Target } from "@dowse/targets";
import { withoutLayout } from "../diff/compare-symbols.ts";
import type { DiffExport, DiffFile, DiffSymbol } from "../diff/operation.ts";
import { isShipped, rulesFor, type Surface, surfacesOf } from "./surface.ts";
import { addUses } from "./uses.ts";

const NOTHING: Surface = { symbols: [], listed: [] };

interface Compared extends DiffFile {
  old: Surface;
  now: Surface;
}

interface Arrival {
  path: string;
  signature: string;
}

/** What an upgrade can break: the old version's exports that are gone or have another signature. Used ones come first. */
export async function changedExports(
  request: Request,
  files: readonly DiffFile[],
  before: Target,
  after: Target,
): Promise<DiffExport[]> {
  const shipped = files.filter(({ path, symbols }) => symbols && isShipped(path));
  const oldPaths = shipped.flatMap(({ status, path, oldPath = path }) => (status === "added" ? [] : oldPath));
  const newPaths = shipped.flatMap(({ status, path }) => (status === "deleted" ? [] : path));
  const [olds, news] = [
    await surfacesOf(request, before, oldPaths),
    await surfacesOf(request, after, newPaths),
  ];
  const compared = shipped.map((file) => ({
    ...file,
    old: olds.get(file.oldPath ?? file.path) ?? NOTHING,
    now: news.get(file.path) ?? NOTHING,
  }));

  const arrivals = arrivalsIn(compared);
  const declared = compared.flatMap((file) => changedDeclarations(file, arrivals));
  const removed = new Set(declared.filter(isGone).map(qualifiedName));
  const unlisted = compared.flatMap(droppedNames).filter(({ name }) => !removed.has(name));
  const seen = new Set<string>();
  const exports = [...declared, ...unlisted].filter((one) => !seen.has(keyOf(one)) && seen.add(keyOf(one)));
  await request.report.untilDeadline(() => addUses(request, before, exports));
  const gone = new Set(exports.filter(({ change }) => change === "removed").map(qualifiedName));
  return exports
    .filter((one) => one.callerCount || one.signature || !gone.has(one.container ?? ""))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

function changedDeclarations(file: Compared, arrivals: Map<string, Arrival[]>): DiffExport[] {
  const { path, oldPath = path, symbols = [], old } = file;
  return symbols.flatMap((symbol): DiffExport | [] => {
    const { change, oldSignature = "", signature = "" } = symbol;
    if ((change !== "removed" && change !== "signature") || !findIn(old, symbol)) return [];
    if (change === "signature") return isSame(oldSignature, signature) ? [] : { ...symbol, path };
    // Where a package is a folder, a name is the same export in any of its files, and another one elsewhere.
    const isByFolder = rulesFor(path).sees === "folder";
    const places = (arrivals.get(qualifiedName(symbol)) ?? []).filter(
      (one) => !isByFolder || posix.dirname(one.path) === posix.dirname(oldPath),
    );
    const intact = places.find((one) => isSame(one.signature, oldSignature));
    const place = intact ?? places[0];
    if (intact && isByFolder) return [];
    return {
      ...symbol,
      path: oldPath,
      ...(place && { movedTo: place.path }),
      ...(place && !intact && { signature: place.signature }),
    };
  });
}

/** Names that an export list lost. Their declarations may be untouched, so comparing symbols misses them. */
function droppedNames({ path, oldPath = path, old, now, status }: Compared): DiffExport[] {
  const hasNewStar = now.listed.some(
    ({ name, module }) =>
      name === "*" && !old.listed.some((one) => one.name === "*" && one.module === module),
  );
  if (status === "deleted" || hasNewStar) return [];
  const kept = new Set([...now.listed, ...now.symbols].map(({ name }) => name));
  return old.listed
    .filter(({ name }) => name !== "*" && name !== "default" && !kept.has(name))
    .map(({ name, line }) => ({
      name,
      kind: "export",
      change: "removed",
      line,
      endLine: line,
      path: oldPath,
    }));
}

/** The exports that are new in their file, by name. */
function arrivalsIn(files: Compared[]): Map<string, Arrival[]> {
  const arrivals = new Map<string, Arrival[]>();
  for (const { path, symbols = [], now } of files) {
    for (const symbol of symbols) {
      const added = symbol.change === "added" && findIn(now, symbol);
      if (!added) continue;
      const name = qualifiedName(symbol);
      arrivals.set(name, [...(arrivals.get(name) ?? []), { path, signature: added.signature }]);
    }
  }
  return arrivals;
}

/** A field and a method may share a name. Only a changed signature has its line in the other version. */
function findIn({ symbols }: Surface, symbol: DiffSymbol): SymbolFact | undefined {
  const named = symbols.filter((one) => one.name === symbol.name && one.container === symbol.container);
  if (symbol.change !== "signature") return named.find(({ line }) => line === symbol.line);
  return named.find(
    ({ kind, signature }) => kind === symbol.kind || isSame(signature, symbol.oldSignature ?? ""),
  );
}

/** `final public` means `public final`. */
function isSame(one: string, other: string): boolean {
  const normal = (signature: string): string =>
    withoutLayout(signature.replace(/^(\w+ )+/, (words) => words.split(" ").sort().join(" ")));
  return normal(one) === normal(other);
}

/** A package often ships one symbol several times: as source, as declarations and in each module format. */
function keyOf(one: DiffExport): string {
  const module = rulesFor(one.path).shippedModule?.(one.path) ?? one.path;
  return `${module} ${qualifiedName(one)} ${one.change} ${isGone(one) ? "" : one.oldSignature}`;
}

function isGone({ change, movedTo }: DiffExport): boolean {
  return change === "removed" && !movedTo;
}

/** Certain uses, then possible ones, then the rest; within each, the worse break first. */
function rankOf(one: DiffExport): number {
  const use = ["resolved", "possible", undefined].indexOf(one.callers?.[0]?.confidence);
  return use * 3 + (isGone(one) ? 0 : one.signature ? 1 : 2);
}
