import type { Backend } from "./backend.ts";
import type { Parsers } from "./pool/parsers.ts";

/** `@ast-grep/napi`, by way of the parser processes. */
export function addonBackend(parsers: Parsers, signal: AbortSignal): Backend {
  return {
    sigilIndices: ({ patterns }) => [...(patterns?.sigils ?? ["$"]).keys()],
    parse: (language, code, { fields }) => parsers.one("syntaxNodes", code, { language, fields }, signal),
    objection: (language, matcher) => parsers.one("objectionTo", matcher, language, signal),
    match: ({ root, encoding, files, matchers, withSymbols }) =>
      parsers.eachFile("matchFile", files, { root, encoding, matchers, withSymbols }, { signal }),
  };
}
