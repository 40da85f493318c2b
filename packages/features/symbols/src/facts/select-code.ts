import type { Call, Filters } from "@dowse/core";
import { type Selection, selectFiles } from "@dowse/core/planner";
import { MAX_PARSED_BYTES, type Needles } from "@dowse/engine";
import { type Encoding, readListedText, type SourceFile, sourceFile, Tier } from "@dowse/sources";

export interface CodeSelection extends Selection {
  /** The files in dependency and build folders, which are not among `files`. */
  unparsed: SourceFile[];
  /** They cannot be read, but a server says that they hold the text. */
  isUnparsedRemote?: boolean;
  encoding: Encoding | undefined;
}

const UNPARSED_INSPECTED = 2_000;

/** Whether a call with these filters parses a file: those in dependency and build folders only if it asks for them. */
export function parsesFile(call: Call, filters: Filters): (file: SourceFile) => boolean {
  const { path, isFile } = call.locate(filters.path);
  if (isFile || filters.intent || call.workspace.target?.isPackage || isDependency(sourceFile(`${path}/_`)))
    return () => true;
  return (file) => !isDependency(file);
}

/** `selectFiles`, for a call that will parse them. */
export async function selectCode(call: Call, filters: Filters, containing?: Needles): Promise<CodeSelection> {
  const selection = await selectFiles(call, filters, { containing });
  const parses = parsesFile(call, filters);
  const files = selection.files.filter(parses);
  const unparsed = selection.files.filter((file) => !parses(file));
  if (!selection.downloadForParsing) return { ...selection, files, unparsed, encoding: call.encoding };
  return {
    ...selection,
    files: await selection.downloadForParsing(files),
    unparsed,
    encoding: call.encoding,
    isUnparsedRemote: containing !== undefined,
  };
}

/** For a lookup that found nothing: says so if the name occurs where it did not look. */
export function unparsedMention(
  { source, unparsed, isUnparsedRemote, encoding }: CodeSelection,
  mentions: (text: string) => boolean,
): string | undefined {
  const file = unparsed.slice(0, UNPARSED_INSPECTED).find(({ path }) => {
    if (isUnparsedRemote) return true;
    const text = readListedText(source.absolute(path), MAX_PARSED_BYTES, encoding);
    return text !== undefined && mentions(text);
  });
  return (
    file &&
    `Dependency and build folders are parsed only when path names them; see ${source.shown(file.path)}.`
  );
}

function isDependency({ tier, intent }: SourceFile): boolean {
  return tier === Tier.foreign && intent !== "generated";
}
