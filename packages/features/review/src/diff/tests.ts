import type { Request } from "@dowse/core";
import { anyOf, NAMESPACE_KINDS } from "@dowse/engine";
import {
  type Declaration,
  enclosing,
  familyOf,
  filesMentioning,
  type Hit,
  isInTest,
  mayReach,
  type Project,
  partsOf,
  Resolver,
  type Sought,
  type Unit,
  type Use,
  wordOffsets,
} from "@dowse/references";
import { sourceFile } from "@dowse/sources";
import { usesAmong } from "./mentions.ts";

interface Step extends Sought {
  doubt?: Use["doubt"];
}

const INLINE_TESTS = /\b(?:mod|module) tests?\b/;
/** With more callers than this to follow, a further step would reach most tests and take most of the time. */
const MAX_FOLLOWED = 150;

/**
 * The test files that reach some symbols, nearest first, and how many calls away all of them are known. It goes one
 * call at a time, until it has `enough` or the deadline comes. Tests are asked first, as they are few to parse.
 */
export async function testsReaching(
  request: Request,
  project: Project,
  changed: readonly Sought[],
  { maxDepth, enough }: { maxDepth: number; enough: number },
): Promise<{ tests: string[]; depth: number }> {
  const closeness = new Map<string, number>();
  const followed = new Set(changed.flatMap(({ declarations }) => declarations));
  let depth = 0;
  await request.report.untilDeadline(async () => {
    let level: readonly Step[] = (await mayHaveTests(project)) ? changed : [];
    for (;;) {
      const hits = await hitsOf(project, level, await testsMentioning(project, level), depth + 1);
      depth++;
      for (const { unit, doubt } of hits.filter(isInTest))
        closeness.set(unit.path, (closeness.get(unit.path) ?? 0) + (doubt ? 0.1 : 1) / 100 ** depth);
      if (depth === maxDepth || closeness.size >= enough || level.length > MAX_FOLLOWED) return;
      const uses = await hitsOf(project, level, await filesMentioning(project, level), depth);
      level = await callersOf(project, uses.filter(mayReach), followed);
    }
  });
  const sorted = [...closeness].sort(([a, near], [b, nearer]) => nearer - near || (a < b ? -1 : 1));
  return { tests: sorted.map(([path]) => path), depth };
}

/** Rust keeps tests beside the code. */
async function mayHaveTests(project: Project): Promise<boolean> {
  const [paths = []] = await project.settle([project], (one) => one.paths());
  return paths.some((path) => path.endsWith(".rs") || sourceFile(path).intent === "test");
}

async function hitsOf(
  project: Project,
  level: readonly Step[],
  files: readonly Unit[],
  depth: number,
): Promise<Hit[]> {
  const hits: Hit[] = [];
  for await (const [{ doubt }, uses] of usesAmong(project, level, files)) {
    for (const use of uses.filter(({ kind }) => depth === 1 || !/port$/.test(kind)))
      hits.push({ ...use, doubt: use.doubt ?? doubt, via: doubt ? undefined : use.via, depth });
  }
  return hits;
}

/** What holds these uses and is not yet among the `followed`, which it joins. A local function counts as its holder. */
async function callersOf(
  project: Project,
  hits: readonly Hit[],
  followed: Set<Declaration>,
): Promise<Step[]> {
  const leads = hits.toSorted((a, b) => Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)));
  const resolver = new Resolver(project);
  const holders = await project.settle(leads, ({ unit, scope }): Declaration[] => {
    const holder = enclosing(unit.at(scope)).find(
      ({ local, kind }) => !local && !NAMESPACE_KINDS.has(kind) && kind !== "impl",
    );
    return holder ? partsOf(resolver, holder) : [];
  });
  return holders.flatMap((declarations, index) => {
    const [first] = declarations;
    if (!first || declarations.some((one) => followed.has(one))) return [];
    for (const one of declarations) followed.add(one);
    return [{ name: first.name, declarations, doubt: leads[index]?.doubt }];
  });
}

/** The tests that name any of these symbols, and the files that may pass one on under another name. */
async function testsMentioning(project: Project, all: readonly Sought[]): Promise<Unit[]> {
  const names = [...new Set(all.map(({ name }) => name))];
  const families = new Set(all.map(({ declarations: [one] }) => one && familyOf(one.unit.language)));
  if (names.length === 0) return [];
  return project.search(
    anyOf(names.map((text) => ({ text }))),
    (text, path) => {
      const isTest = sourceFile(path).intent === "test" || INLINE_TESTS.test(text);
      return names.some((name) => {
        for (const at of wordOffsets(text, name))
          if (isTest || text.startsWith(" as ", at + name.length)) return true;
        return false;
      });
    },
    families.size === 1 ? [...families][0] : undefined,
  );
}
