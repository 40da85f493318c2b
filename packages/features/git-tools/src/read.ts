// What the git tools that only read do, apart from `git_show`.
import { DowseError } from "@dowse/base";
import { clip, type PagePosition, type Request } from "@dowse/core";
import {
  type Checkout,
  openRepoPath,
  pageOfPatch,
  patchBetween,
  type RevisionRange,
  resolveSides,
} from "@dowse/core/git";
import {
  type Commit,
  commandUnderWay,
  headCommit,
  INDEX,
  isShallow,
  listBranches,
  listRemotes,
  type Remote,
  readLog,
  readStatus,
  redactAddress,
  resolveCommit,
  type StatusEntry,
  WORK_TREE,
} from "@dowse/git";
import type { BranchOutput, LogOutput, PatchOutput, StatusOutput } from "./read-operations.ts";

const DEFAULT_COUNT = 10;

const CHANGES: Record<string, string> = {
  A: "new file",
  M: "modified",
  D: "deleted",
  R: "renamed",
  T: "typechange",
  UU: "both modified",
  AA: "both added",
  DD: "both deleted",
  AU: "added by us",
  UA: "added by them",
  DU: "deleted by us",
  UD: "deleted by them",
};

export async function status(input: ListingInput, request: Request): Promise<StatusOutput> {
  const checkout = await openRepoPath(request, input.repo_path);
  const { entries, ...head } = await readStatus(checkout.repository, "normal");
  const underWay = commandUnderWay(checkout.repository);
  const rows = rowsOf(checkout, checkout.visible(entries));
  const { items, position } = request.budget.page(
    rows,
    input.offset,
    ({ path, oldPath = "" }) => path.length + oldPath.length + 20,
  );
  return { ...head, ...(underWay && { underWay }), clean: entries.length === 0, files: items, ...position };
}

function rowsOf(checkout: Checkout, entries: StatusEntry[]): StatusOutput["files"] {
  const rows = (
    area: StatusOutput["files"][number]["area"],
    state: StatusEntry["state"],
    lettersOf: (entry: StatusEntry) => string,
  ): StatusOutput["files"] =>
    entries
      .filter((entry) => entry.state === state && lettersOf(entry) !== ".")
      .map((entry) => ({
        path: checkout.shown(entry.path) + (entry.path.endsWith("/") ? "/" : ""),
        ...(entry.oldPath && lettersOf(entry) === "R" ? { oldPath: checkout.shown(entry.oldPath) } : {}),
        area,
        change: CHANGES[lettersOf(entry)] ?? "modified",
      }));
  return [
    ...rows("conflicted", "conflicted", ({ staged, unstaged }) => staged + unstaged),
    ...rows("staged", "tracked", ({ staged }) => staged),
    ...rows("unstaged", "tracked", ({ unstaged }) => unstaged),
    ...rows("untracked", "untracked", () => "A"),
  ];
}

export async function diff(
  range: RevisionRange | "unstaged",
  input: ListingInput & { context_lines: number },
  request: Request,
): Promise<PatchOutput> {
  const checkout = await openRepoPath(request, input.repo_path);
  const sides =
    range === "unstaged" ? { from: INDEX, to: WORK_TREE } : await resolveSides(checkout.repository, range);
  return pageOfPatch(request, await patchBetween(checkout, sides, input.context_lines), input.offset);
}

interface LogInput extends ListingInput {
  max_count: number;
  start_timestamp?: string | undefined;
  end_timestamp?: string | undefined;
}

export async function log(input: LogInput, request: Request): Promise<LogOutput> {
  const period = await periodOf(input);
  const { repository } = await openRepoPath(request, input.repo_path);
  const head = await headCommit(repository);
  const count = input.max_count || DEFAULT_COUNT;
  const commits = head ? await readLog(repository, [`--max-count=${count}`, ...period, head]) : [];
  if (commits.length < count && (await isShallow(repository)))
    request.report.add(
      "shallow_clone",
      "This is a shallow clone, so older commits may be missing. `git fetch --unshallow` gets them.",
    );
  const shown = commits.map((commit) => shownCommit(request, commit));
  const { items, position } = request.budget.page(shown, input.offset, sizeOfCommit);
  return { commits: items, ...position };
}

export function shownCommit(
  request: Request,
  { hash, author, email, date, message }: Commit,
): LogOutput["commits"][number] {
  return {
    hash,
    author: clip(author, 200),
    email: clip(email, 200),
    date,
    message: clip(message, request.budget.inCharacters / 4),
  };
}

export function sizeOfCommit({ author, email, message }: LogOutput["commits"][number]): number {
  return 120 + author.length + email.length + message.length + 4 * message.split("\n").length;
}

async function periodOf({ start_timestamp: start, end_timestamp: end }: LogInput): Promise<string[]> {
  if (!start && !end) return [];
  const { parseDate } = await import("./dates.ts");
  const since = start ? parseDate(start, "start") : undefined;
  const until = end ? parseDate(end, "end") : undefined;
  if (since !== undefined && until !== undefined && since > until)
    throw new DowseError(
      "bad_input",
      `The period starts (${start}) after it ends (${end})`,
      "Swap the two dates.",
    );
  return [...(start ? [`--since=@${since} +0000`] : []), ...(end ? [`--until=@${until} +0000`] : [])];
}

interface ListingInput {
  repo_path?: string | undefined;
  offset?: number | undefined;
}

export async function branches(
  input: ListingInput & {
    branch_type: string;
    contains?: string | undefined;
    not_contains?: string | undefined;
  },
  request: Request,
): Promise<BranchOutput> {
  const { repository } = await openRepoPath(request, input.repo_path);
  const all = await listBranches(repository, {
    contains: input.contains && (await resolveCommit(repository, input.contains)),
    lacks: input.not_contains && (await resolveCommit(repository, input.not_contains)),
  });
  const wanted = all.filter(({ remote }) => input.branch_type !== (remote ? "local" : "remote"));
  const { items, position } = request.budget.page(wanted, input.offset, ({ name }) => name.length + 12);
  return { branches: items, ...position };
}

export async function remotes(
  input: ListingInput,
  request: Request,
): Promise<{ remotes: Remote[] } & PagePosition> {
  const { repository } = await openRepoPath(request, input.repo_path);
  const all = (await listRemotes(repository)).map((remote) => ({
    ...remote,
    url: clip(redactAddress(remote.url), 2_000),
  }));
  const { items, position } = request.budget.page(
    all,
    input.offset,
    ({ name, url }) => name.length + url.length + 10,
  );
  return { remotes: items, ...position };
}
