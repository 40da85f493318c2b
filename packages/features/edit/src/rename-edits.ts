import { DowseError } from "@dowse/base";
import { aside, type Request } from "@dowse/core";
import type { Edit } from "@dowse/engine";
import { analyseRename, type Occurrence, type RenamedFile } from "@dowse/references";
import { compileFilters, type Source, sourceFile } from "@dowse/sources";
import { editable } from "./editable.ts";
import { changedMeanwhile, type OpenFile, type Plan } from "./plan.ts";
import type { Leftover, ReplaceInput } from "./replace-operation.ts";
import { chosenBy } from "./undecided.ts";

/** Those likeliest to break the code come first, and so survive when a reply is cut. */
const URGENCY: Leftover["kind"][] = ["possible", "string", "comment", "docs"];

/** `path` says where the definition is, and the rename follows it anywhere. The other filters keep files out of it. */
export async function planRename(input: ReplaceInput, plan: Plan, request: Request): Promise<void> {
  const newName = input.replacement as string;
  const analysis = { ...aside(request), progress: request.progress };
  const { source, oldName, files, moves } = await analyseRename(analysis, input.query, newName, input.path);
  const passesFilters = compileFilters(input, "") ?? (() => true);
  // A file that the filters leave out need not be readable, nor need one whose every occurrence is undecided.
  const askedAbout = new Set(files.filter(({ obstacle }) => obstacle).map(({ path }) => source.shown(path)));
  request.report.include(
    analysis.report,
    ({ path }) =>
      path === undefined || (!askedAbout.has(path) && passesFilters(sourceFile(source.unshown(path)))),
  );
  const included = files.filter(({ path }) => passesFilters(sourceFile(path)));
  const undecided = included.flatMap(({ path, obstacle, occurrences }) =>
    occurrences.flatMap((one) =>
      one.is === "undecided" ? { ...one, path: source.shown(path), obstacle, occurrence: one } : [],
    ),
  );
  if (!input.undecided) plan.undecided = undecided;
  const chosen = input.undecided ? chosenBy(input.undecided, undecided) : [];
  const agreed = new Set<Occurrence>(Array.from(chosen, ({ occurrence }) => occurrence));

  const renamed = new Set<Occurrence>();
  const edited = new Set<string>();
  for (const file of included) {
    const sites = file.occurrences.filter((one) => one.is === "symbol" || agreed.has(one));
    if (sites.length === 0) continue;
    const opened = open(plan, source, file);
    plan.add(opened, editable(opened, "code").place(sites.map((site) => editAt(site, oldName, newName))));
    edited.add(file.path);
    for (const site of sites) renamed.add(site);
  }
  for (const { from, to } of moves.filter(({ declaredIn }) => edited.has(declaredIn))) {
    if (!passesFilters(sourceFile(from)))
      throw new DowseError(
        "refused",
        `Nothing was written: ${source.shown(from)} must take the new name, but the filters leave it out`,
        "Let the filters include it.",
      );
    const opened = plan.open(source, from);
    if (!opened) throw changedMeanwhile(source.shown(from));
    plan.move(opened, to);
  }
  const reasons = new Map<Occurrence, string>(
    undecided.map(({ occurrence, reason }) => [occurrence, reason]),
  );
  plan.leftovers = files
    .flatMap(({ path, occurrences }) =>
      occurrences
        .filter((one) => !renamed.has(one))
        .map((one) => leftoverAt(source.shown(path), one, reasons.get(one))),
    )
    .sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
}

function open(plan: Plan, source: Source, { path, text, obstacle }: RenamedFile): OpenFile {
  const shown = source.shown(path);
  if (obstacle)
    throw new DowseError(
      "refused",
      `Nothing was written: ${shown} cannot be edited (${obstacle})`,
      "Leave it out of undecided, and edit it yourself; or run the rename from the top of a full checkout.",
    );
  const opened = plan.open(source, path);
  if (opened && editable(opened, "code").text === text) return opened;
  throw changedMeanwhile(shown);
}

function editAt(site: Occurrence, oldName: string, newName: string): Edit {
  const { offset, spelled } = site;
  if (spelled) return { start: offset, end: offset + spelled.from.length, text: spelled.to };
  const keeps = "keeps" in site ? site.keeps : undefined;
  const text =
    keeps === "key" ? `${oldName}: ${newName}` : keeps === "value" ? `${newName}: ${oldName}` : newName;
  return { start: offset, end: offset + oldName.length, text };
}

function leftoverAt(path: string, occurrence: Occurrence, reason: string | undefined): Leftover {
  const { line, column, text, is } = occurrence;
  if (is === "string" || is === "comment" || is === "docs") return { path, line, column, kind: is, text };
  return { path, line, column, kind: "possible", ...(reason && { reason }), text };
}
