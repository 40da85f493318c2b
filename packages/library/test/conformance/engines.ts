import { makeTree } from "@dowse/testkit";
import { afterAll } from "vitest";
import { createDowse, type Dowse } from "../../src/library.ts";

const opened: Dowse[] = [];
const cacheDir = makeTree();
afterAll(() => Promise.all(opened.map((dowse) => dowse.close())));

/** With the index off, so that the engine does the work. The built-in engine takes what it declines. */
export function openWith(engine: string, root: string, env: Record<string, string> = {}): Dowse {
  const engines = [...new Set([engine, "builtin"])].join();
  const settings = { DOWSE_ENGINES: engines, DOWSE_INDEX: "off", DOWSE_CACHE_DIR: cacheDir };
  const dowse = createDowse({ root, env: { ...process.env, ...settings, ...env } });
  opened.push(dowse);
  return dowse;
}
