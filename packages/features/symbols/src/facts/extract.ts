import { hasCode } from "@dowse/base";
import { aside, type Request, type Store } from "@dowse/core";
import { type FactsRequest, type FileFacts, type FileText, type Focus, isDeclined } from "@dowse/engine";
import type { Language } from "@dowse/languages";

export interface ExtractedFacts {
  engine: string;
  /** By path. A file in neither map has nothing that the engine can report. */
  facts: Map<string, FileFacts>;
  failures: Map<string, string>;
  /** False if a better engine failed, or could not start: it may well answer next time. */
  lasting: boolean;
}

/**
 * By engine: the state of this machine under which it would be the one to answer for `language`, as it would.
 * Installing a grammar or ctags changes that for every engine after it, so no guess outlives a better way.
 * The engines after `last` are not asked, since one may have to look along PATH.
 */
export function setupsFor({ engines, host }: Store, language: Language, last: string): Map<string, string> {
  const setups = new Map<string, string>();
  let soFar = "";
  for (const { name, setup } of engines.inOrder("symbols")) {
    if (!setup) return setups;
    soFar += `${name}(${setup(host, language.id)})`;
    setups.set(name, soFar);
    if (name === last) break;
  }
  return setups;
}

/** Parses texts of one language with the best engine for it. */
export async function extract(
  request: Request,
  root: string,
  language: Language,
  texts: readonly (FileText & { focus?: Focus | undefined })[],
  hints: Pick<FactsRequest, "outline" | "background">,
): Promise<ExtractedFacts> {
  const { engines } = request.store;
  const files = texts.map(({ path, text, focus }) => ({ path, language: language.id, text, focus }));
  const declined = new Set<string>();
  let hasThrown = false;
  // That an optional engine is missing goes unsaid, as it would if the facts had come from the store.
  const quiet = aside(request);
  const best = engines.inOrder("symbols")[0]?.name;
  try {
    const { answer, engine } = await engines.ask(quiet, "symbols", async (one) => {
      try {
        const scan = await one.extractFacts?.({ root, files, ...hints, signal: request.signal });
        if (scan && !isDeclined(scan)) return scan;
        declined.add(one.name);
        return scan ?? { declined: "it does not extract symbols" };
      } catch (error) {
        hasThrown = true;
        throw error;
      }
    });
    const lasting = !hasThrown && (engine === best || declined.has(best as string));
    if (!lasting) request.report.include(quiet.report);
    const failures = new Map(answer.skipped.map(({ path, reason }) => [path, reason]));
    return { engine, facts: answer.results, failures, lasting };
  } catch (error) {
    if (!hasCode(error, "no_engine") || hasThrown || declined.size === 0) throw error;
    const remedy = language.ctags ? " (run `dowse engines install ctags`)" : "";
    const reason = `no engine here reads ${language.title} symbols${remedy}`;
    const failures = new Map(texts.map(({ path }) => [path, reason]));
    return { engine: "none", facts: new Map(), failures, lasting: false };
  }
}
