import { PageStore, type Request } from "@dowse/core";
import { clearCache } from "@dowse/index";

export async function runClean({ store }: Request): Promise<{ freedBytes: number }> {
  return { freedBytes: store.open(PageStore).clear() + (await clearCache(store.host.cacheDir)) };
}
