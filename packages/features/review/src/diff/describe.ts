import { sumBy } from "@dowse/base";
import { type Budget, type PagePosition, positionOf, type Request, Style } from "@dowse/core";
import { pageOfPatch } from "@dowse/core/git";
import { type ChangeSet, entriesIn } from "./change.ts";
import type { DiffExport, DiffFile, DiffInput, DiffOutput } from "./operation.ts";
import { renderExport, renderFile } from "./render.ts";
import { TRUNCATION_STEPS } from "./truncation.ts";

const HEADING = 300;
/** A change of more files than this is compared, and its impact found, a page at a time. */
const WIDE_CHANGE_FILES = 256;
const PAGE_FILES = 128;
/** In characters. A changed line takes about fifty in a patch, with its context. */
const BRIEF_PER_LINE = 5;
const BRIEF_FLOOR = 4_500;

const PLAIN = new Style("model");
const asText = (file: DiffFile): string => renderFile(file, "symbols", PLAIN);

type Page = { files: DiffFile[] } & PagePosition;
type Wanted = Pick<DiffInput, "view" | "path" | "budget" | "offset" | "outputFormat">;

/**
 * One page of a change, in the view asked for. It knows nothing of where the two versions come from. `isBrief` leaves
 * only its exports.
 */
export async function describeChange(
  request: Request,
  change: ChangeSet,
  input: Wanted,
  isBrief: boolean = false,
): Promise<DiffOutput> {
  const { view = "symbols", offset = 1 } = input;
  const room = request.budget.less(HEADING);
  const totals = {
    fileCount: change.files.length,
    added: sumBy(change.files, ({ added }) => added),
    removed: sumBy(change.files, ({ removed }) => removed),
  };
  if (view === "patch") return { ...totals, ...(await patchView(request, change, offset, room)) };
  if (view !== "symbols") {
    const { items, position } = room.page(change.files, offset, (file) => renderFile(file, view, PLAIN));
    return { ...totals, files: items, ...position };
  }
  const exports = offset === 1 ? await change.exports?.() : undefined;
  const exportText = (one: DiffExport): string => renderExport(one, PLAIN);
  const leading = room.share(isBrief ? 1 : 1 / 2).fit(exports ?? [], exportText, 1);
  const head = { ...totals, ...(exports && { exports: leading, exportCount: exports.length }) };
  if (!exports || !isBrief)
    return { ...head, ...(await symbolsView(request, change, input, room.after(leading, exportText))) };
  request.report.add("shortened", "The symbols view lists every export and file that changed.");
  return { ...head, files: [], ...positionOf(0, 1, 0) };
}

async function patchView(request: Request, change: ChangeSet, offset: number, room: Budget): Promise<Page> {
  const patches = await change.patches();
  // In JSON, the page's files are listed as well.
  const page = pageOfPatch(request, patches.join(""), offset, room.share(room.isJson ? 0.55 : 1));
  let end = 0;
  const files = change.files.filter((_, index) => {
    const start = end;
    end += (patches[index] as string).split("\n").length - 1;
    return Math.max(start + 1, end) >= offset && start + 1 < (page.nextOffset ?? Number.POSITIVE_INFINITY);
  });
  return { files, ...page };
}

async function symbolsView(
  request: Request,
  change: ChangeSet,
  { budget, path, offset = 1 }: Wanted,
  room: Budget,
): Promise<Page> {
  const { reviewFiles } = await import("./review.ts");
  const isForReader = request.options.budgeted || (request.options.printed && !room.isJson);
  const isWide = isForReader === true && !change.exports && change.files.length > WIDE_CHANGE_FILES;
  const review = await reviewFiles(request, change, offset, isWide ? PAGE_FILES : Number.POSITIVE_INFINITY);
  const passed = review.files.slice(0, isWide ? review.first : 0);
  const files = review.files.slice(passed.length);
  const unreviewed = change.files.slice(review.files.length);
  // Files off the page lend only their names, which say what was renamed.
  const around = [...change.files.slice(0, passed.length), ...files, ...unreviewed];
  const tests = await addImpact(request, change, around, offset === 1 || isWide);
  if (isWide && tests.tests?.length)
    request.report.add(
      "shortened",
      "This change is reviewed a page at a time, so each page has its own tests.",
    );
  const kept = room.share(1 / 8).fit(tests.tests ?? [], String, 1);
  const left = room.after(kept);
  // A summary that nears the size of the patch saves nothing, so unless asked for more it keeps well below that.
  const isOverview = !room.isJson && !budget && path === undefined;
  const brief = Math.max(
    BRIEF_FLOOR,
    sumBy(change.files, ({ added, removed }) => added + removed) * BRIEF_PER_LINE,
  );
  const roomForDetail = isOverview ? left.atMost(brief, "characters") : left;
  const lean = roomForDetail.truncate(files, asText, TRUNCATION_STEPS, "few");
  if (lean.taken.size > 0)
    request.report.add(
      "shortened",
      "For brevity, some signatures and callers are left out. A path or a larger budget shows them.",
    );
  const page = pageOfSymbols([...passed, ...lean.items], offset, left);
  if (unreviewed.length > 0) {
    page.nextOffset ??= Math.max(offset, page.total + 1);
    page.total += unreviewed.length;
    page.totalExact = false;
  }
  return { ...page, ...tests, ...(tests.tests && { tests: kept }) };
}

async function addImpact(
  request: Request,
  change: ChangeSet,
  files: DiffFile[],
  withTests: boolean,
): Promise<Pick<DiffOutput, "tests" | "testCount" | "testDepth">> {
  let tests = {};
  if (request.signal.aborted || !files.some(({ symbols }) => symbols?.length)) return tests;
  const ending = await request.report.untilDeadline(async () => {
    const after = await change.tree?.("after");
    if (!after) return;
    const { addCallers, findTests } = await import("./impact.ts");
    await addCallers(request, files, change, after);
    request.report.explain("found the callers");
    if (withTests) tests = await findTests(request, files, after);
    request.report.explain("found the tests");
  });
  if (ending === "timed out")
    request.report.add("hint", "Every changed symbol is listed, but callers and tests may be missing.");
  return tests;
}

/** `offset` counts entries, so one file can span pages. */
function pageOfSymbols(files: DiffFile[], offset: number, room: Budget): Page {
  const total = entriesIn(files);
  const page: DiffFile[] = [];
  let [end, left] = [0, room];
  for (const file of files) {
    const entries = entriesIn([file]);
    const skipped = Math.min(entries, Math.max(0, offset - 1 - end));
    const part = (count: number): DiffFile =>
      file.symbols ? { ...file, symbols: file.symbols.slice(skipped, skipped + count) } : file;
    end += skipped;
    if (skipped === entries) continue;
    let count = entries - skipped;
    const fits = (budget: Budget, symbols: number): boolean => budget.holds([part(symbols)], asText);
    // A file is split only if it would not fit a page of its own.
    if (page.length > 0 && !fits(left, count) && (fits(room, count) || !fits(left, 1))) break;
    while (count > 1 && !fits(left, count)) count = Math.floor(count * 0.9);
    page.push(part(count));
    left = left.after([part(count)], asText);
    end += count;
    if (skipped + count < entries) break;
  }
  return { files: page, ...positionOf(total, offset, end) };
}
