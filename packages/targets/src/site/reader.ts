import type { Converter } from "./convert/converter.ts";
import type { Page } from "./page.ts";
import type { SitePageStore, StoredPage } from "./page-store.ts";
import { type Failure, textOf } from "./request.ts";
import type { Scope } from "./scope.ts";
import type { Visitor } from "./visitor.ts";

const PAGE_TYPES = /html|markdown|^text\/plain|^$/i;
const MARKDOWN_NAME = /\.(mdx?|markdown|txt)$/i;

export type PageResult =
  | { url: URL; page: Page }
  /** It redirects to an address on the host, out of scope. */
  | { leavesFor: URL }
  /** There is no page, and so nothing is missed. It completes "the page …". */
  | { absent: string }
  | (Failure & { movedTo?: URL });

/** Reads the pages of one scope: from the site if they changed, and otherwise from the store. */
export class Reader {
  constructor(
    private readonly scope: Scope,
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
    if (status >= 300) return { problem: `answers with HTTP ${status}`, isPassing: status === 408 };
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
