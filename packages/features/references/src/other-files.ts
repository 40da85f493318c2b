// The files that hold a symbol's name and that the resolver does not read for it.

import { posix } from "node:path";
import { pacer } from "@dowse/base";
import { mayBeUnknownCode, type SourceFile } from "@dowse/sources";
import { textMatches, type Use } from "./candidates.ts";
import type { Codebase } from "./project.ts";
import { isConfined, staysInFolder, Unit } from "./unit.ts";
import type { Sought } from "./uses.ts";
import { hasWord } from "./words.ts";

/** Prose with code in it. */
const LITERATE = /\.(mdx|svx|rmd|qmd)$/i;

export interface OtherFiles {
  /** In files that may be code, such as templates, each place where the name stands. */
  uses: Use[];
  /** Documents, data, other languages, and code that is out of the symbol's reach. */
  unread: string[];
}

/** `resolved` are the files whose uses of the name have been judged. */
export async function inOtherFiles(
  project: Codebase,
  sought: Sought,
  resolved: readonly Unit[],
): Promise<OtherFiles> {
  const { name } = sought;
  const done = new Set(resolved.map(({ path }) => path));
  const found: OtherFiles = { uses: [], unread: [] };
  // Files that there was no time for would pass for ones that cannot use it.
  if (project.timeLimit?.isSpent) return found;
  const pause = pacer(project.request.signal);
  for (const file of await project.filesHolding({ text: name })) {
    const { path } = file;
    if (done.has(path)) continue;
    await pause();
    const text = project.peek(path);
    if (!hasWord(text, name)) continue;
    if (!mayUse(project, sought, file)) found.unread.push(path);
    else {
      const unit = new Unit(path, posix.extname(path), { symbols: [], heuristic: true });
      for (const use of textMatches(project, unit, name, text)) found.uses.push(use);
    }
  }
  return found;
}

export function mayUse({ source }: Codebase, { declarations }: Sought, file: SourceFile): boolean {
  const { path } = file;
  const isOutOfReach = declarations.some(
    (one) => isConfined(one) || (staysInFolder(one) && posix.dirname(one.unit.path) !== posix.dirname(path)),
  );
  if (isOutOfReach) return false;
  if (LITERATE.test(path) || declarations[0]?.unit.resolution.rename?.usedFrom?.test(path)) return true;
  return mayBeUnknownCode(source.root, file);
}
