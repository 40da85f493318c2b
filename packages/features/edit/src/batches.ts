import type { SavedText } from "./saved-text.ts";

const MAX_FILES = 256;
const MAX_BYTES = 4 * 2 ** 20;

/** Opens files a few megabytes at a time: enough to keep every parser busy, and no more in memory. */
export function* inBatches<Item, Opened extends { saved: SavedText }>(
  items: readonly Item[],
  open: (item: Item) => Opened | undefined,
): Generator<[Item, Opened][]> {
  let batch: [Item, Opened][] = [];
  let bytes = 0;
  for (const item of items) {
    const opened = open(item);
    if (!opened) continue;
    batch.push([item, opened]);
    bytes += opened.saved.bytes.length;
    if (batch.length < MAX_FILES && bytes < MAX_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
