// The `root` argument, which every operation takes and none sees, and the notes that say which tree answered.
import { join, relative, resolve } from "node:path";
import { DowseError, hasCode, isInside, listed, realPath, repositoryAround } from "@dowse/base";
import {
  type Access,
  type Answer,
  type Arguments,
  answer,
  answerOf,
  type Operation,
  PageStore,
  type Request,
} from "@dowse/core";
import { worktreesOf } from "@dowse/git";
import { isForeignShare } from "@dowse/sources";
import type { Workspace } from "./workspace.ts";

const TREES_NAMED = 3;

/** The workspace that a call's arguments choose, if they choose one. */
export function chosenWorkspace(workspace: Workspace, { root, searchId }: Arguments): Workspace | undefined {
  // Clients send blanks for arguments that they do not use.
  return root ? workspaceAt(workspace, root) : workspaceOfQuery(workspace, searchId);
}

/** The workspace as seen from `root`: one of its roots, a folder within one, or a linked worktree of their repository. */
function workspaceAt(workspace: Workspace, root: unknown): Workspace {
  if (typeof root !== "string" || root.includes("\0"))
    throw new DowseError("bad_input", "root must be the path of a folder", "Give one, or leave root out.");
  const { access } = workspace;
  const named = resolve(access.base, root);
  const real = isForeignShare(named, access.folders) ? named : realPath(named);
  const worktrees = worktreeRoots(access);
  // The innermost, since worktrees are often kept inside the main checkout.
  const [home] = [...access.sources.map((source) => source.root), ...worktrees]
    .filter((folder) => isInside(folder, real))
    .sort((a, b) => b.length - a.length);
  if (home === undefined) {
    const choices = listed([...access.folders, ...worktrees], 2 * TREES_NAMED);
    const hint = `Use a folder in ${choices}, or start the server with that folder as a root.`;
    throw new DowseError("outside_roots", `${root} is outside the roots and their worktrees`, hint);
  }
  return (worktrees.includes(home) ? workspace.inWorktree(home) : workspace).from(named);
}

/** A stored query goes on from the root that it was given. That is checked again, so a page grants no access. */
function workspaceOfQuery(workspace: Workspace, searchId: unknown): Workspace | undefined {
  if (typeof searchId !== "string") return undefined;
  const snapshot = workspace.stores.map((store) => store.open(PageStore).load(searchId)).find(Boolean);
  if (!snapshot || snapshot.input.target || snapshot.roots[0] === workspace.access.base) return undefined;
  try {
    return workspaceAt(workspace, snapshot.roots[0]);
  } catch {
    // It was made with other roots, which resuming it will report.
    return undefined;
  }
}

/** An agent in a worktree first learns of `root` when one of its paths is refused. */
export function withWorktreesInHint(error: DowseError, access: Access): DowseError {
  const worktrees = worktreeRoots(access);
  if (worktrees.length === 0) return error;
  const hint = `${error.hint} To work in a worktree, pass it as root: ${listed(worktrees, TREES_NAMED)}.`;
  return new DowseError(error.code, error.message, hint);
}

/** Each root's counterpart in every other linked worktree. A root below the top of its repository grants no more there. */
function worktreeRoots({ folders }: Access): string[] {
  return folders.flatMap((root) => {
    const top = repositoryAround(root);
    if (top === undefined) return [];
    return worktreesOf(top)
      .linked.map((worktree) => join(worktree, relative(top, root)))
      .filter((folder) => !folders.includes(folder) && realPath(folder) === folder);
  });
}

/** A server stays where it was started when its agent moves to a worktree, so a write may be meant for another tree. */
export function noteTreeOfWrite({ access, report }: Request, { path, repo_path }: Arguments): void {
  const [place] = [path ?? repo_path].flat();
  const top = repositoryAround(access.admit(typeof place === "string" ? place : ".").real);
  if (top === undefined) return;
  const { linked, hasMain } = worktreesOf(top);
  const others = linked.filter((worktree) => worktree !== top);
  if (others.length === 0 && !(hasMain && linked.includes(top))) return;
  const advice =
    others.length > 0 ? ` To change another worktree, pass it as root: ${listed(others, TREES_NAMED)}.` : "";
  report.add("repository", `This applies to the tree at ${top}.${advice}`);
}

/** What a call that chose no root must be told if it finds nothing, since a bare "No matches" would be believed. */
export function noteOnRoots({ access, options }: Workspace, { path, paths }: Arguments): string | undefined {
  // Some clients start servers in their own folder.
  if (options.rootIsGuessed)
    return `Looked in ${access.base}, where the server was started. If that is not the project, name it: \`dowse mcp DIR\`.`;
  const others = access.folders.filter((folder) => !isInside(access.base, folder));
  if (others.length === 0 || path || paths) return undefined;
  return `Looked in ${access.base}. To look in another root, pass it as root: ${listed(others, TREES_NAMED)}.`;
}

export async function answerWithNoteIfEmpty(
  request: Request,
  operation: Operation,
  normal: Arguments,
  note: string,
): Promise<Answer> {
  try {
    const found = await answer(request, operation, normal);
    if (operation.found?.(found.output) !== false) return found;
    request.report.add("hint", note);
    return answerOf(request.report, operation, found.input, found.output);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    throw new DowseError(error.code, error.message, `${error.hint} ${note}`);
  }
}
