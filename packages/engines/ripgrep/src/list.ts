import { existsSync } from "node:fs";
import { splitRecords } from "@dowse/base";
import {
  asciiNeedles,
  type Declined,
  isDeclined,
  type Listing,
  type ListRequest,
  type Needles,
  rarestAlternatives,
} from "@dowse/engine";
import { globalIgnoreFile, isInRepository } from "@dowse/sources";
import { relativePath, runRipgrep } from "./command.ts";

const MAX_NEEDLES = 200;
/** The start of a long needle is rare enough, and keeps the command line short. */
const MAX_NEEDLE_LENGTH = 64;

export async function listFiles(program: string, request: ListRequest): Promise<Listing | Declined> {
  const { root, folder, containing, signal } = request;
  const narrowing = containing && narrowingArguments(containing);
  const paths: string[] = [];
  const skipped = await runRipgrep(program, {
    root,
    args: [...fileSetArguments(request), "--null", ...(narrowing ?? ["--files"]), "--", `./${folder}`],
    onOutput: splitRecords("\0", (path) => paths.push(relativePath(path))),
    signal,
  });
  return isDeclined(skipped) ? skipped : { paths, skipped, narrowed: narrowing !== undefined };
}

function fileSetArguments({ root, includeHidden, noIgnore }: ListRequest): string[] {
  const args = ["--glob=!.git", ...(includeHidden ? ["--hidden"] : [])];
  if (noIgnore) return [...args, "--no-ignore"];
  // Inside a repository this flag would also let in .gitignore files from above it.
  if (!isInRepository(root)) args.push("--no-require-git");
  // ripgrep versions differ on where the global ignore file is, so name the one that we read.
  const global = globalIgnoreFile();
  return [...args, "--no-ignore-global", ...(existsSync(global) ? [`--ignore-file=${global}`] : [])];
}

/** Walks and reads in one pass. Only ASCII is sought, which ripgrep finds without knowing the encoding. */
function narrowingArguments(containing: Needles): string[] | undefined {
  const needles = rarestAlternatives(asciiNeedles(containing));
  if (!needles || needles.length === 0 || needles.length > MAX_NEEDLES) return undefined;
  return [
    "--files-with-matches",
    "--text",
    "--fixed-strings",
    ...(needles.some(({ ignoreCase }) => ignoreCase) ? ["--ignore-case"] : []),
    ...needles.flatMap(({ text }) => ["--regexp", text.slice(0, MAX_NEEDLE_LENGTH)]),
  ];
}
