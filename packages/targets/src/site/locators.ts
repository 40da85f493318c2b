import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Heading, headingsIn } from "./headings.ts";
import type { SitePage } from "./page.ts";
import { decoded, formsOf, SiteScope } from "./scope.ts";

export interface PagePlaces {
  aliases: [string, string][];
  anchors: [string, SitePage["anchors"]][];
}

const PARTS = /^(.+?)(?:#(.*)|(:\d+(?:-\d*|:\d+)?))?$/s;
/** "3.2. ", "Chapter 4. " */
const NUMBERING = /^(\p{L}+\s)?([\d]+|[A-Z])(\.\d+)*\.\s+|^\d+(\.\d+)*\s+/u;

/** Lets `read` take a page by its URL, and a section by the anchor or the slug that links use for it. */
export class PageLocators {
  private readonly scope: SiteScope;
  private readonly aliases: Map<string, string>;
  private readonly anchors: Map<string, SitePage["anchors"]>;

  constructor(
    private readonly folder: string,
    root: string,
    { aliases, anchors }: PagePlaces,
  ) {
    this.scope = new SiteScope(root);
    this.aliases = new Map(aliases);
    this.anchors = new Map(anchors);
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
    const anchors = new Map(Object.entries(this.anchors.get(path) ?? {}));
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
    const { anchors, aliases } = this;
    if (anchors.has(page)) return page;
    const url = this.scope.onHost(page);
    const path = url && this.scope.pathOf(url);
    if (!path) return undefined;
    return formsOf(path)
      .flatMap((form) => [form, aliases.get(form) ?? form])
      .find((form) => anchors.has(form));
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
