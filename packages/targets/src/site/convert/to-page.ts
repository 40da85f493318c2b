import { headingsIn } from "../headings.ts";
import { linksInMarkdown } from "../listings.ts";
import type { PageSource, SitePage } from "../page.ts";
import { SiteScope } from "../scope.ts";
import { all, type Element, type HtmlDocument, oneLine, parseHtml } from "./dom.ts";
import { mainContent } from "./main-content.ts";
import { toMarkdown } from "./markdown.ts";
import { anchorsOf, markSections } from "./sections.ts";

/** mdBook's page for printing repeats all the others. */
const LINKS = 'a[href]:not([title="Print this book"]), area[href], frame[src], link[rel=next]';
/** Parameters that track a visit or mark words, and leave the text as it is. */
const SAME_TEXT = /^(utm_.*|ref|source|highlight)$/;

export function toPage({ url, root, text, isHtml }: PageSource): SitePage {
  const scope = new SiteScope(root);
  const page = isHtml ? fromHtml(parseHtml(text), url, scope) : fromMarkdown(text, url, scope);
  return { ...page, markdown: page.markdown && `<${url}>\n\n${page.markdown}\n` };
}

function fromMarkdown(text: string, url: string, scope: SiteScope): SitePage {
  const whole = text.replace(/\r\n?/g, "\n").replaceAll("\0", "");
  const [matter = ""] = /^---\n[\w-]+:.*?\n---(\n|$)/s.exec(whole) ?? [];
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}: *(["']?)([^\\s>|].*)\\1 *$`, "m").exec(matter)?.[2];
  const body = whole.slice(matter.length).trim();
  const title = headingsIn(body.split("\n"))[0]?.rank === 1 ? undefined : field("title");
  const markdown = [title && `# ${title}`, field("description"), body].filter(Boolean).join("\n\n");
  return { markdown, links: pagesAmong(linksInMarkdown(body), url, scope), anchors: {} };
}

function fromHtml(document: HtmlDocument, url: string, scope: SiteScope): SitePage {
  const base = URL.parse(document.querySelector("base[href]")?.getAttribute("href") ?? "", url)?.href ?? url;
  const addresses = all(document, LINKS).map(
    (link) => link.getAttribute("href") ?? link.getAttribute("src") ?? "",
  );
  const empty = {
    markdown: "",
    links: pagesAmong(addresses, base, scope),
    queried: firstQueried(addresses, base, scope),
    anchors: {},
  };
  const refresh = refreshOf(document, base);
  if (refresh && refresh.pathname !== new URL(url).pathname) return { ...empty, refresh: refresh.href };
  if (document.body?.nodeName !== "BODY") return empty;

  const hasScripts = Boolean(document.querySelector("script[src], script[type=module]"));
  const main = mainContent(document, document.body);
  const headings = markSections(main);
  const anchors = anchorsOf(main, headings);
  for (const link of all(main, "a[href]")) {
    const destination = destinationOf(link, base, scope.pathOf(new URL(url)), scope);
    if (destination) link.setAttribute("data-destination", destination);
  }
  const markdown = toMarkdown(main);
  if (!markdown) return { ...empty, needsScripts: hasScripts };
  return { ...empty, markdown, anchors: renumbered(anchors, headings, markdown) };
}

function pagesAmong(addresses: string[], base: string, scope: SiteScope): string[] {
  const urls = [...new Set(addresses.map((address) => address.replace(/#.*/s, "")))]
    .flatMap((address) => scope.onHost(address, base) ?? [])
    .filter((url) => scope.mayBePage(url));
  return [...new Set(urls.map(({ href }) => href))];
}

function firstQueried(addresses: string[], base: string, scope: SiteScope): string | undefined {
  return addresses
    .flatMap((address) => (address.includes("?") && URL.parse(address, base)) || [])
    .find((url) => scope.mayBePage(url) && [...url.searchParams.keys()].some((name) => !SAME_TEXT.test(name)))
    ?.href;
}

function refreshOf(document: HtmlDocument, base: string): URL | null {
  const tag = all(document, "meta[http-equiv]").find(
    (meta) => meta.getAttribute("http-equiv")?.toLowerCase() === "refresh",
  );
  const address = /^\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(
    tag?.getAttribute("content") ?? "",
  );
  return address?.[1] ? URL.parse(address[1], base) : null;
}

/**
 * A link to another page becomes a locator for `read`. One within the page, or on a name in code, is not worth its
 * tokens: a reference has thousands, and the name finds the same place.
 */
function destinationOf(
  link: Element,
  base: string,
  here: string | undefined,
  scope: SiteScope,
): string | undefined {
  const url = URL.parse(link.getAttribute("href") ?? "", base);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const path = scope.mayBePage(url) ? scope.pathOf(url) : undefined;
  const code = link.closest("code") ?? link.querySelector("code");
  const isName = code && oneLine(code.textContent).includes(oneLine(link.textContent));
  if (path === undefined) return isName && scope.onHost(url.href) ? undefined : url.href;
  return path === here || isName ? undefined : path + url.hash;
}

/** Counts headings as they came out, in case one was lost or gained on the way. */
function renumbered(
  anchors: SitePage["anchors"],
  headings: Element[],
  markdown: string,
): SitePage["anchors"] {
  const written = headingsIn(markdown.split("\n")).map(({ rank, text }) => `${"#".repeat(rank)} ${text}`);
  let last = -1;
  const indices = headings.map((heading) => {
    last = Math.max(last, written.indexOf(heading.getAttribute("data-heading") ?? "", last + 1));
    return Math.max(0, last);
  });
  return Object.fromEntries(Object.entries(anchors).map(([id, index]) => [id, indices[index] ?? 0]));
}
