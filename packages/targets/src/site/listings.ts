// The lists of its pages that a site may publish.

import { gunzipSync } from "node:zlib";
import { decode } from "@dowse/sources";
import { parseXml, textsAt } from "../xml.ts";
import type { SiteScope } from "./scope.ts";
import type { Visitor } from "./visitor.ts";

const MAX_LISTS = 50;
/** The sitemap protocol's own limit. */
const MAX_SITEMAP_BYTES = 50 * 2 ** 20;
const LLMS_FILE = /\/llms[^/]*\.txt$/;

export interface SiteListing {
  origin: "llms.txt" | "sitemap" | "links";
  urls: URL[];
}

export type OnGap = (url: URL, problem: string) => void;

/** The first list that names a page in scope. */
export async function findListing(visitor: Visitor, scope: SiteScope, onGap: OnGap): Promise<SiteListing> {
  const folders = foldersAbove(scope.root);
  for (const folder of folders) {
    const urls = await readLists([new URL("llms.txt", folder)], visitor, onGap, (body, url) =>
      inLlmsTxt(decode(body), url, scope),
    );
    if (urls.length > 0) return { origin: "llms.txt", urls };
  }
  const [own, ...above] = folders.map((folder) => [new URL("sitemap.xml", folder)]);
  const declared = visitor.sitemaps.flatMap((address) => withQuery(address, scope) ?? []);
  const read = new Set<string>();
  for (const sitemaps of [own ?? [], declared, ...above]) {
    const unread = sitemaps.filter(({ href }) => !read.has(href) && read.add(href));
    const urls = await readLists(unread, visitor, onGap, (body) => inSitemap(body, scope));
    if (urls.length > 0) return { origin: "sitemap", urls };
  }
  return { origin: "links", urls: [] };
}

/** The destinations of a Markdown text's inline links and link definitions. */
export function linksInMarkdown(text: string): string[] {
  const links = text.matchAll(
    /\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)|^ {0,3}\[[^\]\n]+\]:[ \t]*<?([^\s>]+)/gm,
  );
  return [...links].map(([, inline, defined]) => inline ?? defined ?? "");
}

interface Entries {
  pages: URL[];
  lists: URL[];
}

async function readLists(
  first: URL[],
  visitor: Visitor,
  onGap: OnGap,
  entriesOf: (body: Buffer, url: URL) => Entries | Promise<Entries>,
): Promise<URL[]> {
  const lists = new Map(first.map((url) => [url.href, url]));
  const pages: URL[][] = [];
  let count = 0;
  // A Map's iterator also yields what is added meanwhile.
  for (const url of lists.values()) {
    if (++count > MAX_LISTS) {
      onGap(url, `is past the first ${MAX_LISTS} lists of pages`);
      break;
    }
    // Many sites answer any unknown address with their front page.
    const visit = await visitor.visit(url, { request: () => ({ types: /^(?!.*html)/i }) });
    if ("problem" in visit) {
      if (visit.isTransient || !first.includes(url)) onGap(url, visit.problem);
    } else if (visit.body) {
      const entries = await entriesOf(visit.body, visit.url);
      pages.push(entries.pages);
      for (const list of entries.lists) if (!lists.has(list.href)) lists.set(list.href, list);
    }
  }
  return pages.flat();
}

function inLlmsTxt(text: string, base: URL, scope: SiteScope): Entries {
  const urls = linksInMarkdown(text)
    .flatMap((link) => scope.onHost(link, base) ?? [])
    .filter((url) => scope.pathOf(url));
  return {
    // `llms-full.txt` and its kind are all the pages in one, without their addresses.
    pages: urls.filter(
      (url) => !LLMS_FILE.test(url.pathname) && (scope.mayBePage(url) || url.pathname.endsWith(".txt")),
    ),
    lists: urls.filter(({ pathname }) => pathname.endsWith("/llms.txt")),
  };
}

/** One that is damaged lists nothing, which leaves the links to find its pages. */
async function inSitemap(body: Buffer, scope: SiteScope): Promise<Entries> {
  const xml = await parseXml(decode(unzipped(body))).catch(() => "");
  const pages = textsAt(xml, "urlset/url/loc").flatMap((address) => scope.onHost(address.trim()) ?? []);
  return {
    pages: pages.filter((url) => scope.mayBePage(url)),
    lists: textsAt(xml, "sitemapindex/sitemap/loc").flatMap(
      (address) => withQuery(address.trim(), scope) ?? [],
    ),
  };
}

function unzipped(body: Buffer): Buffer {
  try {
    return gunzipSync(body, { maxOutputLength: MAX_SITEMAP_BYTES });
  } catch {
    return body;
  }
}

/** The parts of a sitemap are often told apart by a query. */
function withQuery(address: string, scope: SiteScope): URL | undefined {
  const url = scope.onHost(address);
  return url && Object.assign(url, { search: new URL(address, scope.root).search });
}

/** Nearest first. */
function foldersAbove(folder: URL): URL[] {
  return folder.pathname === "/" ? [folder] : [folder, ...foldersAbove(new URL("..", folder))];
}
