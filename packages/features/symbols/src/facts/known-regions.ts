import type { Request } from "@dowse/core";
import type { KnownRegions } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { currentStamp, type Source } from "@dowse/sources";
import { setupsFor } from "./extract.ts";
import { FactsIndex } from "./facts-index.ts";
import type { Listed } from "./loader.ts";

/** Looks up where a file's declarations lay when it was last parsed. It parses nothing: a search never waits for facts. */
export function regionFinder({ store }: Request, source: Source): (file: Listed) => KnownRegions | undefined {
  const { facts } = store.open(FactsIndex);
  const setups = new Map<string, string | undefined>();
  facts.begin();
  return (file) => {
    const path = `${source.root}/${file.path}`;
    const stamp = file.stamp ?? currentStamp(path);
    const entry = stamp === undefined ? undefined : facts.entryAt(path, stamp);
    const language = entry && findLanguage(entry.language);
    if (stamp === undefined || !entry || !language?.declarationsStandAlone) return undefined;
    if (!setups.has(language.id))
      setups.set(language.id, setupsFor(store, language, "ast-grep").get("ast-grep"));
    const regions = entry.setup === setups.get(language.id) ? facts.regions(entry) : undefined;
    return regions && { stamp, language: language.id, regions };
  };
}
