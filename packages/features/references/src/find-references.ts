import { counted, DowseError, isWithin, uniqueBy } from "@dowse/base";
import { excerpt, OutsideProject, type PageInfo, paginate, type Request, Style } from "@dowse/core";
import { noteUnseen } from "@dowse/core/planner";
import {
  closeDefinitions,
  parseLocator,
  reportMissingPacks,
  symbolNotFound,
  whereImported,
} from "@dowse/symbols";
import { comparePlaces, placeKey } from "./candidates.ts";
import { findChains } from "./chains.ts";
import { foreignSubject, undeclared } from "./foreign-subject.ts";
import { asTree, findImplementations, findSupertypes } from "./hierarchy.ts";
import { findImporters } from "./importers.ts";
import type { Reference, ReferencesInput, ReferencesOutput } from "./operation.ts";
import type { Codebase } from "./project.ts";
import { findCallees, findUses, type HitList, isInTest, mayReach, type UseHit } from "./relations.ts";
import { findSubject, idOf, type Subject } from "./subject.ts";
import { TimeLimit } from "./time-limit.ts";
import { isType } from "./unit.ts";

const MAX_LINE = 160;
const MAX_DEFINITIONS = 20;
const MAX_FILES_NAMED = 50;
const MAX_TESTS = 50;
const BY_CLOSENESS = [undefined, "base", "override"];

type UsesSummary = Omit<ReferencesOutput, "references" | "fileCount" | keyof PageInfo>;

export async function runFindReferences(input: ReferencesInput, request: Request): Promise<ReferencesOutput> {
  const summary: UsesSummary = { definitions: [], resolved: 0, viaRelatives: 0, namesakes: 0, otherUses: 0 };
  const page = await paginate<Reference, UsesSummary>(request, input, {
    defaultLimit: 50,
    ranked: true,
    async produce(earlier) {
      const placeOf = ({ path, line, column, chain }: Reference): string =>
        `${chain}:${line}:${column}:${path}`;
      const shown = new Set(earlier.map(placeOf));
      return (await gather(input, request, summary)).filter((one) => !shown.has(placeOf(one)));
    },
    summary: () => summary,
    asText: (item) => item.text.length + (item.scope ?? item.path).length + 30,
    lines: (items) => {
      const style = new Style("terminal");
      return style.finish(
        items
          .map(
            ({ path, line, column, text, confidence }) =>
              `${style.path(path)}:${line}:${column}:${text}${confidence === "possible" ? "  [possible]" : ""}`,
          )
          .join("\n"),
      );
    },
  });
  return { references: page.items, ...page.summary, ...page.info, fileCount: page.fileCount };
}

async function gather(input: ReferencesInput, request: Request, summary: UsesSummary): Promise<Reference[]> {
  const { symbol, from, relation } = input;
  if (symbol === undefined)
    throw new DowseError("bad_input", "symbol is missing", "Give a name, Type.name, or path#Type.name.");
  if (from !== undefined && relation !== "all" && relation !== "callers")
    throw new DowseError("bad_input", `from does not apply to ${relation}`, "Leave out relation.");
  const isList = from === undefined && relation !== "supertypes";
  const depth = isList && relation !== "implementations" ? input.depth : 1;
  const locator = parseLocator(request, symbol.trim(), "symbol");
  if (relation === "all" && isList && locator.symbol === undefined && !locator.lines)
    return gatherImporters(request, locator.path as string, input.path, summary);
  const needsDefinition = !isList || relation === "callees";
  let isOutside = false;
  const subject = await findSubject(request, symbol, input.path, (project, name) => {
    const { timeoutMs } = request.options;
    if (timeoutMs) project.timeLimit = new TimeLimit(request, timeoutMs, name);
  }).catch(async (error: unknown) => {
    if (!(error instanceof OutsideProject) || needsDefinition) throw error;
    isOutside = true;
    return foreignSubject(request, error, locator, input.path);
  });
  const { project, declarations, name, within } = subject;
  if (declarations.length === 0 && needsDefinition) throw await symbolNotFound(request, locator);
  const caller = from === undefined ? undefined : await findSubject(request, from);
  if (caller?.declarations.length === 0) throw await symbolNotFound(request, { symbol: caller.name });
  const findings: HitList = { hits: [], namesakes: 0, others: 0, unread: [], namesakeFiles: [] };
  await request.report.untilDeadline(async () => {
    if (caller) return findChains(subject, caller, findings);
    if (relation === "supertypes")
      return void findings.hits.push(...(await findSupertypes(project, subject)));
    if (relation === "callees") return findCallees(project, subject, depth, findings);
    if (relation === "implementations") return findImplementations(project, subject, findings);
    return findUses(project, subject, relation === "callers", depth, findings);
  });
  if (declarations.length === 0 && !isOutside && !request.report.timedOut) {
    const close = findings.hits.length === 0 ? await closeDefinitions(request, name, {}) : [];
    request.report.add(
      "fallback",
      `No definition of ${name} was found${close.length > 0 ? `. Did you mean ${close.map(({ id }) => id).join(", ")}?` : ", so only its name could be matched."}`,
    );
    const imported = await whereImported(request, name, {});
    if (imported) request.report.add("hint", imported);
  }
  const guessed = relation === "callees" ? declarations.map(({ unit }) => unit) : project.searchedUnits;
  const family = declarations[0]?.unit.family;
  await reportMissingPacks(
    request,
    project.source,
    guessed.filter((unit) => unit.facts.heuristic && (!family || unit.family === family)),
  );
  if (project.passedOver.size > 0) {
    const [example = ""] = project.passedOver;
    request.report.add(
      "left_out",
      `Not looked into: ${counted(project.passedOver.size, "untracked dependency or build file")}, such as ${project.source.shown(example)}. Name the folder as path to include it.`,
    );
  }

  let hits = isList
    ? inOrder(findings.hits.filter(({ unit }) => isWithin(unit.path, within)))
    : findings.hits;
  if (relation === "implementations" && !request.signal.aborted) hits = await asTree(project, hits);
  if (hits.length === 0 && !needsDefinition && !request.report.timedOut)
    await noteUnseen(request, { path: project.source.shown(within) || "." });
  summary.definitions = declarations.slice(0, MAX_DEFINITIONS).map((one) => {
    const { unit, kind, line, endLine, signature } = one;
    return { id: idOf(project, one), kind, path: project.source.shown(unit.path), line, endLine, signature };
  });
  summary.resolved = hits.filter(isResolved).length;
  summary.viaRelatives = hits.filter(({ via }) => via).length;
  summary.namesakes = findings.namesakes;
  const { unread, namesakeFiles } = findings;
  const named = (paths: string[]): string[] =>
    paths.slice(0, MAX_FILES_NAMED).map((path) => project.source.shown(path));
  if (namesakeFiles.length > 0) summary.namesakeFiles = named(namesakeFiles);
  if (unread.length > 0)
    Object.assign(summary, { unreadFiles: named(unread), unreadFileCount: unread.length });
  summary.otherUses = findings.others;
  if (depth > 1) {
    const direct = hits.filter((hit) => hit.depth === 1);
    summary.direct = {
      total: direct.length,
      resolved: direct.filter(isResolved).length,
      viaRelatives: direct.filter(({ via }) => via).length,
      fileCount: new Set(direct.map(({ unit }) => unit)).size,
    };
  }
  if (depth > 1 && relation !== "callees") {
    const tests = [
      ...new Set(
        hits
          .filter(mayReach)
          .filter(isInTest)
          .map(({ unit }) => project.source.shown(unit.path)),
      ),
    ];
    summary.tests = tests.slice(0, MAX_TESTS);
    summary.testCount = tests.length;
  }
  return hits.map((hit) => describe(project, hit, subject, relation === "callees" || caller !== undefined));
}

