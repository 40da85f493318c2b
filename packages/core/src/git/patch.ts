import { isUtf8 } from "node:buffer";
import { listed } from "@dowse/base";
import { type Comparison, compare, type FileChange, type Sides } from "@dowse/git";
import { compareFiles, decode, keepsAscii, sourceFile } from "@dowse/sources";
import type { Checkout } from "./checkout.ts";

/** Source first and lockfiles last, so that the first page is the one worth reading. */
export function inResultOrder<File extends { path: string }>(files: readonly File[]): File[] {
  return files
    .map((file) => ({ file, rank: sourceFile(file.path) }))
    .sort((a, b) => compareFiles(a.rank, b.rank))
    .map(({ file }) => file);
}

/** The whole patch between two sides, without secret files. */
export function patchBetween(checkout: Checkout, sides: Sides, context: number): Promise<string> {
  return compare(checkout.repository, sides, async (comparison) => {
    checkout.skipUncompared(comparison);
    const files = inResultOrder(checkout.visible(await comparison.files()));
    return (await patchesOf(checkout, comparison, files, context)).join("");
  });
}

export async function patchesOf(
  checkout: Checkout,
  comparison: Comparison,
  files: readonly FileChange[],
  context: number,
): Promise<string[]> {
  const patches = await comparison.patches(files, context);
  const name = (some: readonly FileChange[]): string => listed(some.map(({ path }) => checkout.shown(path)));
  const { encoding } = checkout.request;
  const advice = encoding ? "" : " To read it, pass encoding, such as windows-1252 or shift_jis.";
  const unmerged = files.filter(({ status }) => status === "unmerged");
  const recoded = files.filter((_, index) => !isUtf8(patches[index] as Buffer));
  if (unmerged.length > 0)
    checkout.request.report.add("left_out", `In conflict, and so without a patch: ${name(unmerged)}.`);
  if (recoded.length > 0)
    checkout.request.report.add(
      "encoding",
      `Not UTF-8, so the patch will not apply: ${name(recoded)}.${advice}`,
    );
  return patches.map((patch) => {
    // Git writes the header, with the paths, in UTF-8.
    const hunks = patch.indexOf("\n@@ ");
    if (hunks === -1 || !keepsAscii(encoding)) return decode(patch);
    return decode(patch.subarray(0, hunks)) + decode(patch.subarray(hunks), encoding);
  });
}
