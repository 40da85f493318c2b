// A server learns of changes on disk only from its client. Ignored files count too, since generated code has types, so
// this takes its own look at the tree, before each call that asks a question.

import { type Dirent, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { pacer, statsOf, withSlashes } from "@dowse/base";
import { isSettled, type Stamp, stampOf } from "@dowse/sources";

/** Too large to walk. An install replaces the folders directly inside, which is all that is looked at. */
const PACKAGE_FOLDERS = new Set(["node_modules", "site-packages"]);
const MAX_ENTRIES = 300_000;

export interface DiskState {
  sources: Map<string, Stamp>;
  /** Of settings and installed packages, all in one. */
  setup: Stamp;
}

/** As the protocol numbers them. */
const CHANGE = { created: 1, changed: 2, deleted: 3 };

export interface DiskChange {
  path: string;
  type: number;
}

export async function readDiskState(
  tops: readonly string[],
  patterns: { isSource(name: string): boolean; settings: RegExp },
  signal: AbortSignal,
): Promise<DiskState> {
  const pause = pacer(signal);
  const sources = new Map<string, Stamp>();
  const setup: string[] = [];
  const folders = [...tops];
  let seen = 0;
  for (const folder of folders) {
    await pause();
    for (const entry of entriesOf(folder)) {
      if (++seen > MAX_ENTRIES) return { sources, setup: matchlessStamp() };
      const path = join(folder, entry.name);
      if (PACKAGE_FOLDERS.has(basename(folder))) {
        if (!/^(\.|__pycache__$)/.test(entry.name)) setup.push(path, stamp(path));
      } else if (entry.isDirectory()) {
        if (entry.name !== ".git") folders.push(path);
      } else if (patterns.settings.test(withSlashes(path))) setup.push(path, stamp(path));
      else if (patterns.isSource(entry.name)) sources.set(path, stamp(path));
    }
  }
  return { sources, setup: setup.join("\0") };
}

export function changesBetween({ sources: before }: DiskState, { sources: after }: DiskState): DiskChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({
      path,
      type: !before.has(path) ? CHANGE.created : after.has(path) ? CHANGE.changed : CHANGE.deleted,
    }));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // The server cannot read it either.
    return [];
  }
}

function stamp(path: string): Stamp {
  const stats = statsOf(path);
  if (!stats) return "";
  return isSettled(stats) ? stampOf(stats) : matchlessStamp();
}

/** For what cannot be vouched for, and must count as changed the next time. */
function matchlessStamp(): Stamp {
  return `at ${performance.now()}`;
}
