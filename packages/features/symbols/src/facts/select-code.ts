import { aside, type Filters, type Request, type Selection } from "@dowse/core";
import { listCandidates } from "@dowse/core/planner";
import { MAX_PARSED_BYTES, type Needles } from "@dowse/engine";
import type { Language } from "@dowse/languages";
import {
  languageOfFile,
  readListedText,
  type Source,
  type SourceFile,
  sourceFile,
  Tier,
  TrackedFiles,
} from "@dowse/sources";
import { eachSymbols } from "./facts.ts";

export interface CodeSelection extends Selection {
  /** The untracked files in dependency and build folders, which are not among `files`. */
  unparsed: SourceFile[];
  /** An index chose them, so selecting again costs no scan. */
  isIndexed: boolean;
}

const UNPARSED_INSPECTED = 2_000;

/** Whether a call with these filters parses a file: one in a dependency or build folder only if git tracks it or the call asks for it. */
export function parsesFile(request: Request, filters: Filters): (file: SourceFile) => boolean {
  const { source, path, isFile } = request.access.locate(filters.path);
  if (isFile || filters.intent || request.access.target || isDependency(sourceFile(`${path}/_`)))
    return () => true;
  const tracked = new TrackedFiles(source.root);
  return (file) => !isDependency(file) || tracked.has(file.path);
}

/** `selectFiles`, for a call that will parse them. */
export async function selectCode(
  request: Request,
  filters: Filters,
  containing?: Needles,
): Promise<CodeSelection> {
  const { source, names, read, indexed } = await listCandidates(request, filters, { containing });
  const parses = parsesFile(request, filters);
  return {
    source,
    files: await read(names.filter(parses), "parse"),
    unparsed: names.filter((file) => !parses(file)),
    isIndexed: indexed !== undefined,
  };
}

/** The text that a file's facts refer to, or nothing if it cannot be read. */
export function codeOf(request: Request, source: Source, path: string): string {
  return readListedText(source.absolute(path), MAX_PARSED_BYTES, request.encoding) ?? "";
}

/** For a lookup that found nothing: says so if the name occurs where it did not look. */
export function reportUnparsedMention(
  request: Request,
  { source, unparsed }: CodeSelection,
  mentions: (text: string) => boolean,
): void {
  const file = unparsed
    .slice(0, UNPARSED_INSPECTED)
    .find(({ path }) => mentions(codeOf(request, source, path)));
  if (file)
    request.report.add(
      "left_out",
      `Untracked dependency and build folders are parsed only when path names them; see ${source.shown(file.path)}.`,
    );
}

function isDependency({ tier, intent }: SourceFile): boolean {
  return tier === Tier.foreign && intent !== "generated";
}

/** For an answer that depends on these files: makes it incomplete if a grammar pack would have read one of them. */
export async function reportMissingPacks(
  request: Request,
  source: Source,
  files: readonly { path: string }[],
  matters: (path: string) => boolean = () => true,
): Promise<void> {
  const seen = new Set<Language>();
  for (const file of files) {
    const language = languageOfFile(source.root, file);
    if (!language?.grammar || !("packVersion" in language.grammar) || language.symbolsByRegex) continue;
    if (seen.has(language) || !matters(file.path)) continue;
    seen.add(language);
    for await (const [loaded] of eachSymbols(aside(request), source, [file])) {
      if (!loaded?.value.heuristic) continue;
      request.report.add(
        "unsupported",
        `No ${language.title} grammar is installed, so files such as ${source.shown(file.path)} were matched only as text. Run \`dowse engines install ${language.id}\`.`,
      );
    }
  }
}
