import { DowseError } from "@dowse/base";
import type { Job, Resolved } from "../cache.ts";
import { type SiteSpec, siteName } from "../site-spec.ts";
import { type Context, mayUseHost, type Target } from "../target.ts";
import { PageLocators } from "./locators.ts";
import { CONVERSION } from "./page-store.ts";
import { RECORDS, readRecord, snapshotOf } from "./snapshot.ts";

/** Checking a site takes a request for each page, so a larger one is checked less often. */
const LIFETIME_PER_PAGE_MS = 2_000;

export async function prepareSite({ url, snapshot }: SiteSpec, context: Context): Promise<Target> {
  const start = new URL(url);
  const site = siteName(start);
  // Even if it is cached: the CLI may have fetched it from a private network.
  if (!mayUseHost(context, start.hostname)) {
    const hint = `If you trust it, start the server with --allow-host ${start.hostname}.`;
    throw new DowseError("refused", `The server may not fetch ${site}`, hint);
  }
  const keyOf = (hash = ""): string => `site ${CONVERSION} ${url} ${hash}`;
  const resolve = async (job: Job): Promise<Resolved> => {
    const { fetchSite } = await import("./fetch-site.ts");
    const fetched = await fetchSite(start, context.host, job);
    const { hash, files } = snapshotOf(fetched, start);
    if (snapshot && hash !== snapshot) {
      const problem = `${site}#${snapshot} is not in the cache, and the site now differs from it`;
      throw new DowseError("expired", problem, `Use ${site} to read it as it is now.`);
    }
    const { pages, hasPassingGaps } = fetched.crawl;
    return {
      key: keyOf(hash),
      name: `${site}#${hash}`,
      lifetimeMs: hasPassingGaps ? undefined : pages.size * LIFETIME_PER_PAGE_MS,
      async fill(writer) {
        for (const [path, content] of files) {
          writer.reserve(path, content.length);
          writer.write(path, content);
        }
      },
    };
  };
  const request = { key: keyOf(snapshot), name: snapshot ? `${site}#${snapshot}` : site, moving: !snapshot };
  const { name, folder, notes } = await context.cache.obtain({ ...request, resolve }, context);
  const about = readRecord(folder, "about");
  const locators = new PageLocators(folder, about.root);
  return {
    name,
    folder,
    origin: about.origin,
    // A page under `build/` or `vendor/` is as much the site's own as any other.
    isPackage: true,
    excluded: [RECORDS],
    notes: [...about.notes, ...notes],
    gaps: about.gaps,
    translate: (locator) => locators.translate(locator),
  };
}
