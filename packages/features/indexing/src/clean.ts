import { type Call, PageStore } from "@dowse/core";
import { clearCache } from "@dowse/index";

export async function runClean({ workspace }: Call): Promise<{ freedBytes: number }> {
  return { freedBytes: workspace.open(PageStore).clear() + (await clearCache(workspace.host.cacheDir)) };
}
