import { findLanguage } from "@dowse/languages";
import { makeTree } from "@dowse/testkit";
import { afterAll } from "vitest";
import { createAstGrepEngine } from "../src/index.ts";

export const signal = new AbortController().signal;

export function startEngine({ dataDir = makeTree(), env = {}, roots = [] } = {}) {
  const engine = createAstGrepEngine({ env, roots, cacheDir: makeTree(), dataDir });
  afterAll(() => engine.close());
  return engine;
}

export async function matchesIn(match, language, query, code) {
  const path = `a.${findLanguage(language).extensions[0]}`;
  const root = makeTree({ [path]: code });
  const { results, skipped } = await match({ root, files: [{ path, languages: [language] }], query, signal });
  if (skipped.length > 0) throw new Error(skipped[0].reason);
  return results.get(path) ?? [];
}
