// `usesOf`: a replacement of only those matches that are uses of one symbol.
import { isInside, listed } from "@dowse/base";
import { aside, type Request } from "@dowse/core";
import { findUsePlaces, hasWord, type UsePlace } from "@dowse/references";
import { compileFilters, sourceFile } from "@dowse/sources";
import { type Places, usesAsPlaces } from "./places.ts";
import { Plan } from "./plan.ts";
import type { Leftover, ReplaceInput } from "./replace-operation.ts";
import { chosenBy } from "./undecided.ts";

type PlanEdits = (input: ReplaceInput, plan: Plan, request: Request, places: Places) => Promise<void>;

export async function planUseEdits(
  symbol: string,
  given: ReplaceInput,
  plan: Plan,
  request: Request,
  planEdits: PlanEdits,
): Promise<void> {
  // A use counts wherever it is, as in a rename.
  const input = { ...given, includeHidden: true };
  const { source, name, relatives, uses: all } = await findUsePlaces(request, symbol, input.path);
  const tests = (input.paths ?? [input.path]).map((written) => {
    const place = request.access.locate(written);
    const passesFilters = compileFilters(input, place.path) ?? (() => true);
    return (path: string): boolean =>
      isInside(place.source.absolute(place.path), source.absolute(path)) && passesFilters(sourceFile(path));
  });
  const uses = all.filter(({ path }) => tests.some((isCovered) => isCovered(path)));
  const names = new Set([name, ...uses.map((use) => use.name)]);
  const rule = [...names].some((one) => hasWord(input.query, one)) ? "spelled" : "captured";
  const matched = new Set<UsePlace>();
  const placeOf = ({ path, line, column, text }: UsePlace) => ({
    path: source.shown(path),
    line,
    column,
    text,
  });

  // Only the possible uses that the query matches are worth asking about, and a trial run shows which those are.
  if (uses.some(({ doubt }) => doubt)) {
    const trial = aside(request);
    await planEdits(input, new Plan(trial), trial, usesAsPlaces(uses, rule, matched));
    request.report.include(trial.report, ({ code }) => code === "skipped");
  }
  const undecided = uses.flatMap((use) =>
    use.doubt && matched.has(use) ? { ...placeOf(use), reason: use.doubt, use } : [],
  );
  if (!input.undecided) plan.undecided = undecided;
  const agreed = new Set(Array.from(chosenBy(input.undecided ?? [], undecided), ({ use }) => use));
  const wanted = uses.filter((use) => !use.doubt || agreed.has(use));
  await planEdits(input, plan, request, usesAsPlaces(wanted, rule, matched));

  const open = undecided.filter(({ use }) => !agreed.has(use));
  const missed = wanted.filter((use) => !use.isImport && !matched.has(use));
  const unparsed = uses.filter((use) => use.isUnparsed && !matched.has(use));
  plan.leftovers = [
    ...open.map(({ use: _, ...place }): Leftover => ({ ...place, kind: "possible" })),
    ...unparsed.map((use): Leftover => ({ ...placeOf(use), kind: "possible" })),
    ...(plan.leftovers ?? []),
    ...missed.map(
      (use): Leftover => ({ ...placeOf(use), kind: "match", reason: "a use that the query does not match" }),
    ),
  ];
  if (relatives.length > 0)
    request.report.add(
      "hint",
      `These declare the same member, and may need to change with it: ${listed(relatives)}.`,
    );
}
