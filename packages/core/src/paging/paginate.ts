import { resolve } from "node:path";
import { counted, listed } from "@dowse/base";
import { currentStamp } from "@dowse/sources";
import type { AsText, PagePosition, TruncationStep } from "../budget.ts";
import type { NoticeCode } from "../report.ts";
import { noteInvalidBytes, pathsShowingReplacements } from "../request/invalid-bytes.ts";
import type { Request, Snapshot } from "../request/request.ts";
import type { Paging } from "../schema/fields.ts";
import { PageStore } from "./page-store.ts";

/** A broad query stops after this many results, and goes on when someone pages that far. */
export const WINDOW = 1_000;
/** Results that carry much context fill the window sooner. */
const WINDOW_CHARACTERS = 2_000_000;

/** These say nothing about a later page. */
const ABOUT_ONE_PAGE: readonly NoticeCode[] = [
  "deadline",
  "encoding",
  "ignored_argument",
  "interrupted_write",
];

export interface Pager<Item extends { path: string }, Summary> {
  defaultLimit: number;
  /**
   * Yields results in their final order, a few at a time. It leaves out `earlier`, and if `resumable`
   * may leave out those of a file beyond the next `wanted`. Others are always run from start to end.
   */
  produce(earlier: readonly Item[], wanted: number): AsyncIterable<Item[]> | Promise<Item[]>;
  resumable?: boolean;
  /** In place of `WINDOW`, where results are dear. */
  window?: number | undefined;
  /**
   * Results found late may go first. So after a run that timed out, the next page keeps only the results shown so far,
   * and runs it again with those as `earlier`. That run gets further, since what was parsed is stored.
   */
  ranked?: boolean;
  /** Results say nothing of what files hold, so an edit does not outdate them. */
  namesOnly?: boolean;
  /** Whatever else each page reports. Asked for once `produce` has run, and stored with the results. */
  summary(): Summary;
  asText: AsText<Item>;
  /** Adds what is too costly to find for any results but those of the page. It may end the page early. */
  enrich?(items: Item[]): Promise<Item[]>;
  /** The detail to give up, in order, before a page that is over budget loses results. */
  truncationSteps?: readonly { lost: string; apply: TruncationStep<Item> }[];
  /** For `--all` on a pipe: each result as a self-contained line. */
  lines?(items: Item[]): string;
}

export interface PageInfo extends PagePosition {
  searchId?: string;
}

export interface ResultPage<Item, Summary> {
  items: Item[];
  info: PageInfo;
  summary: Summary;
  /** The files that hold the `total` results. */
  fileCount: number;
}

/** Serves one page: from the snapshot that `searchId` named, or from a new run, which is stored if it overflows. */
export async function paginate<Item extends { path: string }, Summary>(
  request: Request,
  input: Paging,
  pager: Pager<Item, Summary>,
): Promise<ResultPage<Item, Summary>> {
  const { all } = request.options;
  if (typeof all === "function" && pager.lines) return stream(request, pager, all);
  const offset = input.offset ?? 1;
  const end = all ? Number.POSITIVE_INFINITY : offset - 1 + (input.limit ?? pager.defaultLimit);

  const stored = request.snapshot as Snapshot<Item, Summary> | undefined;
  request.report.include(stored?.notices ?? []);
  const isRunAgain = stored?.timedOut && pager.ranked;
  const earlier = isRunAgain ? stored.items.slice(0, offset - 1) : (pager.resumable && stored?.items) || [];
  const snapshot =
    stored && !isRunAgain && (stored.finished || stored.items.length >= end)
      ? stored
      : await extend(request, input, pager, end, earlier);
  const asked = snapshot.items.slice(offset - 1, end);
  const items = fit(request, (await pager.enrich?.(asked)) ?? asked, pager);
  if (stored) warnOfChanges(request, items, stored);

  const info: PageInfo = { total: snapshot.items.length, totalExact: snapshot.finished, offset };
  const hasMore = offset - 1 + items.length < info.total || !snapshot.finished;
  if (snapshot === stored || ((hasMore || stored) && store(request, snapshot, pager)))
    info.searchId = snapshot.id;
  if (hasMore) info.nextOffset = offset + items.length;
  return {
    items,
    info,
    summary: snapshot.summary,
    fileCount: new Set(snapshot.items.map(({ path }) => path)).size,
  };
}

