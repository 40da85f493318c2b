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
