// The one file that names the concrete engines. Each is loaded when one of its jobs first comes up.

import type { Host } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { installedPack } from "@dowse/engine-ast-grep/grammars";
import type { Builtin } from "@dowse/engine-builtin";
import { installedCtags } from "@dowse/engine-ctags/program";
import type { Language } from "@dowse/languages";

export type Job = "listing" | "text" | "structure" | "symbols";

export type ManagerName = "brew" | "apt" | "dnf" | "pacman" | "apk" | "winget" | "scoop" | "choco" | "npm";

/** What the engine manager tells of a program, and how it installs it. */
export interface About {
  purpose: string;
  /** Other names that users know it by. */
  aliases?: readonly string[];
  /** Its name in each package manager. None for what is part of dowse. */
  packages?: Partial<Record<ManagerName, string>>;
  homepage?: string;
}

export interface EngineEntry {
  name: string;
  jobs: readonly Job[];
  about?: About;
  load(host: Host): Promise<Engine>;
  /**
   * For the symbols job: whatever on this machine decides its facts for a language, found without starting it.
   * Stored facts are dropped when this changes. Without it, nothing from this engine or a later one is stored.
   */
  setup?(host: Host, language: Language): string;
}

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
export const AST_GREP_PROGRAM: { name: string; about: About } = {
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

function everywhere(name: string): About["packages"] {
  return { apt: name, dnf: name, pacman: name, apk: name, brew: name, choco: name, scoop: name };
}

/** In fallback order. */
export const ENGINE_LIST: readonly EngineEntry[] = [
  {
    name: "ripgrep",
    jobs: ["listing", "text"],
    load: async (host) => (await import("@dowse/engine-ripgrep")).createRipgrep(host),
    about: {
      purpose: "the fastest text search and file listing",
      aliases: ["rg"],
      packages: { ...everywhere("ripgrep"), winget: "BurntSushi.ripgrep.MSVC" },
      homepage: "https://github.com/BurntSushi/ripgrep",
    },
  },
  {
    name: "ugrep",
    jobs: ["text"],
    load: async (host) => (await import("@dowse/engine-ugrep")).createUgrep(host),
    about: {
      purpose: "fast text search without ripgrep",
      packages: { ...everywhere("ugrep"), winget: "Genivia.ugrep" },
      homepage: "https://github.com/Genivia/ugrep",
    },
  },
  {
    name: "git-grep",
    jobs: ["listing", "text"],
    load: async (host) => (await import("@dowse/engine-git-grep")).createGitGrep(host),
    about: {
      purpose: "search and listing through git",
      aliases: ["git"],
      packages: { ...everywhere("git"), winget: "Git.Git" },
      homepage: "https://git-scm.com",
    },
  },
  {
    name: "ast-grep",
    jobs: ["structure", "symbols"],
    load: async (host) => (await import("@dowse/engine-ast-grep")).createAstGrepEngine(host),
    setup: (host, language) => installedPack(host.dataDir, language),
    about: { purpose: "syntax patterns, symbols and references", aliases: ["sg"] },
  },
  {
    name: "ctags",
    jobs: ["symbols"],
    load: async (host) => (await import("@dowse/engine-ctags")).createCtags(host),
    setup: (host, language) => (language.ctags ? installedCtags(host) : ""),
    about: {
      purpose: "symbols in more languages",
      aliases: ["universal-ctags"],
      packages: {
        ...everywhere("ctags"),
        apt: "universal-ctags",
        brew: "universal-ctags",
        choco: "universal-ctags",
        // Scoop's own `ctags` is Exuberant Ctags, which has no JSON output.
        scoop: "extras/universal-ctags",
        winget: "UniversalCtags.Ctags",
      },
      homepage: "https://ctags.io",
    },
  },
  {
    name: "builtin",
    jobs: ["listing", "text", "symbols"],
    load: loadBuiltin,
    setup: () => "",
    about: { purpose: "a fallback that needs no program" },
  },
];

export function aboutOf(name: string): About | undefined {
  return [...ENGINE_LIST, AST_GREP_PROGRAM].find((entry) => entry.name === name)?.about;
}
