import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addTo, counted, DowseError, listed } from "@dowse/base";
import type { FetchJob, ResolvedTarget } from "../cache.ts";
import { type SiteSpec, SNAPSHOT_DIGITS, siteName } from "../site-spec.ts";
import { mayUseHost, type Target, type TargetContext } from "../target.ts";
import type { FetchedSite } from "./fetch-site.ts";
import { PageLocators, type PagePlaces } from "./locators.ts";
import { CONVERSION } from "./page-store.ts";

/** Holds what is known about the pages. No page's path starts with a dot. */
const RECORDS = ".site";
const GAPS_NAMED = 3;

/** Checking a site takes a request for each page, so a larger one is checked less often. */
const LIFETIME_PER_PAGE_MS = 2_000;

export async function prepareSite({ url, snapshot }: SiteSpec, context: TargetContext): Promise<Target> {
  const start = new URL(url);
  const site = siteName(start);
  // Even if it is cached: the CLI may have fetched it from a private network.
  if (!mayUseHost(context, start.hostname)) {
    const hint = `If you trust it, start the server with --allow-host ${start.hostname}.`;
    throw new DowseError("refused", `The server may not fetch ${site}`, hint);
  }
  const keyOf = (hash = ""): string => `site ${CONVERSION} ${url} ${hash}`;
  const resolve = async (job: FetchJob): Promise<ResolvedTarget> => {
    const { fetchSite } = await import("./fetch-site.ts");
    const fetched = await fetchSite(start, context.host, job);
    const { hash, files } = snapshotOf(fetched, start);
    if (snapshot && hash !== snapshot) {
      const problem = `${site}#${snapshot} is not in the cache, and the site now differs from it`;
      throw new DowseError("expired", problem, `Use ${site} to read it as it is now.`);
    }
    const { pages, hasTransientGaps } = fetched.crawl;
    return {
      key: keyOf(hash),
      name: `${site}#${hash}`,
      lifetimeMs: hasTransientGaps ? undefined : pages.size * LIFETIME_PER_PAGE_MS,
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
  let locators: PageLocators | undefined;
  return {
    name,
    folder,
    origin: about.origin,
    // A page under `build/` or `vendor/` is as much the site's own as any other.
    isPackage: true,
    excluded: [RECORDS],
    notes: [...about.notes, ...notes],
    gaps: about.gaps,
    translate(locator) {
      locators ??= new PageLocators(folder, about.root, readRecord(folder, "places"));
      return locators.translate(locator);
    },
  };
}

/** One reading of a site, as the files of a cache entry. */
interface Records {
  about: { origin: string; root: string; notes: string[]; gaps: string[] };
  /** Apart, since only `read` needs it and it may be large. */
  places: PagePlaces;
}

function readRecord<Name extends keyof Records>(folder: string, name: Name): Records[Name] {
  return JSON.parse(readFileSync(join(folder, RECORDS, `${name}.json`), "utf8")) as Records[Name];
}

function snapshotOf(site: FetchedSite, start: URL): { hash: string; files: Map<string, Buffer> } {
  const { scope, origin, crawl } = site;
  const pages = [...crawl.pages].sort(([a], [b]) => (a < b ? -1 : 1));
  const files = new Map<string, Buffer>();
  const taken = new Set<string>();
  for (const [path, { markdown }] of pages) {
    // Elsewhere, two names that differ only in case are one file.
    const fold = (name: string): string => (process.platform === "linux" ? name : name.toLowerCase());
    let free = path;
    for (let copy = 2; taken.has(fold(free)); copy++) free = path.replace(/\.md$/, `~${copy}.md`);
    taken.add(fold(free));
    files.set(free, markdown);
  }
  const records: Records = {
    about: { origin, root: scope.root.href, notes: notesOn(site, start), gaps: gapsIn(site) },
    places: { aliases: [...crawl.aliases], anchors: pages.map(([path, { anchors }]) => [path, anchors]) },
  };
  for (const [name, record] of Object.entries(records))
    files.set(`${RECORDS}/${name}.json`, Buffer.from(JSON.stringify(record)));
  const hash = createHash("sha256");
  for (const [path, content] of files) hash.update(`${path}\0${content.length}\0`).update(content);
  return { hash: hash.digest("hex").slice(0, SNAPSHOT_DIGITS), files };
}

function notesOn({ scope, crawl: { pages, unlisted, queried } }: FetchedSite, start: URL): string[] {
  const notes: string[] = [];
  if (scope.pathOf(start) === undefined) notes.push(`It redirects to ${scope.root}, so that was read.`);
  if (queried)
    notes.push(`Pages that differ only by a query string were not read, such as ${queried.slice(0, 200)}`);
  const [example] = unlisted.values();
  if (example) {
    const count = counted(unlisted.size, "linked page");
    notes.push(`llms.txt leaves out ${count}. To read one, make it the target: ${siteName(example)}`);
  } else if (pages.size === 1 && scope.root.pathname !== "/") {
    const above = siteName(new URL("..", scope.root));
    notes.push(`Only one page was found under this path. For its neighbours, use ${above}`);
  }
  return notes;
}

/** One line for each cause. */
function gapsIn({ scope, crawl }: FetchedSite): string[] {
  const byProblem = new Map<string, string[]>();
  for (const [url, { problem }] of crawl.gaps) {
    const name = url.startsWith(scope.root.href) ? url.slice(scope.root.href.length) || url : url;
    addTo(byProblem, problem, name.slice(0, 200));
  }
  const lines = [...byProblem].map(
    ([problem, names]) =>
      `Skipped ${listed(names, GAPS_NAMED)}: ${names.length > 1 ? "each" : "it"} ${problem}.`,
  );
  const rest = [...byProblem.values()].slice(8).flat().length;
  return rest > 0 ? [...lines.slice(0, 8), `Skipped ${rest} more for other reasons.`] : lines;
}
