import { DowseError, getOrInsert, type LineRange } from "@dowse/base";
import { clip, positionOf, type Request } from "@dowse/core";
import type { Checkout } from "@dowse/core/git";
import { noteWithheld } from "@dowse/core/planner";
import { blame, type FileChange, headCommit, isShallow, readCommits, walkLines, walkLog } from "@dowse/git";
import { lineRange, parseLocator } from "@dowse/symbols";
import { withTexts } from "../contents.ts";
import { followFile, MERGED, stopAtSecret, Trail } from "./follow-file.ts";
import type { HistoryInput, HistoryOutput } from "./operation.ts";
import { asCommitted, findSubject, type HistorySubject, symbolSubject } from "./subject.ts";
import { SymbolHistory } from "./symbol-history.ts";
import { findText } from "./text-history.ts";

const DEFAULT_LIMIT = 20;
const MAX_RUNS = 200;

export async function runHistory(input: HistoryInput, request: Request): Promise<HistoryOutput> {
  const { locator, query, offset = 1, limit = input.blame ? 1_000 : DEFAULT_LIMIT } = input;
  // One more than the page shows whether there are more.
  const trail = new Trail(offset + limit);
  let subject = await findSubject(request, locator);
  const { repository } = subject.checkout;
  if (input.blame && (query !== undefined || subject.onDisk === "folder"))
    throw new DowseError(
      "bad_input",
      "blame takes a file, a range or a symbol, and no query",
      "Give a locator such as src/cart.ts:10-40.",
    );
  if (query !== undefined && subject.range)
    request.report.add("no_effect", "With query, the whole of the file is searched.");
  const head = await headCommit(repository);
  let uncommitted: string[] | undefined;
  const ending = await request.report.untilDeadline(async () => {
    if (!head) return request.report.add("repository", "The current branch has no commits yet.");
    if (!subject.onDisk && !(await wasEverThere(subject, head)))
      subject = await bareSymbol(request, locator as string);
    if (input.patch && (!subject.symbol || input.blame || query !== undefined))
      throw new DowseError(
        "bad_input",
        "patch takes a symbol, and no query or blame",
        "Give a locator such as src/cart.ts#Cart.add. For a whole file, diff shows a commit's patch.",
      );
    if (input.blame) uncommitted = await blameLines(subject, head, trail);
    else if (query !== undefined) await findText(subject, head, query, trail);
    else await follow(subject, head, trail);
  });

  if (query !== undefined && trail.steps.length === 0 && subject.onDisk === "folder")
    await noteWithheld(request, { path: subject.checkout.absolute(subject.path), includeHidden: true });
  const afterwards = repository.uninterrupted();
  if ((input.blame || !trail.isFull) && (await isShallow(afterwards)))
    request.report.add(
      "shallow_clone",
      "This is a shallow clone: its oldest commit stands for all before it. `git fetch --unshallow` gets them.",
    );
  const steps = input.blame ? trail.steps : trail.steps.slice(0, offset - 1 + limit);
  const hashes = steps.map(({ hash }) => hash);
  const commits = (await readCommits(afterwards, hashes)).map(
    ({ hash, author, date, subject, message }, index) => {
      const { detail, lines, patch } = steps[index] ?? {};
      const body = message.split("\n\n").slice(1).join("\n\n").trim();
      return {
        hash,
        author: clip(author, 100),
        date,
        subject: clip(subject, 200),
        ...(detail && { detail: clip(detail, 400) }),
        ...(lines && { lines }),
        ...(input.patch && body && { message: clip(body, 2_000) }),
        ...(input.patch && patch && { patch }),
      };
    },
  );
  if (input.blame) commits.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  const asked = commits.slice(offset - 1, offset - 1 + limit);
  const items = request.budget.fit(asked, (commit) => Object.values(commit).join("  "), 1);
  return {
    commits: items,
    ...(uncommitted && { uncommitted }),
    ...positionOf(trail.steps.length, offset, offset - 1 + items.length),
    totalExact: ending === "finished" && (input.blame === true || !trail.isFull),
  };
}

