import { DowseError } from "@dowse/base";
import {
  emptyTree,
  headCommit,
  INDEX,
  isShallow,
  mergeBase,
  type Repository,
  resolveCommit,
  type Sides,
  WORK_TREE,
} from "@dowse/git";

/** What to compare, in a caller's words. */
export interface RevisionRange {
  from?: string | undefined;
  to?: string | undefined;
  mergeBase?: boolean | undefined;
  staged?: boolean | undefined;
}

/** `from` may be a whole `a..b` or `a...b`, whose missing end is HEAD. */
export async function resolveSides(repository: Repository, written: RevisionRange): Promise<Sides> {
  const range = splitRange(written);
  if (range.staged && range.to)
    throw new DowseError(
      "bad_input",
      "staged compares with the index, so it takes no second revision",
      "Leave out one of the two.",
    );
  const to = range.to ? await resolveCommit(repository, range.to) : range.staged ? INDEX : WORK_TREE;
  if ((range.from ?? "HEAD") === "HEAD" && !range.to)
    return { from: (await headCommit(repository)) ?? (await emptyTree(repository)), to };
  const from = await resolveCommit(repository, range.from ?? "HEAD");
  if (!range.mergeBase) return { from, to };
  const base = await mergeBase(repository, from, range.to ? to : await resolveCommit(repository, "HEAD"));
  if (base) return { from: base, to };
  const hint = (await isShallow(repository))
    ? "This is a shallow clone, which may lack it: `git fetch --unshallow` gets the rest."
    : "Compare them directly, with two dots.";
  throw new DowseError(
    "bad_input",
    `${range.from ?? "HEAD"} and ${range.to ?? "HEAD"} have no common ancestor`,
    hint,
  );
}

export function splitRange(range: RevisionRange): RevisionRange {
  const [, from, dots, to] = /^(.*?)(\.\.\.?)(.*)$/s.exec(range.from ?? "") ?? [];
  if (!dots) return range;
  if (range.to) throw new DowseError("bad_input", `${range.from} already has two ends`, "Leave out to.");
  return { ...range, from: from || "HEAD", to: to || "HEAD", mergeBase: range.mergeBase || dots === "..." };
}
