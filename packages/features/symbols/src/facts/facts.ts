// How every operation gets facts. They are always those of the content as it is now, and are shared: do not change them.

import type { Request } from "@dowse/core";
import type { FileFacts } from "@dowse/engine";
import { type FileSymbols, symbolsIn } from "@dowse/index/facts";
import { Source, withLineFeeds } from "@dowse/sources";
import { type Listed, type Loaded, Loader, type LoadOptions, type Part } from "./loader.ts";

const EVERYTHING: Part<FileFacts> = {
  stored: (store, entry) => store.facts(entry),
  parsed: (facts) => facts,
  isOutline: false,
  wanted: true,
};

const SYMBOLS: Part<FileSymbols> = {
  stored: (store, entry) => store.symbols(entry),
  parsed: symbolsIn,
  isOutline: true,
  wanted: true,
};

/**
 * By path in `source`. A file that is gone, or in no language that has symbols is absent. So is one that is
 * binary, too large, unreadable or beyond the parser, which is also reported as skipped.
 */
export async function factsOf(
  request: Request,
  source: Source,
  files: readonly Listed[],
  options?: LoadOptions,
): Promise<Map<string, FileFacts>> {
  const found = new Map<string, FileFacts>();
  for await (const batch of eachFacts(request, source, files, options)) {
    for (const { file, value } of batch) found.set(file.path, value);
  }
  return found;
}

/** `factsOf` a batch at a time, in the order given, for more files than should be in memory at once. */
export function eachFacts<File extends Listed>(
  request: Request,
  source: Source,
  files: readonly File[],
  options?: LoadOptions,
): AsyncGenerator<Loaded<File, FileFacts>[]> {
  return new Loader(request, source, EVERYTHING, options).files(files);
}

/** The outline alone: no references, imports or types, which are most of the cost of parsing and of loading. */
export function eachSymbols<File extends Listed>(
  request: Request,
  source: Source,
  files: readonly File[],
  options?: LoadOptions,
): AsyncGenerator<Loaded<File, FileSymbols>[]> {
  return new Loader(request, source, SYMBOLS, options).files(files);
}

/** For a git blob or unsaved text. `path`, as shown, gives the language and need not exist. */
export function factsOfText(request: Request, path: string, text: string): Promise<FileFacts | undefined> {
  return partOfText(request, EVERYTHING, path, text);
}

export function symbolsOfText(
  request: Request,
  path: string,
  text: string,
): Promise<FileSymbols | undefined> {
  return partOfText(request, SYMBOLS, path, text);
}

async function partOfText<Value>(
  request: Request,
  part: Part<Value>,
  path: string,
  text: string,
): Promise<Value | undefined> {
  // As `decodeText` would give it. No line or column moves.
  const plain = withLineFeeds(text.replace(/^\ufeff/, ""));
  return (await new Loader(request, new Source(request.access.base), part).text(path, plain))?.value;
}