async function wasEverThere({ checkout, path }: HistorySubject, head: string): Promise<boolean> {
  return (
    (await checkout.repository.text(["rev-list", "--max-count=1", "--full-history", head, "--", path])) !== ""
  );
}

/** `Cart.add` could have been a deleted file, so it is taken for a symbol only once history has no such file. */
function bareSymbol(request: Request, written: string): Promise<HistorySubject> {
  if (parseLocator(request, written, "symbol").symbol !== undefined) return symbolSubject(request, written);
  throw new DowseError(
    "bad_path",
    `${written} does not exist, and no commit of this branch has it`,
    "list_files (dowse files) shows what is there.",
  );
}

async function follow(subject: HistorySubject, head: string, trail: Trail): Promise<void> {
  const { checkout, symbol } = subject;
  const { request, repository } = checkout;
  if (subject.onDisk === "folder") {
    return walkLog(repository, [head], subject.path ? [subject.path] : [], ({ hash, files }) =>
      subject.path && files.length > 0 && files.every((file) => checkout.hides(file))
        ? undefined
        : trail.add({ hash }),
    );
  }
  const { path, hash, range } = subject.onDisk
    ? await asCommitted(subject, head)
    : { ...subject, hash: undefined };
  if (symbol) {
    const history = new SymbolHistory(checkout, trail);
    const [committed] = hash ? await withTexts(checkout, [{ path, hash }]) : [];
    const found = await history.find(path, committed?.text, [symbol]);
    if (found) return history.follow(head, path, found);
  } else if (!subject.range) {
    await followFile(checkout, head, path, (commit, file) =>
      trail.add({ hash: commit, detail: detailOf(checkout, file) }),
    );
    if (trail.steps.length > 0 || hash) return;
  }
  // A symbol that HEAD lacks may have been renamed since, and then its lines still have a history.
  if (!range) return request.report.add("repository", "It has not been committed yet.");
  await walkLines(repository, head, path, range, (touch) =>
    checkout.hides(touch) ? stopAtSecret(checkout) : trail.add({ hash: touch.hash }),
  );
}

function detailOf(checkout: Checkout, { status, oldPath, parents }: FileChange): string | undefined {
  if (parents && status !== "added" && status !== "deleted") return MERGED;
  if (oldPath) return `came from ${checkout.shown(oldPath)}`;
  return status === "modified" ? undefined : status;
}

/** Returns the lines that are not committed, if any. */
async function blameLines(
  subject: HistorySubject,
  head: string,
  trail: Trail,
): Promise<string[] | undefined> {
  const { checkout, path, range } = subject;
  if (!subject.onDisk)
    throw new DowseError(
      "bad_path",
      `${checkout.shown(path)} has been deleted, so it has no lines to blame`,
      "Leave out blame to see its commits.",
    );
  const isIndexed = (await checkout.repository.records(["ls-files", "-z", "--", path])).length > 0;
  if (!isIndexed && (await asCommitted({ ...subject, range: undefined }, head)).hash === undefined)
    return [range ? lineRange(range) : "1-"];
  const groups = new Map<string | undefined, LineRange[]>();
  for (const run of await blame(checkout.repository, path, range)) {
    if (checkout.hides(run)) {
      stopAtSecret(checkout);
      continue;
    }
    const runs = getOrInsert(groups, run.hash, () => []);
    const last = runs.at(-1);
    if (last?.endLine === run.line - 1) last.endLine = run.endLine;
    else runs.push(run);
  }
  const shown = (runs: LineRange[]): string[] => {
    if (runs.length > MAX_RUNS)
      checkout.request.report.add(
        "limit",
        `Only the first ${MAX_RUNS} ranges of a commit are listed. Blame a range of lines for the rest.`,
      );
    return runs.slice(0, MAX_RUNS).map(lineRange);
  };
  for (const [hash, runs] of groups) if (hash) trail.add({ hash, lines: shown(runs) });
  const fresh = groups.get(undefined);
  return fresh && shown(fresh);
}
