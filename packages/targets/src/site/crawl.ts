import { DowseError, sha256, tallyBy } from "@dowse/base";
import { siteName } from "../site-spec.ts";
import type { TargetReport } from "../target.ts";
import { MAX_BYTES, tooLarge } from "../tree-writer.ts";
import type { Converter } from "./convert/converter.ts";
import type { SiteListing } from "./listings.ts";
import type { SitePage } from "./page.ts";
import type { SitePageStore, StoredPage } from "./page-store.ts";
import { type FetchFailure, type Limits, textOf } from "./request.ts";
import { formsOf, type SiteScope } from "./scope.ts";
import type { Visitor } from "./visitor.ts";

/** Broken links and redirects are no pages, but a site may have no end of them. */
const ADDRESSES_PER_PAGE = 3;

export interface CrawledPage {
  url: string;
  /** Off the heap, since a site may come to 1 GB. */
  markdown: Buffer;
  anchors: SitePage["anchors"];
}

/** Gathers a scope's pages in rounds. What it finds does not depend on the order in which responses arrive. */
export class Crawl {
  readonly pages: Map<string, CrawledPage> = new Map();
  /** Paths whose address redirects to, or repeats, another page. */
  readonly aliases: Map<string, string> = new Map();
  /** For each address that could not be read, why not. */
  readonly gaps: Map<string, FetchFailure> = new Map();
  /** Under llms.txt, the pages that are linked to but were not asked for. */
  readonly unlisted: Map<string, URL> = new Map();
  /** The first link that was followed without its query string. */
  queried: string | undefined;
  private readonly seen = new Set<string>();
  private readonly pathsByContent = new Map<string, string>();
  private queue: URL[] = [];
  private bytes = 0;
  private done = 0;

  constructor(
    private readonly scope: SiteScope,
    private readonly reader: PageReader,
    private readonly limits: Limits,
    private readonly report: TargetReport,
  ) {}

  get hasTransientGaps(): boolean {
    return [...this.gaps.values()].some(({ isTransient }) => isTransient);
  }

  /** llms.txt is the authors' choice of pages. A sitemap is often only a start, so links add to it. */
  async run({ origin, urls }: SiteListing, start: { url: URL; reading: PageResult }): Promise<void> {
    const listed = new Set(urls.map((url) => this.pathOf(url)));
    if (listed.size > this.limits.pages) throw this.tooMany([...listed]);
    const followsLinks = origin !== "llms.txt";
    if (followsLinks || !listed.has(this.pathOf(start.url))) {
      this.seen.add(start.url.href);
      this.take(start.url, start.reading, followsLinks);
    }
    for (const url of urls) this.add(url);
    // Not every server leads from `/docs` to `/docs/index.html`.
    if (followsLinks && !("page" in start.reading) && this.pathOf(start.url) === "index.md")
      for (const name of ["", "index.html"]) this.add(new URL(name, this.scope.root));
    while (this.queue.length > 0) {
      const round = this.nextRound();
      await this.readInOrder(round, (url, reading) => this.take(url, reading, followsLinks));
    }
    for (const path of this.unlisted.keys()) {
      if (formsOf(path).some((form) => listed.has(form) || this.pages.has(form))) this.unlisted.delete(path);
    }
  }

  private add(url: URL): void {
    if (this.seen.has(url.href)) return;
    this.seen.add(url.href);
    if (!this.pages.has(this.pathOf(url))) this.queue.push(url);
    if (this.done + this.queue.length > this.limits.pages * ADDRESSES_PER_PAGE)
      throw this.tooMany([...this.seen].map((address) => this.pathOf(new URL(address))));
  }

  /** One address for each path. Another for the same path waits, in case the first leads nowhere. */
  private nextRound(): URL[] {
    const round = new Map<string, URL>();
    this.queue = this.queue.filter((url) => {
      const path = this.pathOf(url);
      if (round.has(path)) return true;
      if (!this.pages.has(path)) round.set(path, url);
      return false;
    });
    return [...round.values()];
  }

  /** Reads a little ahead, so that fetching and converting overlap while few pages wait in memory. */
  private async readInOrder(urls: URL[], take: (url: URL, reading: PageResult) => void): Promise<void> {
    const ahead: Promise<PageResult>[] = [];
    for (const [index, url] of urls.entries()) {
      for (const next of urls.slice(index + ahead.length, index + this.limits.concurrency * 4)) {
        const reading = this.reader.read(next);
        // It is awaited in its turn, unless an earlier one ends the crawl.
        reading.catch(() => {});
        ahead.push(reading);
      }
      take(url, await (ahead.shift() as Promise<PageResult>));
      const left = urls.length - index - 1 + this.queue.length;
      this.report("Reading pages:", ++this.done, this.done + left);
    }
  }

