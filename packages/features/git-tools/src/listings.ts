import { clip, type PagePosition, type Request } from "@dowse/core";
import { openRepoPath } from "@dowse/core/git";
import { listBranches, listRemotes, type Remote, redactAddress, resolveCommit } from "@dowse/git";
import type { BranchOutput } from "./read-operations.ts";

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
