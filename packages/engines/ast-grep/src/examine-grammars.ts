import { type GrammarState, listGrammars } from "./grammars.ts";
import { Parsers } from "./pool/parsers.ts";

/** `listGrammars`, with each one proved by loading it in a parser process. */
export async function examineGrammars(dataDir: string): Promise<GrammarState[]> {
  const parsers = new Parsers(dataDir);
  // An addon that does not load at all is the engine's fault to report, not each grammar's.
  const loaded = await parsers.grammars().catch(() => undefined);
  parsers.close();
  return listGrammars(dataDir).map((grammar) =>
    grammar.state === "ready" && loaded?.has(grammar.language) === false
      ? { ...grammar, state: "broken", reason: "its parser library is damaged, or built for another system" }
      : grammar,
  );
}
