import type { Request } from "@dowse/core";
import type { Reranker } from "../reranker.ts";
import { findKey, judgeSettings } from "./settings.ts";

/** The judge, if the user has given its key and has not asked to stay offline. */
export async function findJudge({ store, access }: Request): Promise<Reranker | undefined> {
  const found = access.offline ? undefined : findKey(store.host);
  if (found) access.needsCaller();
  return found && new (await import("./jev.ts")).Jev(judgeSettings(store.host), found.key);
}
