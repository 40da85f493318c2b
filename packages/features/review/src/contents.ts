import type { Checkout } from "@dowse/core/git";
import { MAX_PARSED_BYTES, TOO_LARGE_TO_PARSE } from "@dowse/engine";
import { blobSizes, type FileChange, type FileVersion, readBlobs } from "@dowse/git";
import { decodeText, readListedFile } from "@dowse/sources";

/** Not a link or a submodule. */
export function isRegular(entry: FileVersion | undefined): entry is FileVersion {
  return entry?.mode.startsWith("100") === true;
}

/** The text of files, from git or, with no hash, from the working tree. A binary file has neither text nor problem. */
export async function readTexts(
  checkout: Checkout,
  files: readonly { path: string; hash?: string | undefined }[],
): Promise<{ text?: string | undefined; problem?: string }[]> {
  const hashes = [...new Set(files.flatMap(({ hash }) => hash ?? []))];
  const sizes = await blobSizes(checkout.repository, hashes);
  const small = hashes.filter((_, index) => (sizes[index] ?? 0) <= MAX_PARSED_BYTES);
  const blobs = new Map(
    (await readBlobs(checkout.repository, small)).map((bytes, index) => [small[index], bytes]),
  );
  const tooLarge = { problem: TOO_LARGE_TO_PARSE };
  return files.map(({ path, hash }) => {
    if (hash) {
      const bytes = blobs.get(hash);
      return bytes
        ? { text: decodeText(bytes, checkout.request.encoding) }
        : blobs.has(hash)
          ? { problem: "not in this clone" }
          : tooLarge;
    }
    const read = readListedFile(checkout.absolute(path), MAX_PARSED_BYTES);
    if ("bytes" in read) return { text: decodeText(read.bytes, checkout.request.encoding) };
    return "tooLarge" in read
      ? tooLarge
      : { problem: "unreadable" in read ? read.unreadable : "it has just been deleted" };
  });
}

/** Every version that these changes name, in each parent and after. */
export function blobsOf(files: readonly FileChange[]): { path: string; hash: string | undefined }[] {
  return files.flatMap(({ path, before, after, parents = [before] }) =>
    [...parents, after].filter(isRegular).map(({ hash }) => ({ path, hash })),
  );
}