async function extend<Item extends { path: string }, Summary>(
  request: Request,
  input: Paging,
  pager: Pager<Item, Summary>,
  end: number,
  earlier: readonly Item[],
): Promise<Snapshot<Item, Summary>> {
  const stored = request.snapshot;
  // Doubling keeps the cost of paging to the end in proportion to the results.
  const window = pager.resumable
    ? Math.max(pager.window ?? WINDOW, end, earlier.length * 2)
    : Number.POSITIVE_INFINITY;
  const items = [...earlier];
  let characters = 0;
  let full = false;
  await request.report.untilDeadline(async () => {
    const produced = pager.produce(earlier, window - earlier.length + 1);
    for await (const batch of batchesOf(produced)) {
      for (const item of batch) {
        full =
          items.length >= window ||
          (pager.resumable === true && items.length >= end && characters > WINDOW_CHARACTERS);
        if (full) return;
        items.push(item);
        const shown = pager.asText(item);
        characters += typeof shown === "number" ? shown : shown.length;
      }
    }
  });
  const { access, report } = request;
  return {
    id: stored?.id ?? PageStore.newId(),
    operation: request.operation,
    input: stored?.input ?? input,
    roots: access.view,
    seesSecrets: Boolean(stored?.seesSecrets) || access.allowSecrets || !access.confined,
    items,
    finished: !full && !report.timedOut,
    timedOut: report.timedOut,
    summary: pager.summary(),
    notices: report.notices.filter(({ code }) => !ABOUT_ONE_PAGE.includes(code)),
    stamps: { ...stored?.stamps },
  };
}

async function stream<Item extends { path: string }, Summary>(
  request: Request,
  pager: Pager<Item, Summary>,
  write: (lines: string) => Promise<void>,
): Promise<ResultPage<Item, Summary>> {
  const paths = new Set<string>();
  const spoilt = new Set<string>();
  let total = 0;
  for await (const items of batchesOf(pager.produce([], Number.POSITIVE_INFINITY))) {
    total += items.length;
    for (const { path } of items) paths.add(path);
    pathsShowingReplacements(items, spoilt);
    if (items.length > 0) await write(pager.lines?.(items) ?? "");
  }
  noteInvalidBytes(request, spoilt);
  return {
    items: [],
    info: { total, totalExact: true, offset: 1 },
    summary: pager.summary(),
    fileCount: paths.size,
  };
}

async function* batchesOf<Item>(produced: AsyncIterable<Item[]> | Promise<Item[]>): AsyncIterable<Item[]> {
  if (produced instanceof Promise) yield await produced;
  else yield* produced;
}

function fit<Item extends { path: string }>(
  { budget, report }: Request,
  page: Item[],
  { asText, truncationSteps: steps = [] }: Pager<Item, unknown>,
): Item[] {
  const { items, taken } = budget.truncate(
    page,
    asText,
    steps.map(({ apply }) => apply),
    "all",
  );
  const lost = steps.filter(({ apply }) => taken.has(apply)).map((step) => step.lost);
  const remedy = budget.holds(page.slice(0, 1), asText)
    ? "A lower limit keeps the detail."
    : "read shows the rest.";
  if (lost.length > 0) report.add("shortened", `To fit one reply, ${lost.join(" and ")}. ${remedy}`);
  return budget.fit(items, asText, 1);
}

function store(
  request: Request,
  snapshot: Snapshot<{ path: string }>,
  { namesOnly }: { namesOnly?: boolean },
): boolean {
  for (const { path } of namesOnly ? [] : snapshot.items) {
    if (!Object.hasOwn(snapshot.stamps, path)) snapshot.stamps[path] = stampNow(request, path);
  }
  const saved = request.store.open(PageStore).save(snapshot, request.access.readOnly);
  if (!saved)
    request.report.add(
      "storage",
      "The results could not be stored for paging: they are over 64 MB, or the cache folders are full or not writable.",
    );
  request.report.explain(`stored ${counted(snapshot.items.length, "result")} for paging`);
  return saved;
}

function warnOfChanges(request: Request, items: { path: string }[], { stamps }: Snapshot): void {
  const changed = [...new Set(items.map(({ path }) => path))].filter((path) =>
    Object.hasOwn(stamps, path) ? stamps[path] !== stampNow(request, path) : stampNow(request, path) === null,
  );
  if (changed.length === 0) return;
  request.report.add(
    "stale",
    `This page is a snapshot, and ${listed(changed, 5)} changed after it was taken. Run the query again for current results.`,
  );
}

function stampNow(request: Request, path: string): string | null {
  return currentStamp(resolve(request.access.base, path)) ?? null;
}
