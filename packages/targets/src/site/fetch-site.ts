import { setMaxListeners } from "node:events";
import { DowseError, type Host, hasCode, proxiedFetch } from "@dowse/base";
import type { FetchJob } from "../cache.ts";
import { siteName } from "../site-spec.ts";
import { Converter } from "./convert/converter.ts";
import { Crawl, PageReader, type PageResult } from "./crawl.ts";
import { findListing, type SiteListing } from "./listings.ts";
import { SitePageStore } from "./page-store.ts";
import { LIMITS, type Limits } from "./request.ts";
import { SiteScope } from "./scope.ts";
import { NETWORK_HINT, Visitor } from "./visitor.ts";

export interface FetchedSite {
  scope: SiteScope;
  origin: SiteListing["origin"];
  crawl: Crawl;
}

/** Reads the site that starts at `start`, and leaves no request or thread running. */
export async function fetchSite(
  start: URL,
  { cacheDir, env }: Pick<Host, "cacheDir" | "env">,
  job: Pick<FetchJob, "signal" | "report">,
  limits: Limits = LIMITS,
): Promise<FetchedSite> {
  const send = (await proxiedFetch(start, env)) ?? fetch;
  const stop = new AbortController();
  const signal = AbortSignal.any([job.signal, stop.signal]);
  setMaxListeners(0, signal);
  const converter = new Converter(limits.convertMs, signal);
  let store: SitePageStore | undefined;
  try {
    const visitor = await Visitor.open(start, { fetch: send, limits, signal });
    // Where the first page has moved, as from /latest/ to /5.0/, the scope goes with it.
    const passed = new Set<string>();
    for (let url = start; !passed.has(url.href) && passed.size <= limits.redirects; ) {
      passed.add(url.href);
      const scope = new SiteScope(url);
      store = new SitePageStore(cacheDir, scope.root);
      const reader = new PageReader(scope, visitor, store, converter);
      const reading = await reader.read(url);
      const moved = movedTo(reading, scope);
      if (moved) {
        if (moved.host !== start.host) throw elsewhere(url, moved);
        url = new URL(moved.origin + moved.pathname);
        continue;
      }
      if ("movedTo" in reading && reading.movedTo) throw elsewhere(url, reading.movedTo);
      const crawl = new Crawl(scope, reader, limits, job.report);
      const listing = await findListing(visitor, scope, ({ href }, problem) =>
        crawl.gaps.set(href, { problem, isTransient: true }),
      );
      await crawl.run(listing, { url, reading });
      if (crawl.pages.size === 0) throw noPages(url, reading, crawl);
      return { scope, origin: listing.origin, crawl };
    }
    throw new DowseError("remote", `${start} redirects in a loop`, "Check that it opens without cookies.");
  } catch (error) {
    stop.abort();
    if (hasCode(error, "over_limit")) store?.discard();
    throw error;
  } finally {
    stop.abort();
    await converter.close();
  }
}

/** Where the first page leads, if that needs another scope. */
function movedTo(reading: PageResult, scope: SiteScope): URL | undefined {
  if ("leavesFor" in reading) return reading.leavesFor;
  const refresh = "page" in reading && reading.page.refresh ? new URL(reading.page.refresh) : undefined;
  return refresh && scope.pathOf(refresh) === undefined ? refresh : undefined;
}

function elsewhere(url: URL, to: URL): DowseError {
  const hint = /^https?:$/.test(to.protocol)
    ? `If that is where the documentation is, use ${siteName(to)}.`
    : "Check the address.";
  return new DowseError("refused", `${url} redirects off its host, to ${to.protocol}//${to.host}`, hint);
}

function noPages(start: URL, reading: PageResult, { gaps, hasTransientGaps }: Crawl): DowseError {
  const [url, failure] = [...gaps].find(([address]) => address === start.href) ?? [...gaps][0] ?? [];
  if (!failure) {
    const why = "absent" in reading ? reading.absent : "leads to no page with text";
    const hint = "Give the address of the documentation's first page. Its folder is what is read.";
    return new DowseError("bad_input", `${start} ${why}`, hint);
  }
  const hint = hasTransientGaps
    ? NETWORK_HINT
    : "Search the repository that the documentation is built from.";
  return new DowseError(failure.isForbidden ? "refused" : "remote", `${url} ${failure.problem}`, hint);
}
