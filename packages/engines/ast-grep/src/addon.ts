import type { Scan } from "@dowse/engine";
import type { Backend } from "./backend.ts";
import type { Parsers } from "./pool/parsers.ts";

/** `@ast-grep/napi`, by way of the parser processes. */
export function addonBackend(parsers: Parsers, signal: AbortSignal): Backend {
  return {
    sigilIndices: ({ patterns }) => [...(patterns?.sigils ?? ["$"]).keys()],
    parse: (language, code, { fields }) => parsers.one("syntaxNodes", code, { language, fields }, signal),
    objection: (language, matcher) => parsers.one("objectionTo", matcher, language, signal),
    async match({ root, encoding, files, matchers }) {
      const scan = await parsers.eachFile("matchFile", files, { root, encoding, matchers }, { signal });
      return withDoubtsAsSkipped(scan, ({ matches }) => matches);
    },
  };
}

/** A file that was read only in part gives what was found in it, and is also named as skipped. */
export function withDoubtsAsSkipped<Found extends { doubt: string | undefined }, Result>(
  { results, skipped }: Scan<Found>,
  resultOf: (found: Found) => Result | undefined,
): Scan<Result> {
  const scan: Scan<Result> = { results: new Map(), skipped };
  for (const [path, found] of results) {
    const result = resultOf(found);
    if (result) scan.results.set(path, result);
    if (found.doubt) skipped.push({ path, reason: found.doubt });
  }
  return scan;
}
