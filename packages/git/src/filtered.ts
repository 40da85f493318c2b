// dowse turns git's filters off, so once a filtered file's timestamp changes, git compares the file with its stored
// form and finds them different. This tells which of those have really changed, without running the filter.
import { createHash } from "node:crypto";
import { createReadStream, lstatSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { pathArguments } from "@dowse/base";
import { blobSizes, readBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** As the Git LFS specification has them. */
const MAX_POINTER_BYTES = 1_024;
const POINTER = /^version https:\/\/\S+\n(?:.*\n)*?oid sha256:(\w{64})\nsize (\d+)\n/;
const INDEX_ENTRY = /\d+ (\w+) 0\t([^\0]*)\0[^\0]*?size: (\d+)/g;

export interface Filtered {
  unchanged: string[];
  /** Their size is as it was, and only the filter could tell more. */
  unknown: string[];
}

/** Of the files that `suspects` gives as differing from the index. It is not asked if no filter is set up. */
export async function judgeFiltered(
  repository: Repository,
  suspects: () => Promise<string[]> | string[],
): Promise<Filtered> {
  const verdicts: Filtered = { unchanged: [], unknown: [] };
  const filters = await repository.filterNames();
  const paths = filters.size > 0 ? await suspects() : [];
  if (paths.length === 0) return verdicts;
  const input = paths.map((path) => `${path}\0`).join("");
  const attributes = await repository.records(["check-attr", "-z", "--stdin", "filter"], { input });
  const filtered = paths.filter((_, index) => filters.has(attributes[index * 3 + 2] ?? ""));
  for (const batch of pathArguments(filtered)) {
    const listing = await repository.text(["ls-files", "-z", "--stage", "--debug", "--", ...batch]);
    const entries = Array.from(listing.matchAll(INDEX_ENTRY), ([, hash = "", path = "", size]) => ({
      hash,
      path,
      size: Number(size),
    }));
    const hashes = entries.map(({ hash }) => hash);
    const sizes = await blobSizes(repository, hashes);
    const small = hashes.filter((_, index) => (sizes[index] ?? 0) <= MAX_POINTER_BYTES);
    const blobs = new Map((await readBlobs(repository, small)).map((bytes, index) => [small[index], bytes]));
    for (const { hash, path, size } of entries) {
      const absolute = join(repository.layout.workTree, path);
      const stats = lstatSync(absolute, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      const [, oid, fullSize] = POINTER.exec(blobs.get(hash)?.toString() ?? "") ?? [];
      if (oid) {
        if (stats.size === Number(fullSize) && (await sha256Of(absolute)) === oid)
          verdicts.unchanged.push(path);
      } else if (stats.size % 2 ** 32 === size) verdicts.unknown.push(path);
    }
  }
  return verdicts;
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}
