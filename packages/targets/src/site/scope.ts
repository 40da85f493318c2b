import { sha256 } from "@dowse/base";

const PAGE_ENDING = /(\.(x?html?|php|aspx?))?(\.(mdx?|markdown|txt))?$/i;
/** What is not worth a request: media, downloads and program files. Anything else is judged by its content type. */
const ASSET =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|woff2?|ttf|pdf|epub|zip|t?gz|bz2|xz|zst|tar|exe|dmg|msi|deb|rpm|whl|jar|css|m?js|map|json|xml|rss|atom|ipynb|inv|txt)$/i;
/** What Sphinx makes that only repeats the pages. */
const REPEATS = /\/(_sources|_static|_images|_downloads)\/|\/genindex(-[^/]+)?(\.html|\/)$/;
const MAX_NAME_BYTES = 200;

/** The part of a host that a target covers, and the file that each of its pages becomes. */
export class SiteScope {
  /** Ends with a slash. */
  readonly root: URL;

  /** `/docs`, `/docs/` and `/docs/intro.html` all cover `/docs/`. */
  constructor(start: URL | string) {
    const { pathname } = new URL(start);
    const isPage = pathname.replace(PAGE_ENDING, "") !== pathname;
    this.root = new URL(start);
    this.root.pathname = isPage ? pathname.replace(/[^/]*$/, "") : pathname.replace(/\/?$/, "/");
  }

  /** The address to ask for, if this one is on the host. Sites often spell their own links with the wrong scheme. */
  onHost(address: string, base: URL | string = this.root): URL | undefined {
    const url = URL.parse(address, String(base));
    if (url?.host !== this.root.host || !/^https?:$/.test(url.protocol)) return undefined;
    return new URL(this.root.origin + url.pathname);
  }

  /** The file for the page at this address, if it is in scope. `a`, `a.html` and `a.md` are one page. */
  pathOf(url: URL): string | undefined {
    if (url.host !== this.root.host) return undefined;
    const top = this.root.pathname.split("/").slice(1, -1).map(decoded);
    const names = url.pathname.replace(PAGE_ENDING, "").split("/").slice(1).map(decoded);
    if (top.some((name, at) => name !== names[at])) return undefined;
    const page = names.length > top.length ? names.pop() : undefined;
    const folders = names.slice(top.length).filter(Boolean);
    // No folder may take the name of a page's file.
    const path = folders.map((name) => `${safeName(name).replace(/\.md$/i, "$&_")}/`).join("");
    return `${path}${safeName(page || "index")}.md`;
  }

  /** Whether a link is worth following. */
  mayBePage(url: URL): boolean {
    return this.pathOf(url) !== undefined && !ASSET.test(url.pathname) && !REPEATS.test(url.pathname);
  }
}

/** `guide` and `guide/` usually mean the same page. */
export function formsOf(path: string): string[] {
  return [path, path.replace(/\.md$/, "/index.md"), path.replace(/\/index\.md$/, ".md")];
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Valid on every file system, never hidden, and with nothing that a locator or a Markdown link gives a meaning. */
function safeName(name: string): string {
  const safe = name.replace(
    /^\.|\.$|[\p{Cc}\s/\\:*?"<>|#%()]|^(?=(con|prn|aux|nul|com\d|lpt\d)$)./giu,
    (character) => Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  if (Buffer.byteLength(safe) <= MAX_NAME_BYTES) return safe;
  return `${[...safe].slice(0, 40).join("")}-${sha256(name).slice(0, 8)}`;
}
