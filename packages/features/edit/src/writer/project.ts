import { dirname } from "node:path";
import { listed, repositoryAround, wayTo } from "@dowse/base";
import type { Request } from "@dowse/core";

const FILES_NAMED = 10;

/** The projects that a call belongs to: that of its root, and those of any `paths` that lie elsewhere. */
export function projectsOf(request: Request, paths: readonly (string | undefined)[] = [undefined]): string[] {
  const roots = paths.map((path) => request.access.locate(path).source.root);
  return [...new Set([request.access.base, ...roots].map(projectOf))];
}

export function shownPath(request: Request, absolute: string): string {
  return wayTo(request.access.base, absolute);
}

export function listPaths(request: Request, files: readonly { path: string }[]): string {
  return listed(
    files.map(({ path }) => shownPath(request, path)),
    FILES_NAMED,
  );
}

/** The repository that holds a folder, so that `undo` works from anywhere in it; or else the folder. */
function projectOf(folder: string): string {
  const top = repositoryAround(folder);
  return top && top !== dirname(top) ? top : folder;
}
