import type { Call } from "@dowse/core";
import type { KnownRegions } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { currentStamp, type Source } from "@dowse/sources";
import { setupsFor } from "./extract.ts";
import { FactsIndex } from "./facts-index.ts";
import type { Listed } from "./loader.ts";

/** Looks up where a file's declarations lay when it was last parsed. It parses nothing: a search never waits for facts. */
export function regionFinder(
  { workspace }: Call,
  source: Source,
): (file: Listed) => KnownRegions | undefined {
  const { store } = workspace.open(FactsIndex);
  const setups = new Map<string, string | undefined>();
  store.begin();
  return (file) => {
    const path = `${source.root}/${file.path}`;
    const stamp = file.stamp ?? currentStamp(path);
    const entry = stamp === undefined ? undefined : store.entryAt(path, stamp);
    const language = entry && findLanguage(entry.language);
    if (stamp === undefined || !entry || !language?.declarationsStandAlone) return undefined;
    if (!setups.has(language.id))
      setups.set(language.id, setupsFor(workspace, language, "ast-grep").get("ast-grep"));
    const regions = entry.setup === setups.get(language.id) ? store.regions(entry) : undefined;
    return regions && { stamp, language: language.id, regions };
  };
}
