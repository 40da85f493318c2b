import type { Request, SymbolAt } from "@dowse/core";
import { languageOfPath } from "@dowse/languages";
import { resolutionOf } from "@dowse/languages/facts";
import { sourceFile } from "@dowse/sources";
import type { Codebase } from "../project.ts";
import {
  hitOf,
  holdersOf,
  isImportOrExport,
  isInTest,
  mayReach,
  type Reached,
  type UseHit,
} from "../relations.ts";
import { isConstructor, parentOf, type Unit } from "../unit.ts";
import { commonFamily, type Sought } from "../uses.ts";
import { anyText, hasWord } from "../words.ts";
import { declarationsAt, openSnapshot, type ProjectVersion, usesAmong } from "./snapshot.ts";

/** With more callers than this to follow, a further step would reach most tests and take most of the time. */
const MAX_FOLLOWED = 150;
/** A name such as `String` is in thousands of tests, so they are parsed this many at a time. */
const TESTS_A_ROUND = 48;
/** What follows a name in `import { a as b }` and its like, and seldom in the prose of a comment. */
const ALIAS = / as [\p{L}\w$]+[ \t]*(?:[,;)}#/]|$)/gmu;

/**
 * The test files (as shown) that reach some symbols, nearest first, and how many calls away all of them are known. It goes one
 * call at a time, until it has `enough` or the deadline comes. Tests are asked first, as they are few to parse.
 */
export async function findTestsReaching(
  request: Request,
  snapshot: ProjectVersion,
  symbols: readonly SymbolAt[],
  enough: number,
): Promise<{ tests: string[]; depth: number }> {
  const project = openSnapshot(request, snapshot);
  // A ranking of tests is not worth starting a server for, nor parsing each test again for each name.
  project.typeCheckers = undefined;
  project.readsStrings = false;
  const changed = (await declarationsAt(project, symbols))
    .filter(({ declarations }) => !declarations[0]?.local)
    .map(typeForConstructor);
  if (changed.length === 0) return { tests: [], depth: 0 };
  // The more that changed, the fewer calls are followed: a wide change reaches every test within three.
  const maxDepth = changed.length <= 10 ? 3 : changed.length <= 40 ? 2 : 1;
  const closeness = new Map<string, number>();
  const followed = new Set(changed.flatMap(({ declarations }) => declarations));
  const folders = new Set(symbols.flatMap(({ path }) => foldersOf(project.source.unshown(path))));
  let depth = 0;
  await request.report.untilDeadline(async () => {
    let level: readonly Reached[] = (await mayHaveTests(project)) ? changed : [];
    for (;;) {
      const { tests, relays } = await testsMentioning(project, level);
      const waiting = nearestFirst(tests, folders);
      do {
        const files = await project.include([...waiting.splice(0, TESTS_A_ROUND), ...relays.splice(0)]);
        for (const { unit, doubt } of (await hitsOf(project, level, depth + 1, files))
          .filter(mayReach)
          .filter(isInTest))
          closeness.set(unit.path, (closeness.get(unit.path) ?? 0) + (doubt ? 0.1 : 1) / 100 ** (depth + 1));
      } while (waiting.length > 0 && closeness.size < enough);
      if (waiting.length > 0)
        request.report.add(
          "shortened",
          `Only the nearest ${tests.length - waiting.length} of the ${tests.length} test files that name the changed code were read, so more may reach it.`,
        );
      depth++;
      if (depth === maxDepth || closeness.size >= enough || level.length > MAX_FOLLOWED) return;
      const uses = await hitsOf(project, level, depth);
      level = await holdersOf(project, uses.filter(mayReach), followed);
    }
  });
  const sorted = [...closeness].sort(([a, near], [b, nearer]) => nearer - near || (a < b ? -1 : 1));
  return { tests: sorted.map(([path]) => project.source.shown(path)), depth };
}

function typeForConstructor(sought: Sought): Sought {
  const type = sought.declarations.filter(isConstructor).map(parentOf)[0];
  return type ? { name: type.name, declarations: [type] } : sought;
}

/** What marks the tests in a file whose language keeps them beside the code. */
function testModuleIn(path: string): RegExp | undefined {
  return resolutionOf(languageOfPath(path)?.id ?? "").testModules?.declaration;
}

async function mayHaveTests(project: Codebase): Promise<boolean> {
  const paths = await project.resolve(() => project.paths());
  return paths.some((path) => testModuleIn(path) || sourceFile(path).intent === "test");
}

async function hitsOf(
  project: Codebase,
  level: readonly Reached[],
  depth: number,
  files?: readonly Unit[],
): Promise<UseHit[]> {
  const hits: UseHit[] = [];
  for await (const [step, uses] of usesAmong(project, level, files)) {
    for (const use of uses.filter((one) => depth === 1 || !isImportOrExport(one)))
      hits.push(hitOf(use, step, depth));
  }
  return hits;
}

/** The tests that name any of these symbols, and the files that may pass one on under another name. */
async function testsMentioning(
  project: Codebase,
  all: readonly Sought[],
): Promise<{ tests: string[]; relays: string[] }> {
  const names = [...new Set(all.map(({ name }) => name))];
  if (names.length === 0) return { tests: [], relays: [] };
  const tests = new Set<string>();
  const accept = (text: string, path: string): boolean => {
    if (sourceFile(path).intent !== "test" && !testModuleIn(path)?.test(text))
      return [...text.matchAll(ALIAS)].some(({ index }) => names.some((name) => text.endsWith(name, index)));
    tests.add(path);
    return names.some((name) => hasWord(text, name));
  };
  const paths = await project.pathsWhere(anyText(names), accept, commonFamily(all));
  return { tests: paths.filter((path) => tests.has(path)), relays: paths.filter((path) => !tests.has(path)) };
}

/** By how many folders down each lies from one of those that hold the changed files. */
function nearestFirst(paths: readonly string[], near: ReadonlySet<string>): string[] {
  const distanceOf = (path: string): number => foldersOf(path).filter((folder) => !near.has(folder)).length;
  return paths.toSorted((a, b) => distanceOf(a) - distanceOf(b));
}

function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
