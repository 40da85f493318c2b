import { type Position, pageOf, positionOf, type Request, Style } from "@dowse/core";
import { pageOfPatch } from "@dowse/core/git";
import { CHARACTERS_PER_TOKEN } from "@dowse/symbols";
import type { Change } from "./change.ts";
import { economise } from "./economies.ts";
import type { DiffExport, DiffFile, DiffInput, DiffOutput } from "./operation.ts";
import { renderExport, renderFile } from "./render.ts";

const MAX_REPLY = 72_000;
const HEADING = 300;
/** In characters. A changed line takes about fifty in a patch, with its context. */
const BRIEF_PER_LINE = 5;
const BRIEF_FLOOR = 4_500;

type Wanted = Pick<DiffInput, "view" | "path" | "budget" | "offset" | "outputFormat">;

/** One page of a change, in the view asked for. It knows nothing of where the two versions come from. */
export async function describeChange(request: Request, change: Change, input: Wanted): Promise<DiffOutput> {
  const { view = "symbols", budget, offset = 1 } = input;
  const most = request.options.budgeted ? MAX_REPLY : Number.POSITIVE_INFINITY;
  const room = (budget ? Math.min(budget * CHARACTERS_PER_TOKEN, most) : request.budget) - HEADING;
  const totals = {
    fileCount: change.files.length,
    added: change.files.reduce((sum, { added }) => sum + added, 0),
    removed: change.files.reduce((sum, { removed }) => sum + removed, 0),
  };
  const json = input.outputFormat === "json";
  const plain = new Style("model");
  const sizeOf = (file: DiffFile): number =>
    (json ? JSON.stringify(file) : renderFile(file, view, plain)).length + 1;

  if (view === "patch") {
    const patches = await change.patches();
    // In JSON, escapes lengthen the patch, and the page's files are listed as well.
    const page = pageOfPatch(request, patches.join(""), offset, json ? room / 2.5 : room);
    let end = 0;
    const files = change.files.filter((_, index) => {
      const start = end;
      end += (patches[index] as string).split("\n").length - 1;
      return Math.max(start + 1, end) >= offset && start + 1 < (page.nextOffset ?? Number.POSITIVE_INFINITY);
    });
    return { ...totals, files, ...page };
  }
  if (view !== "symbols") {
    const { items, position } = pageOf(change.files, offset, room, sizeOf);
    return { ...totals, files: items, ...position };
  }
  const files = await (await import("./review.ts")).reviewFiles(request, change);
  const tests = await addImpact(request, change, files, offset === 1);
  const kept = pageOf(tests.tests ?? [], 1, room / 8, (path) => path.length + 3).items;
  const exports = offset === 1 ? await change.exports?.(files) : undefined;
  const sizeOfExport = (one: DiffExport): number =>
    (json ? JSON.stringify(one) : renderExport(one, plain)).length + 1;
  const leading = pageOf(exports ?? [], 1, room / 2, sizeOfExport).items;
  const taken = leading.reduce((sum, one) => sum + sizeOfExport(one), kept.join(", ").length);
  const left = room - taken;
  // A summary that nears the size of the patch saves nothing, so unless asked for more it keeps well below that.
  const isOverview = !json && !budget && input.path === undefined;
  const brief = Math.max(BRIEF_FLOOR, (totals.added + totals.removed) * BRIEF_PER_LINE);
  const lean = economise(files, isOverview ? Math.min(left, brief) : left, sizeOf);
  if (lean.isLeaner)
    request.report.add(
      "shortened",
      "For brevity, some signatures and callers are left out. A path or a larger budget shows them.",
    );
  const page = pageOfSymbols(lean.files, offset, left, sizeOf);
  return {
    ...totals,
    ...(exports && { exports: leading, exportCount: exports.length }),
    ...page,
    ...tests,
    ...(tests.tests && { tests: kept }),
  };
}

async function addImpact(
  request: Request,
  change: Change,
  files: DiffFile[],
  withTests: boolean,
): Promise<Pick<DiffOutput, "tests" | "testCount" | "testDepth">> {
  let tests = {};
  if (request.signal.aborted || !files.some(({ symbols }) => symbols?.length)) return tests;
  const ending = await request.report.untilDeadline(async () => {
    const [before, after] = await Promise.all([change.tree?.("before"), change.tree?.("after")]);
    if (!before || !after) return;
    const impact = new (await import("./impact.ts")).Impact(request, { before, after }, files);
    await impact.addCallers();
    request.report.explain("found the callers");
    if (withTests) tests = await impact.findTests();
    request.report.explain("found the tests");
  });
  if (ending === "timed out")
    request.report.add("hint", "Every changed symbol is listed, but callers and tests may be missing.");
  return tests;
}

/** `offset` counts entries: one for each symbol, and one for each file that lists none. So one file can span pages. */
function pageOfSymbols(
  files: DiffFile[],
  offset: number,
  room: number,
  sizeOf: (file: DiffFile) => number,
): { files: DiffFile[] } & Position {
  const total = files.reduce((sum, { symbols }) => sum + (symbols?.length || 1), 0);
  const page: DiffFile[] = [];
  let [end, left] = [0, room];
  for (const file of files) {
    const entries = file.symbols?.length || 1;
    const skipped = Math.min(entries, Math.max(0, offset - 1 - end));
    const part = (count: number): DiffFile =>
      file.symbols ? { ...file, symbols: file.symbols.slice(skipped, skipped + count) } : file;
    end += skipped;
    if (skipped === entries) continue;
    let count = entries - skipped;
    // A file is split only if it would not fit a page of its own.
    if (
      page.length > 0 &&
      sizeOf(part(count)) > left &&
      (sizeOf(part(count)) <= room || sizeOf(part(1)) > left)
    )
      break;
    while (count > 1 && sizeOf(part(count)) > left) count = Math.floor(count * 0.9);
    page.push(part(count));
    left -= sizeOf(part(count));
    end += count;
    if (skipped + count < entries) break;
  }
  return { files: page, ...positionOf(total, offset, end) };
}
