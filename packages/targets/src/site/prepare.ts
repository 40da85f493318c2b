import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addTo, counted, DowseError, listed } from "@dowse/base";
import type { FetchJob, Resolved } from "../cache.ts";
import { type SiteSpec, SNAPSHOT_DIGITS, siteName } from "../site-spec.ts";
import { type Context, mayUseHost, type Target } from "../target.ts";
import type { FetchedSite } from "./fetch-site.ts";
import { type Heading, headingsIn } from "./headings.ts";
import type { Page } from "./page.ts";
import { CONVERSION } from "./page-store.ts";
import { decoded, Scope } from "./scope.ts";

/** Holds what is known about the pages. No page's path starts with a dot. */
const RECORDS = ".site";
const GAPS_NAMED = 3;

const PARTS = /^(.+?)(?:#(.*)|(:\d+(?:-\d*|:\d+)?))?$/s;
/** "3.2. ", "Chapter 4. " */
const NUMBERING = /^(\p{L}+\s)?([\d]+|[A-Z])(\.\d+)*\.\s+|^\d+(\.\d+)*\s+/u;

/** Lets `read` take a page by its URL, and a section by the anchor or the slug that links use for it. */
export class PageLocators {
  private readonly scope: Scope;
  private places: { aliases: Map<string, string>; anchors: Map<string, Record<string, number>> } | undefined;

  constructor(
    private readonly folder: string,
    root: string,
  ) {
    this.scope = new Scope(root);
  }

  /** What it does not recognise it leaves for `read` to find, or to report. */
  translate(locator: string): string {
    const [, page = "", fragment, range = ""] = PARTS.exec(locator) ?? [];
    const path = page.startsWith("#") ? undefined : this.pathOf(page);
    if (!path) return locator;
    if (!fragment) return path + range;
    const lines = readFileSync(join(this.folder, path), "utf8").trimEnd().split("\n");
    const headings = headingsIn(lines);
    if (headings.some(({ text }) => text === fragment)) return `${path}#${fragment}`;
    const anchors = new Map(Object.entries(this.known().anchors.get(path) ?? {}));
    const index =
      anchors.get(fragment) ?? anchors.get(decoded(fragment)) ?? bySlug(headings, decoded(fragment));
    const heading = headings[index];
    if (!heading) return `${path}#${fragment}`;
    const next = headings.slice(index + 1).find(({ rank }) => rank <= heading.rank);
    let end = next ? next.line - 1 : lines.length;
    while (!lines[end - 1]?.trim()) end--;
    return `${path}:${heading.line}-${end}`;
  }

  private pathOf(page: string): string | undefined {
    const { anchors, aliases } = this.known();
    if (anchors.has(page)) return page;
    const url = this.scope.onHost(page);
    const path = url && this.scope.pathOf(url);
    if (!path) return undefined;
    return [path, path.replace(/\.md$/, "/index.md"), path.replace(/\/index\.md$/, ".md")]
      .flatMap((form) => [form, aliases.get(form) ?? form])
      .find((form) => anchors.has(form));
  }

  private known(): NonNullable<typeof this.places> {
    if (this.places) return this.places;
    const { aliases, anchors } = readRecord(this.folder, "places");
    this.places = { aliases: new Map(aliases), anchors: new Map(anchors) };
    return this.places;
  }
}

/** Generators differ in what they do with punctuation, so only letters and digits count. */
function bySlug(headings: readonly Heading[], fragment: string): number {
  const slugOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = slugOf(fragment);
  return headings.findIndex(({ text }) => {
    const [, title = "", id = ""] = /^(.*?)(?:\{(?:#|\/\*)(.*)\})?$/.exec(text) ?? [];
    const plain = title.replace(/\]\([^)]*\)/g, "");
    return wanted !== "" && [id, plain, plain.replace(NUMBERING, "")].some((form) => slugOf(form) === wanted);
  });
}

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
  const resolve = async (job: FetchJob): Promise<Resolved> => {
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

/** One reading of a site, as the files of a cache entry. */
interface Records {
  about: { origin: string; root: string; notes: string[]; gaps: string[] };
  /** Apart, since only `read` needs it and it may be large. */
  places: { aliases: [string, string][]; anchors: [string, Page["anchors"]][] };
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
  for (const [url, problem] of crawl.gaps) {
    const name = url.startsWith(scope.root.href) ? url.slice(scope.root.href.length) || url : url;
    addTo(byProblem, problem, name.slice(0, 200));
  }
  const lines = [...byProblem].map(([problem, names]) => {
    return `Skipped ${listed(names, GAPS_NAMED)}: ${names.length > 1 ? "each" : "it"} ${problem}.`;
  });
  const rest = [...byProblem.values()].slice(8).flat().length;
  return rest > 0 ? [...lines.slice(0, 8), `Skipped ${rest} more for other reasons.`] : lines;
}
