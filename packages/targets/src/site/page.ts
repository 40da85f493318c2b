/** One page as Markdown. */
export interface SitePage {
  /** Its first line is the page's address. Empty if the page has no text. */
  markdown: string;
  /** Every address in scope that it links to, menus included. */
  links: string[];
  /** A link to a page in scope with a query string, which may ask for other text than the page has without it. */
  queried?: string | undefined;
  /** For each `id` in the HTML, the index of the heading that it falls under. */
  anchors: Record<string, number>;
  /** Where it sends the reader with `<meta http-equiv="refresh">`. */
  refresh?: string | undefined;
  /** It has no text until its scripts run. */
  needsScripts?: boolean | undefined;
}

export interface PageSource {
  url: string;
  /** The root of the site's scope. */
  root: string;
  text: string;
  isHtml: boolean;
}
