// Language servers as engines. What is here is known without loading one; how each is run is in `servers/`.

import type { EngineAbout, EngineEntry } from "@dowse/engine";
import { languageOfPath, serverIdOf } from "@dowse/languages";
import type { ServerSpec } from "./server.ts";

function entry(
  name: string,
  languages: string[],
  load: () => Promise<ServerSpec>,
  about: EngineAbout,
): EngineEntry {
  const reads = (path: string): boolean =>
    serverIdOf(path) !== undefined && languages.includes(languageOfPath(path)?.id ?? "");
  return {
    name,
    jobs: ["types"],
    order: 70,
    reads,
    about,
    load: async (host) => new (await import("./engine.ts")).LanguageServer(name, reads, await load(), host),
  };
}

export const typescript: EngineEntry = entry(
  "typescript",
  ["typescript", "tsx", "javascript"],
  async () => (await import("./servers/typescript.ts")).typescript,
  {
    purpose: "types in TypeScript and JavaScript",
    aliases: ["tsc"],
    packages: { npm: "typescript@7" },
    homepage: "https://www.typescriptlang.org",
  },
);

export const ty: EngineEntry = entry("ty", ["python"], async () => (await import("./servers/ty.ts")).ty, {
  purpose: "types in Python",
  packages: { brew: "ty", pacman: "ty", uv: "ty", pipx: "ty" },
  homepage: "https://docs.astral.sh/ty",
});

export const gopls: EngineEntry = entry(
  "gopls",
  ["go"],
  async () => (await import("./servers/gopls.ts")).gopls,
  {
    purpose: "types in Go",
    // Debian's and Fedora's are too old for a current Go.
    packages: { brew: "gopls", pacman: "gopls", go: "golang.org/x/tools/gopls@latest" },
    homepage: "https://go.dev/gopls",
  },
);

export const clangd: EngineEntry = entry(
  "clangd",
  ["c", "cpp"],
  async () => (await import("./servers/clangd.ts")).clangd,
  {
    purpose: "types in C and C++",
    packages: {
      apt: "clangd",
      dnf: "clang-tools-extra",
      pacman: "clang",
      apk: "clang-extra-tools",
      winget: "LLVM.clangd",
      scoop: "clangd",
    },
    homepage: "https://clangd.llvm.org",
  },
);
