import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeTree, writeFiles } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, expect } from "vitest";

type Marked = Record<string, string>;

export const root: string = makeTree();
export const dowse = createDowse({ root, env: { ...process.env, DOWSE_INDEX: "off" } });
afterAll(() => dowse.close());

/** `«old»` becomes the new name, and `«old|text»` becomes that text. */
const MARK = /«([^|»]*)(?:\|([^»]*))?»/g;

function filled(marked: Marked, newName?: string): Marked {
  const fill = (_: string, old: string, text?: string): string =>
    newName === undefined ? old : (text ?? newName);
  return Object.fromEntries(Object.entries(marked).map(([path, text]) => [path, text.replace(MARK, fill)]));
}

/** Leaves just these files in the root, with their old names. */
export function lay(marked: Marked): void {
  for (const name of readdirSync(root)) rmSync(join(root, name), { recursive: true });
  writeFiles(root, filled(marked));
}

/** With no `newName`, they must be as they were laid. */
export function expectFiles(marked: Marked, newName?: string): void {
  const found = Object.keys(marked).map((path) => [path, readFileSync(join(root, path), "utf8")]);
  expect(Object.fromEntries(found)).toEqual(filled(marked, newName));
}

/** Writes a rename, checks every file against its marks, and gives the leftovers. */
export async function rename(
  marked: Marked,
  query: string,
  replacement: string,
  more = {},
): Promise<string[]> {
  lay(marked);
  const { leftovers = [] } = await dowse.replace({
    query,
    replacement,
    type: "symbol",
    dryRun: false,
    ...more,
  });
  expectFiles(marked, replacement);
  return leftovers.map(({ path, line, kind }) => `${kind} ${path}:${line}`);
}

/** What a preview leaves undecided, in the files as they are. */
export async function undecidedOf(query: string): Promise<string[]> {
  const { leftovers = [], undecided } = await dowse.replace({ query, replacement: "Fig", type: "symbol" });
  const open = leftovers
    .filter(({ reason }) => reason)
    .map(({ path, line, reason }) => `${path}:${line} ${reason}`);
  expect(open).toHaveLength(undecided as number);
  return open;
}

export function undecidedIn(marked: Marked, query: string): Promise<string[]> {
  lay(marked);
  return undecidedOf(query);
}
