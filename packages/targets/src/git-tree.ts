import { DowseError, listed, pacer } from "@dowse/base";
import { PARTIAL_CLONE_HINT, type Repository, readBlobs } from "@dowse/git";
import type { FetchJob } from "./cache.ts";
import type { TreeWriter } from "./tree-writer.ts";

const BATCH_BYTES = 32 * 2 ** 20;

interface Blob {
  path: string;
  hash: string;
}

/** Writes every file as it was committed. `git archive` and `checkout` would let attributes drop or rewrite some. */
export async function writeTree(
  repository: Repository,
  tree: string,
  writer: TreeWriter,
  { signal, report }: FetchJob,
): Promise<void> {
  const batches: Blob[][] = [];
  const submodules: string[] = [];
  let room = 0;
  for (const record of await repository.records(["ls-tree", "-r", "-l", "-z", "--full-tree", tree])) {
    const [, mode = "", hash = "", length, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(record) ?? [];
    if (mode === "160000") submodules.push(path);
    if (!mode.startsWith("100")) continue;
    const size = Number(length) || 0;
    writer.reserve(path, size);
    if (size >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    room -= size;
    batches.at(-1)?.push({ path, hash });
  }
  if (submodules.length > 0) writer.notes.push(`Submodules are not included: ${listed(submodules, 5)}.`);

  const pause = pacer(signal);
  let written = 0;
  for (const batch of batches) {
    const contents = await readBlobs(
      repository,
      batch.map(({ hash }) => hash),
    );
    for (const [index, { path }] of batch.entries()) {
      const content = contents[index];
      if (!content)
        throw new DowseError("setup", `This clone lacks the content of ${path}`, PARTIAL_CLONE_HINT);
      writer.write(path, content);
      report("Writing the revision's files", ++written, writer.files);
      await pause();
    }
  }
}
