// What an answer says of a file that is not valid UTF-8. It is incomplete if the invalid bytes could have changed what
// was found, and has a note if they only spoil text that it shows. Otherwise they go unmentioned.
import { resolve } from "node:path";
import { listed } from "@dowse/base";
import { isMalformed, REPLACEMENT_CHARACTER, readListedFile, type Source } from "@dowse/sources";
import type { Request } from "./request.ts";

const MAX_CHECKED_BYTES = 32 * 2 ** 20;
const ADVICE = "pass its encoding, such as windows-1252 or shift_jis";

export function skipInvalidBytes(request: Request, source: Source, path: string): void {
  request.report.skip(source, [{ path, reason: `only the text in it that is not valid UTF-8; ${ADVICE}` }]);
}

/** The `path` of each part of an output that holds U+FFFD. */
export function pathsShowingReplacements(
  value: unknown,
  found = new Set<string>(),
  around?: string,
): Set<string> {
  if (typeof value === "string" && around && value.includes(REPLACEMENT_CHARACTER)) found.add(around);
  if (typeof value !== "object" || value === null) return found;
  const path = "path" in value && typeof value.path === "string" ? value.path : around;
  for (const part of Object.values(value)) pathsShowingReplacements(part, found, path);
  return found;
}

/** Of files whose text is shown with U+FFFD, names those that do not really hold that character. */
export function noteInvalidBytes(request: Request, shown: Iterable<string>): void {
  const paths = [...shown].filter((path) => {
    if (request.report.hasSkipped(path)) return false;
    const file = readListedFile(resolve(request.access.base, path), MAX_CHECKED_BYTES, {
      borrow: true,
    });
    if (!("bytes" in file)) return "tooLarge" in file;
    return request.encoding === undefined
      ? isMalformed(file.bytes, undefined)
      : !file.bytes.includes(REPLACEMENT_CHARACTER);
  });
  warnOfInvalidBytes(request, paths);
}

export function warnOfInvalidBytes(request: Request, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const encoding = request.encoding ?? "UTF-8";
  request.report.add(
    "encoding",
    `${REPLACEMENT_CHARACTER} stands for bytes that are not valid ${encoding} in ${listed(paths)}. To read such a file, ${ADVICE}.`,
  );
}