  private take(asked: URL, reading: PageResult, followsLinks: boolean): void {
    if ("problem" in reading) this.gaps.set(asked.href, reading);
    if (!("page" in reading)) return;
    const { url, page } = reading;
    const path = this.pathOf(url);
    if (path !== this.pathOf(asked)) this.aliases.set(this.pathOf(asked), path);
    this.queried ??= page.queried;
    for (const link of page.links.map((address) => new URL(address))) {
      if (followsLinks) this.add(link);
      else this.unlisted.set(this.pathOf(link), link);
    }
    if (page.refresh) this.takeRefresh(url, new URL(page.refresh));
    else if (page.needsScripts) this.gaps.set(url.href, { problem: "has no text without JavaScript" });
    else if (page.markdown && !this.pages.has(path)) this.keep(path, url, page);
  }

  private takeRefresh(from: URL, to: URL): void {
    const url = this.scope.onHost(to.href);
    if (!url) this.gaps.set(from.href, { problem: `redirects to ${to.protocol}//${to.host}` });
    if (!url || !this.scope.mayBePage(url)) return;
    this.aliases.set(this.pathOf(from), this.pathOf(url));
    this.add(url);
  }

  private keep(path: string, url: URL, { markdown, anchors }: SitePage): void {
    // `guide` and `guide/` are two pages only if they differ.
    const content = sha256(path.replace(/(\/index)?\.md$/, "") + markdown.slice(markdown.indexOf("\n")));
    const twin = this.pathsByContent.get(content);
    if (twin) {
      this.aliases.set(path, twin);
      return;
    }
    this.pathsByContent.set(content, path);
    const bytes = Buffer.from(markdown);
    this.pages.set(path, { url: url.href, markdown: bytes, anchors });
    this.bytes += bytes.length;
    if (this.bytes > MAX_BYTES) throw tooLarge(siteName(this.scope.root));
    if (this.pages.size > this.limits.pages) throw this.tooMany([...this.pages.keys()]);
  }

  private pathOf(url: URL): string {
    return this.scope.pathOf(url) as string;
  }

  private tooMany(paths: string[]): DowseError {
    const { root } = this.scope;
    const largest = [...countsByFolder(paths)].sort(([, a], [, b]) => b - a).slice(0, 5);
    const hint =
      largest.length > 0
        ? `Name a part of it, such as ${largest.map(([folder]) => siteName(root).replace(/\/?$/, "/") + folder).join(", ")}.`
        : "Search the repository that the documentation is built from.";
    const limit = this.limits.pages.toLocaleString("en");
    return new DowseError("over_limit", `${siteName(root)} is over the limit of ${limit} pages`, hint);
  }
}

/** A folder that holds nearly everything is no narrower, so those inside it are counted instead. */
function countsByFolder(paths: readonly string[], depth: number = 1): Map<string, number> {
  const deepEnough = paths.map((path) => path.split("/")).filter(({ length }) => length > depth);
  const counts = tallyBy(deepEnough, (names) => `${names.slice(0, depth).join("/")}/`);
  return Math.max(...counts.values()) > paths.length * 0.9 ? countsByFolder(paths, depth + 1) : counts;
}

const PAGE_TYPES = /html|markdown|^text\/plain|^$/i;
const MARKDOWN_NAME = /\.(mdx?|markdown|txt)$/i;

export type PageResult =
  | { url: URL; page: SitePage }
  /** It redirects to an address on the host, out of scope. */
  | { leavesFor: URL }
  /** There is no page, and so nothing is missed. It completes "the page …". */
  | { absent: string }
  | FetchFailure;

/** Reads the pages of one scope: from the site if they changed, and otherwise from the store. */
export class PageReader {
  constructor(
    private readonly scope: SiteScope,
    private readonly visitor: Visitor,
    private readonly store: SitePageStore,
    private readonly converter: Converter,
  ) {}

  async read(first: URL): Promise<PageResult> {
    let stored: StoredPage | undefined;
    const visit = await this.visitor.visit(first, {
      follows: (url) => this.scope.pathOf(url) !== undefined,
      request: (url) => {
        stored = this.store.get(url);
        const headers = { accept: "text/html, text/markdown;q=0.9, */*;q=0.1", ...stored?.conditions };
        // Plain file servers give Markdown all kinds of types.
        return { headers, types: MARKDOWN_NAME.test(url.pathname) ? undefined : PAGE_TYPES };
      },
    });
    if ("problem" in visit) return visit;
    const { url, status, headers, body } = visit;
    if (status === 304 && stored) return { url, page: stored.page };
    if (status === 302) return { leavesFor: url };
    if (status === 404 || status === 410) return { absent: `does not exist (HTTP ${status})` };
    if (status >= 300) return { problem: `answers with HTTP ${status}`, isTransient: status === 408 };
    const type = headers.get("content-type") ?? "";
    const text = body && (await textOf(body, type));
    if (text === undefined || (!type && text.includes("\0"))) return { absent: "is not HTML or Markdown" };
    const looksLikeHtml = /^\s*<(!doctype|html|\?xml)/i.test(text);
    const isHtml = MARKDOWN_NAME.test(url.pathname) || !type ? looksLikeHtml : /html/i.test(type);
    const page = await this.converter.convert({ url: url.href, root: this.scope.root.href, text, isHtml });
    if ("problem" in page) return page;
    this.store.put(url, headers, page);
    return { url, page };
  }
}
