// The latest commits of the repository, whose subjects say in the project's own words what each file is for.

import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { openAround } from "@dowse/core/git";
import { type Change, readChanges, resolveCommit } from "@dowse/git";
import type { Source } from "@dowse/sources";
import { LRUCache } from "lru-cache";

const COMMITS = 2_000;
/** A commit that changes more files than this is a sweep, and is about none of them. */
const MOST_FILES = 20;
const WORK_TREES = 8;

/** By work tree, the changes that lead to the commit that it was last seen at. */
class Histories {
  static readonly isShared = true;
  readonly known = new LRUCache<string, { head: string; changes: Change[] }>({ max: WORK_TREES });
}

/** With paths in `source`. There are none where there is no history to read, since ranking can do without. */
export async function recentChanges(request: Request, source: Source): Promise<Change[]> {
  if (request.access.target) return [];
  try {
    const { checkout, path: folder } = await openAround(request, source.root);
    const { repository } = checkout;
    const head = await resolveCommit(repository, "HEAD");
    const { known } = request.store.open(Histories);
    const earlier = known.get(repository.layout.workTree);
    const changes = earlier?.head === head ? earlier.changes : await readChanges(repository, head, COMMITS);
    known.set(repository.layout.workTree, { head, changes });
    const prefix = folder && `${folder}/`;
    return changes
      .filter(({ paths }) => paths.length <= MOST_FILES)
      .map(({ subject, paths }) => ({
        subject,
        paths: paths.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : [])),
      }));
  } catch (error) {
    if (!(error instanceof DowseError)) throw error;
    request.report.explain(`ranked without history: ${error.message}`);
    return [];
  }
}
