import type { Request } from "@dowse/core";
import { languagesOf, parseTarget, type Target } from "@dowse/targets";
import type { DiffExport } from "../diff/operation.ts";
import { Changes } from "./changes.ts";
import { addUses } from "./uses.ts";
import { readVersion } from "./versions.ts";

/** Past these, a use is given by its place alone, and then only counted. */
const QUOTED_USES = 2;
const LISTED_USES = 50;

/** What an upgrade can break: the old version's exports that are gone or are used in another way. Used ones come first. */
export async function changedExports(request: Request, old: Target, now: Target): Promise<DiffExport[]> {
  const spec = parseTarget(old.name);
  const published = spec.kind === "package" ? { name: spec.name, languages: languagesOf(spec) } : undefined;
  const [before, after] = [
    await readVersion(request, old, published),
    await readVersion(request, now, published),
  ];
  const changes = new Changes(before, after);
  if (published)
    await request.report.untilDeadline(() =>
      addUses(request, { before, after, changes }, published, old.alias),
    );
  return changes.all
    .filter(({ isPublic, uses }) => isPublic || uses.length > 0)
    .map((change) => withFewerUses(changes.describe(change)))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

function withFewerUses(one: DiffExport): DiffExport {
  const callers = one.callers
    ?.toSorted(
      (a, b) => b.confidence.localeCompare(a.confidence) || a.path.localeCompare(b.path) || a.line - b.line,
    )
    .slice(0, LISTED_USES)
    .map(({ text, ...place }, index) => (index < QUOTED_USES ? { ...place, text } : place));
  return callers ? { ...one, callers } : one;
}

/** Certain uses, then possible ones, then the rest; within each, the worse break first. */
function rankOf({ callers, change, movedTo }: DiffExport): number {
  const use = ["resolved", "possible", undefined].indexOf(callers?.[0]?.confidence);
  return use * 3 + (change !== "removed" ? 1 : movedTo ? 2 : 0);
}
