import type { Request } from "@dowse/core";
import type { Checkout } from "@dowse/core/git";
import { MAX_PARSED_BYTES, TOO_LARGE_TO_PARSE } from "@dowse/engine";
import { blobSizes, type FileChange, type FileVersion, readBlobs } from "@dowse/git";
import { decodeText, readListedFile } from "@dowse/sources";

/** Not a link or a submodule. */
export function isRegular(entry: FileVersion | undefined): entry is FileVersion {
  return entry?.mode.startsWith("100") === true;
}

interface Content {
  text?: string | undefined;
  problem?: string;
}

/** Each file with its text, from git or, with no hash, from the working tree. A binary file has neither text nor problem. */
export async function withTexts<File extends { path: string; hash?: string | undefined }>(
  checkout: Checkout,
  files: readonly File[],
): Promise<(File & Content)[]> {
  const { repository, request } = checkout;
  const hashes = [...new Set(files.flatMap(({ hash }) => hash ?? []))];
  const sizes = await blobSizes(repository, hashes);
  const small = hashes.filter((_, index) => (sizes[index] ?? 0) <= MAX_PARSED_BYTES);
  const blobs = new Map((await readBlobs(repository, small)).map((bytes, index) => [small[index], bytes]));
  const contentOf = ({ path, hash }: File): Content => {
    const bytes = blobs.get(hash);
    if (bytes) return { text: decodeText(bytes, request.encoding) };
    if (hash) return { problem: blobs.has(hash) ? "not in this clone" : TOO_LARGE_TO_PARSE };
    return contentAt(checkout.absolute(path), request) ?? { problem: "it has just been deleted" };
  };
  return files.map((file) => ({ ...file, ...contentOf(file) }));
}

/** `undefined` if the file is gone. */
export function contentAt(absolute: string, { encoding }: Request): Content | undefined {
  const read = readListedFile(absolute, MAX_PARSED_BYTES);
  if ("bytes" in read) return { text: decodeText(read.bytes, encoding) };
  if ("tooLarge" in read) return { problem: TOO_LARGE_TO_PARSE };
  return "unreadable" in read ? { problem: read.unreadable } : undefined;
}

/** Every version that these changes name, in each parent and after. */
export function blobsOf(files: readonly FileChange[]): { path: string; hash: string | undefined }[] {
  return files.flatMap(({ path, before, after, parents = [before] }) =>
    [...parents, after].filter(isRegular).map(({ hash }) => ({ path, hash })),
  );
}
