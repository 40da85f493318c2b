import type { EngineAbout, EngineEntry } from "@dowse/engine";
import type { Builtin } from "@dowse/engine-builtin";
import * as all from "./all.ts";

/** In fallback order. */
export const ENGINE_LIST: readonly EngineEntry[] = Object.values(all).sort((a, b) => a.order - b.order);

export async function loadBuiltin(): Promise<Builtin> {
  return (await import("@dowse/engine-builtin")).createBuiltin();
}

/** For the engine manager: the grammars, and the program that stands in for the addon. */
export async function loadAstGrep() {
  const { examineGrammars, findAstGrepProgram, grammarPackFolder, listGrammars } = await import(
    "@dowse/engine-ast-grep"
  );
  return { examineGrammars, findAstGrepProgram, grammarPackFolder, listGrammars };
}

/** The `ast-grep` program, which backs the engine of that name where its addon cannot. */
export const AST_GREP_PROGRAM: { name: string; about: EngineAbout } = {
  name: "ast-grep-cli",
  about: {
    purpose: "patterns in more languages",
    packages: {
      brew: "ast-grep",
      pacman: "ast-grep",
      scoop: "ast-grep",
      winget: "ast-grep.ast-grep",
      npm: "@ast-grep/cli",
    },
    homepage: "https://ast-grep.github.io",
  },
};

export function aboutOf(name: string): EngineAbout | undefined {
  return [...ENGINE_LIST, AST_GREP_PROGRAM].find((entry) => entry.name === name)?.about;
}
