import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DowseError } from "@dowse/base";
import type { FetchJob, Resolved } from "../cache.ts";
import { type SiteSpec, siteName } from "../site-spec.ts";
import { type Context, mayUseHost, type Target } from "../target.ts";
import { type Heading, headingsIn } from "./headings.ts";
import { CONVERSION } from "./page-store.ts";
import { decoded, Scope } from "./scope.ts";
import { RECORDS, readRecord, snapshotOf } from "./snapshot.ts";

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
