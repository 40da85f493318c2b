// Symbols from Universal Ctags, for languages with no grammar here. It gives them in dowse's own kinds, marked as
// heuristic, and hides the program's options and its output format. No ctags settings are read from the project.

import type { Host, Program } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { findCtags } from "./program.ts";

export function createCtags(host: Host): Engine {
  let program: Extract<Program, { available: true }>;
  return {
    name: "ctags",
    async probe() {
      const found = await findCtags(host);
      if (!found.available) return { ...found, install: "Run `dowse engines install ctags`." };
      program = found;
      return { available: true, version: found.version, path: found.path };
    },
    async extractFacts(request) {
      const unknown = request.files.find(
        ({ language }) => !program.features.includes(findLanguage(language)?.ctags ?? ""),
      );
      if (unknown) return { declined: `it does not read ${unknown.language}` };
      return (await import("./extract.ts")).extractFacts(program.path, request);
    },
  };
}
