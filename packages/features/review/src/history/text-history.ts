import { listed } from "@dowse/base";
import type { Checkout } from "@dowse/core/git";
import { type FileChange, readLog, type Touch, walkLog } from "@dowse/git";
import { blobsOf, withTexts } from "../contents.ts";
import { followFile, type Trail } from "./follow-file.ts";
import { asCommitted, type HistorySubject } from "./subject.ts";

const FILES_NAMED = 5;
const BATCH_FILES = 64;

/** How often the text occurs in each version of some files, by its hash. */
type Counts = Map<string | undefined, number>;

/** git picks the commits that changed how often the text occurs, and merges are looked into afterwards. */
export async function findText(
  subject: HistorySubject,
  head: string,
  query: string,
  trail: Trail,
): Promise<void> {
  const { checkout } = subject;
  const needle = query.replaceAll("\r\n", "\n");
  if (subject.onDisk === "file") return findInFile(subject, head, needle, trail);
  const paths = subject.path ? [subject.path] : [];
  const picked: FileChange[][] = [];
  await walkLog(checkout.repository, [`-S${query}`, head], paths, ({ hash, files }) => {
    const visible = files.filter((file) => !checkout.hides(file));
    if (visible.length === 0) return undefined;
    picked.push(visible);
    return trail.add({ hash });
  });
  const named = picked.flatMap((files) => files.slice(0, FILES_NAMED));
  const counts = await countIn(checkout, named, needle);
  for (const [index, step] of trail.steps.entries())
    step.detail = detailOf(checkout, picked[index] ?? [], counts);

  const oldest = trail.isFull ? [`^${trail.steps.at(-1)?.hash}`] : [];
  const before = trail.steps.length;
  await addMerges(checkout, [head, ...oldest], paths, needle, trail);
  if (trail.steps.length === before) return;
  const hashes = trail.steps.map(({ hash }) => `${hash}\n`).join("");
  const order = (await readLog(checkout.repository, ["--no-walk=sorted", "--stdin"], hashes)).map(
    ({ hash }) => hash,
  );
  trail.steps.sort((a, b) => order.indexOf(a.hash) - order.indexOf(b.hash));
}

/** Counts in each version of the file, since `git log -S --follow` loses edits that a rename on another branch passed by. */
async function findInFile(
  subject: HistorySubject,
  head: string,
  needle: string,
  trail: Trail,
): Promise<void> {
  const { checkout } = subject;
  const { path } = await asCommitted({ ...subject, range: undefined }, head);
  const changes: { hash: string; file: FileChange }[] = [];
  await followFile(checkout, head, path, (hash, file) => void changes.push({ hash, file }));
  for (let start = 0; start < changes.length; start += BATCH_FILES) {
    const batch = changes.slice(start, start + BATCH_FILES);
    const files = batch.map(({ file }) => file);
    const counts = await countIn(checkout, files, needle);
    const countOf = (side: FileChange["after"]): number => counts.get(side?.hash) ?? 0;
    for (const { hash, file } of batch) {
      const isChanged = file.parents
        ? isMergesOwn(file, counts)
        : countOf(file.before) !== countOf(file.after);
      if (isChanged && trail.add({ hash, detail: detailOf(checkout, [file], counts) })) return;
    }
  }
}

/** Whether a merge's file has the text where no parent did, or lacks it where all did. */
function isMergesOwn({ after, parents }: FileChange, counts: Counts): boolean {
  const holds = (side: FileChange["after"]): boolean => (counts.get(side?.hash) ?? 0) > 0;
  return parents?.every((side) => holds(side) !== holds(after)) ?? false;
}

/**
 * The merges that wrote the text into a file where no parent had it, or took it out where all did. Given `-S`, git
 * would read every file that differs from any parent; only those that differ from all of them can matter.
 */
async function addMerges(
  checkout: Checkout,
  range: string[],
  paths: string[],
  needle: string,
  trail: Trail,
): Promise<void> {
  const merges: Touch[] = [];
  const selection = ["--merges", "--full-history", "-c", "--no-renames", ...range];
  await walkLog(checkout.repository, selection, paths, (touch) => {
    // Where only some parents have the file, the others may have it under an older name.
    const files = touch.files.filter(
      (file) => !checkout.hides(file) && (!file.before || file.parents?.every(Boolean)),
    );
    if (files.length > 0) merges.push({ ...touch, files });
    return undefined;
  });
  const merged = merges.flatMap(({ files }) => files);
  const counts = await countIn(checkout, merged, needle);
  for (const { hash, files } of merges) {
    const own = files.filter((file) => isMergesOwn(file, counts));
    if (own.length > 0) trail.add({ hash, detail: detailOf(checkout, own, counts) });
  }
}

async function countIn(checkout: Checkout, files: readonly FileChange[], needle: string): Promise<Counts> {
  const counts = new Map<string | undefined, number>();
  for (let start = 0; start < files.length; start += BATCH_FILES) {
    const blobs = blobsOf(files.slice(start, start + BATCH_FILES)).filter(({ hash }) => !counts.has(hash));
    for (const { hash, text = "" } of await withTexts(checkout, blobs))
      counts.set(hash, text.split(needle).length - 1);
  }
  return counts;
}

function detailOf(checkout: Checkout, files: readonly FileChange[], counts: Counts): string {
  const named = files.map(({ path, before, after }) => {
    const growth = (counts.get(after?.hash) ?? 0) - (counts.get(before?.hash) ?? 0);
    return `${growth > 0 ? "added" : growth < 0 ? "removed" : "changed"} in ${checkout.shown(path)}`;
  });
  return listed(named, FILES_NAMED);
}
