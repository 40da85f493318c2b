import { clip, type Request } from "@dowse/core";
import { openRepoPath } from "@dowse/core/git";
import { type Commit, headCommit, isShallow, readLog } from "@dowse/git";
import type { LogOutput } from "./read-operations.ts";

interface LogInput {
  repo_path?: string | undefined;
  max_count: number;
  start_timestamp?: string | undefined;
  end_timestamp?: string | undefined;
  offset?: number | undefined;
}

const DEFAULT_COUNT = 10;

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
  return [
    ...(start ? [`--since=@${parseDate(start, "start")} +0000`] : []),
    ...(end ? [`--until=@${parseDate(end, "end")} +0000`] : []),
  ];
}
