import { realPath, wayTo } from "@dowse/base";
import { isSecretPath, type Source } from "@dowse/sources";
import type { Workspace } from "./workspace.ts";

export const PROJECT_PAGES = ".cache/code-search";

/** Tests for what no option brings into the file set: the folders that dowse writes, and secret files if withheld. */
export function withheldFrom({ host, roots, target }: Workspace, source: Source): (path: string) => boolean {
  const cache = wayTo(source.root, realPath(host.cacheDir));
  return (path) =>
    target?.excluded?.some((folder) => path.startsWith(`${folder}/`)) ||
    (!roots.access.allowSecrets && isSecretPath(path)) ||
    (path.includes(PROJECT_PAGES) && `/${path}/`.includes(`/${PROJECT_PAGES}/`)) ||
    (path.startsWith(cache) && `${path}/`.startsWith(`${cache}/`));
}
