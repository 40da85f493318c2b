// Listing and text search through ripgrep, the default engine. It prefers the copy that ships with dowse. It hides
// ripgrep's flags and output formats, and reads none of the user's ripgrep settings, so that results are the same on
// every machine.

import { existsSync } from "node:fs";
import { findProgram, type Host, run, runFailure, splitRecords } from "@dowse/base";
import {
  asciiNeedles,
  type Declined,
  type Engine,
  isDeclined,
  type Listing,
  type ListRequest,
  type Needle,
  type Needles,
  rarestAlternatives,
} from "@dowse/engine";
import { escapeRegex } from "@dowse/regex";
import { globalIgnoreFile, isInRepository } from "@dowse/sources";
import { relativePath, runRipgrep } from "./command.ts";
import { countText, matchText, type Ripgrep } from "./match.ts";

const MAX_NEEDLES = 200;
/** The start of a long needle is rare enough, and keeps the command line short. */
const MAX_NEEDLE_LENGTH = 64;

const OLDEST_MAJOR = 13;

export function createRipgrep(host: Host): Engine {
  let ripgrep: Ripgrep;
  return {
    name: "ripgrep",
    async probe() {
      const found = await findProgram(
        { variable: "DOWSE_RG_PATH", bundled: await bundledPath(), names: ["rg"], examine },
        host,
      );
      if (!found.available) return { ...found, install: "Run `dowse engines install ripgrep`." };
      ripgrep = found;
      return { available: true, version: found.version, path: found.path };
    },
    listFiles: (request) => listFiles(ripgrep.path, request),
    matchText: (request) => matchText(ripgrep, request),
    countText: (request) => countText(ripgrep, request),
  };
}

async function bundledPath(): Promise<string | undefined> {
  try {
    return (await import("@vscode/ripgrep")).rgPath;
  } catch {
    return undefined;
  }
}

async function examine(path: string): Promise<{ version: string; features: string[] }> {
  const ask = (...args: string[]): ReturnType<typeof run> =>
    run(path, ["--no-config", ...args], { input: "a kiwi\n", timeoutMs: 5_000 });
  const [banner, plain, pcre2, half] = await Promise.all([
    ask("--version"),
    ask("--json", "k.wi", "-"),
    ask("--pcre2", "(?<= )kiwi", "-"),
    ask("\\b{start-half}kiwi", "-"),
  ]);
  if (banner.exitCode !== 0) throw runFailure("it", banner);
  const [, version, major] = /^ripgrep ((\d+)\S*)/.exec(banner.stdout.toString()) ?? [];
  if (!version) throw new Error("it is not ripgrep");
  if (Number(major) < OLDEST_MAJOR) throw new Error(`version ${version} is older than ${OLDEST_MAJOR}`);
  if (!plain.stdout.includes('{"text":"kiwi"}'))
    throw runFailure("it gave no JSON for a trial search, and", plain);
  const features = Object.entries({ pcre2, "half-boundaries": half }).filter(
    ([, trial]) => trial.exitCode === 0,
  );
  return { version, features: features.map(([name]) => name) };
}

async function listFiles(program: string, request: ListRequest): Promise<Listing | Declined> {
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
    ...(needles.some(({ ignoreCase }) => ignoreCase) ? ["--ignore-case"] : []),
    ...needles.flatMap((needle) => ["--regexp", regexFor(needle)]),
  ];
}

function regexFor({ text, isWord }: Needle): string {
  const start = escapeRegex(text.slice(0, MAX_NEEDLE_LENGTH));
  return isWord && text.length <= MAX_NEEDLE_LENGTH ? `(?:^|(?-u:\\W))${start}(?:$|(?-u:\\W))` : start;
}
