// Where to go next: the best places that an answer left out. Pure.
import { groupBy, uniqueBy } from "@dowse/base";
import { localIdsOf } from "@dowse/symbols";
import type { RunnerUp } from "./operation.ts";
import { isShown, type Packed } from "./pack.ts";
import type { Candidate } from "./rank/rank.ts";

const PLACES = 8;
const OF_A_FILE = 3;
/** So many of the likeliest files get a place, whatever their passages score. */
const FILES = 4;

/** `ranked` and `files` are best first, and so is the result. */
export function runnersUpOf(
  packed: readonly Packed[],
  ranked: readonly Candidate[],
  files: readonly string[],
): RunnerUp[] {
  const unshown = ranked.filter((candidate) => !packed.some((one) => isShown(candidate, one)));
  const all = uniqueBy(
    unshown.flatMap((candidate) => runnerUpOf(candidate, packed) ?? []),
    ({ path, symbols }) => `${path}#${symbols}`,
  );
  const byFile = groupBy(all, ({ path }) => path);
  const firsts = files.slice(0, FILES).flatMap((path) => byFile.get(path)?.[0] ?? []);
  const best = all.filter((one) => byFile.get(one.path)?.slice(0, OF_A_FILE).includes(one));
  const chosen = [...new Set([...firsts, ...best])].slice(0, PLACES);
  return all.filter((one) => chosen.includes(one));
}

function runnerUpOf({ document, passage }: Candidate, packed: readonly Packed[]): RunnerUp | undefined {
  const { shown: path, symbols } = document;
  const { line, endLine, symbol, minor } = passage;
  const name = localIdsOf(symbols)[symbol ?? minor[0] ?? -1];
  // The lines between declarations are mostly imports.
  if (name === undefined && symbols.length > 0) return undefined;
  const reason = packed.some(({ shown }) => shown.path === path) ? "rest of file" : "runner-up";
  const runnerUp: RunnerUp = { path, line, endLine, symbols: name === undefined ? [] : [name], reason };
  const own = symbols[symbol ?? -1];
  return own && (own.line < line || own.endLine > endLine) ? { ...runnerUp, isPart: true } : runnerUp;
}