async function gatherImporters(
  request: Request,
  written: string,
  path: string | undefined,
  summary: UsesSummary,
): Promise<Reference[]> {
  const place = request.access.locate(written);
  const subject = undeclared(request, written, path ?? (place.source.shown("") || "."));
  const { project, within } = subject;
  const [file] =
    place.isFile && place.source.root === project.source.root ? await project.include([place.path]) : [];
  if (!file?.facts.references)
    throw new DowseError(
      "bad_input",
      `${written} is neither a symbol nor a file of code`,
      "search finds what mentions it.",
    );
  summary.file = project.source.shown(file.path);
  const hits = inOrder(
    (await findImporters(project, file)).filter(({ unit }) => isWithin(unit.path, within)),
  );
  summary.resolved = hits.filter(isResolved).length;
  return hits.map((hit) => describe(project, hit, subject, false));
}

/** Certain before possible, code before mere text, and nearest first, so that the first page is the one to trust. Each place once. */
function inOrder(hits: UseHit[]): UseHit[] {
  const sorted = hits.sort(
    (a, b) =>
      Number(isResolved(b)) - Number(isResolved(a)) ||
      Number(a.doubt === "text match") - Number(b.doubt === "text match") ||
      a.depth - b.depth ||
      BY_CLOSENESS.indexOf(a.via) - BY_CLOSENESS.indexOf(b.via) ||
      comparePlaces(a, b),
  );
  return uniqueBy(sorted, placeKey);
}

function isResolved({ doubt, via }: UseHit): boolean {
  return !doubt || via !== undefined;
}

function describe(project: Codebase, hit: UseHit, { declarations }: Subject, isCallee: boolean): Reference {
  const { unit, line, column, doubt, via, depth, names, chain, outside, target = declarations[0] } = hit;
  const text = project.line(unit.path, line);
  const scope = unit.at(hit.scope);
  const namesType = hit.kind === "read" && (depth === 1 ? declarations : [target]).every(isType);
  return {
    path: project.source.shown(unit.path),
    line,
    column,
    text: excerpt(text, MAX_LINE, column),
    kind: namesType && target ? "type" : hit.kind,
    ...(scope && { scope: idOf(project, scope), scopeLine: scope.line, scopeEndLine: scope.endLine }),
    confidence: isResolved(hit) ? "resolved" : "possible",
    ...(via ? { via } : doubt && { doubt }),
    ...(hit.ruling && { decidedBy: hit.ruling.engine }),
    ...(depth > 1 && { depth }),
    ...(names && { names }),
    ...(chain && { chain }),
    ...(outside && { outside }),
    ...((depth > 1 || isCallee) && hit.target && { target: idOf(project, hit.target) }),
  };
}
