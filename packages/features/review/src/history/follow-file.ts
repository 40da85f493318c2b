import type { Checkout } from "@dowse/core/git";
import { descendantsOf, type FileChange, originOf, type Touch, walkLog } from "@dowse/git";

/** The part of a file's history that it spent under one name. */
interface Stretch {
  path: string;
  tip: string;
  /** The commit that renamed it. From there on, the name belongs to some other file. */
  renamedIn?: string;
}

/**
 * Walks one file's commits across renames, each before its ancestors, as far as a rename from or to a secret name.
 * `git log --follow` would leave out merges, and edits made under the old name while another branch renamed the file.
 */
export async function followFile(
  checkout: Checkout,
  start: string,
  path: string,
  take: (hash: string, file: FileChange) => "stop" | undefined,
): Promise<void> {
  const { repository } = checkout;
  const seen = new Set<string>();
  let isStopped = false;
  const hand = (hash: string, file: FileChange): "stop" | undefined => {
    isStopped = (checkout.hides(file) ? stopAtSecret(checkout) : take(hash, file)) === "stop";
    return isStopped ? "stop" : undefined;
  };
  const stretches: Stretch[] = [{ path, tip: start }];
  for (const { path: name, tip, renamedIn } of stretches) {
    const later = renamedIn ? await descendantsOf(repository, renamedIn, tip) : new Set();
    const selection = ["--full-history", "--date-order", "-c", tip];
    // A walk cannot wait, so it ends at each commit where the file appears, and begins again once that is explained.
    for (;;) {
      let arrival = undefined as [Touch, FileChange] | undefined;
      await walkLog(repository, selection, [name], (touch) => {
        const file = touch.files.find((one) => one.path === name);
        if (!file || later.has(touch.hash) || seen.has(touch.hash)) return undefined;
        seen.add(touch.hash);
        if (!file.after || touch.parents.every((_, index) => (file.parents ?? [file.before])[index]))
          return hand(touch.hash, file);
        arrival = [touch, file];
        return "stop";
      });
      if (isStopped) return;
      if (!arrival) break;
      const [{ hash, parents }] = arrival;
      const file = await withOrigin(checkout, ...arrival);
      if (hand(hash, file)) return;
      if (!file.oldPath || arrival[1].before) continue;
      selection.push(`^${hash}`);
      stretches.push(
        file.copied
          ? { path: file.oldPath, tip: parents[0] as string }
          : { path: file.oldPath, tip, renamedIn: hash },
      );
    }
  }
}

/** The change again, with what the file was in each parent that knew it by another name. */
async function withOrigin({ repository }: Checkout, touch: Touch, file: FileChange): Promise<FileChange> {
  const origins = await Promise.all(
    touch.parents.map((parent, index) =>
      file.parents?.[index] ? undefined : originOf(repository, parent, touch.hash, file.path),
    ),
  );
  const origin = origins.find(Boolean);
  if (!origin) return file;
  const parents = file.parents?.map((entry, index) => entry ?? origins[index]?.before);
  return { ...origin, ...(parents && { parents }) };
}

/** For a merge that made a version of its own: by joining edits from two sides, or in resolving a conflict. */
export const MERGED = "merge: differs from each parent";

interface HistoryStep {
  hash: string;
  detail?: string | undefined;
  lines?: string[];
  /** What it did to a symbol. */
  patch?: string;
}

/** The commits found so far, newest first. It outlasts a deadline, so that a slow walk still has an answer. */
export class Trail {
  readonly steps: HistoryStep[] = [];

  constructor(private readonly wanted: number) {}

  get isFull(): boolean {
    return this.steps.length >= this.wanted;
  }

  add(step: HistoryStep): "stop" | undefined {
    this.steps.push(step);
    return this.isFull ? "stop" : undefined;
  }
}

export function stopAtSecret({ request }: Checkout): "stop" {
  request.report.add(
    "left_out",
    "Older history is left out: the file then had a name that suggests secrets.",
  );
  return "stop";
}
