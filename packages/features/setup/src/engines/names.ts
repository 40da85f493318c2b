import { DowseError } from "@dowse/base";
import { aboutOf, ENGINE_LIST } from "@dowse/core";
import { findLanguage, languages } from "@dowse/languages";
import type { Component, Inventory } from "./inventory.ts";

/** By its own name, its program's, or any name of its language. */
export function findComponent({ engines, packs }: Inventory, written: string): Component {
  const lower = written.toLowerCase();
  const language = findLanguage(lower);
  const found =
    engines.find(({ name }) => name === lower || aboutOf(name)?.aliases?.includes(lower)) ??
    packs.find(({ name }) => name === language?.id);
  if (found) return found;
  const names = (components: Component[]): string => components.map(({ name }) => name).join(", ");
  const problem = language?.grammar
    ? `The ${language.title} grammar is part of dowse, not a pack`
    : `There is no engine or grammar pack named "${written}"`;
  throw new DowseError("bad_input", problem, `Engines: ${names(engines)}. Grammar packs: ${names(packs)}.`);
}

/** For completions: probes nothing. */
export function installableNames(): { engines: string[]; packs: string[] } {
  const packs = languages.filter(({ grammar }) => grammar && "packVersion" in grammar);
  return { engines: ENGINE_LIST.map(({ name }) => name), packs: packs.map(({ id }) => id) };
}
