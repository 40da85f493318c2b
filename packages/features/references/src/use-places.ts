import { isWithin, uniqueBy } from "@dowse/base";
import { excerpt, OutsideProject, type Request } from "@dowse/core";
import type { Source } from "@dowse/sources";
import { parseLocator, reportMissingPacks, symbolNotFound } from "@dowse/symbols";
import { comparePlaces, placeKey } from "./candidates.ts";
import { foreignSubject } from "./foreign-subject.ts";
import { inOtherFiles } from "./other-files.ts";
import { isImportOrExport } from "./relations.ts";
import { findSubject, idOf, type Subject } from "./subject.ts";
import { usesOf } from "./uses.ts";

const LINE_LENGTH = 120;

/** Where a symbol's name, or an alias of it, stands. */
export interface UsePlace {
  /** Relative to the source's root. */
  path: string;
  line: number;
  column: number;
  name: string;
  /** The line, perhaps cut. */
  text: string;
  isImport: boolean;
  /** It is in text that no grammar reads, such as a template, where no pattern can match. */
  isUnparsed: boolean;
  /** Why it is only possible. */
  doubt: string | undefined;
}

/** A symbol's uses in `path`, in result order, and the ids of the members that it overrides or that override it. */
export async function findUsePlaces(
  request: Request,
  symbol: string,
  path: string | undefined,
): Promise<{ source: Source; name: string; uses: UsePlace[]; relatives: string[] }> {
  const subject = await subjectOf(request, symbol, path);
  const { project, name, within } = subject;
  const { units, uses, relatives } = await usesOf(project, subject);
  await reportMissingPacks(
    request,
    project.source,
    units.filter(({ facts }) => facts.heuristic),
  );
  const inTemplates = (await inOtherFiles(project, subject, units)).uses;
  const all = [...uses, ...inTemplates].filter(({ unit }) => isWithin(unit.path, within));
  const places = uniqueBy(all.sort(comparePlaces), placeKey).map(
    (use): UsePlace => ({
      path: use.unit.path,
      line: use.line,
      column: use.column,
      name: use.name,
      text: excerpt(project.line(use.unit.path, use.line), LINE_LENGTH, use.column).trim(),
      isImport: isImportOrExport(use),
      isUnparsed: use.doubt === "text match",
      doubt: use.via ? undefined : use.doubt,
    }),
  );
  return {
    source: project.source,
    name,
    uses: places,
    relatives: relatives.map((relative) => idOf(project, relative.symbol)),
  };
}

async function subjectOf(request: Request, symbol: string, path: string | undefined): Promise<Subject> {
  try {
    const subject = await findSubject(request, symbol, path);
    if (subject.declarations.length > 0) return subject;
    throw await symbolNotFound(request, { symbol: subject.name });
  } catch (error) {
    if (!(error instanceof OutsideProject)) throw error;
    return foreignSubject(request, error, parseLocator(request, symbol.trim()), path);
  }
}
