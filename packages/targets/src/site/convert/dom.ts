// The little of the DOM that conversion uses. TypeScript's own declarations would give every package browser globals.
// @ts-expect-error Its declarations name another module.
import domino from "@mixmark-io/domino";

export interface Element {
  /** In capitals for an HTML element, and `#text` for text. */
  readonly nodeName: string;
  readonly id: string;
  readonly className: string;
  readonly parentNode: Element | null;
  readonly firstChild: Element | null;
  readonly nextSibling: Element | null;
  readonly children: ArrayLike<Element>;
  readonly ownerDocument: HtmlDocument;
  textContent: string;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  querySelector(selector: string): Element | null | undefined;
  querySelectorAll(selector: string): ArrayLike<Element>;
  closest(selector: string): Element | null;
  contains(other: Element): boolean;
  insertBefore(child: Element, before: Element | null): void;
  replaceWith(other: Element | string): void;
  remove(): void;
}

export interface HtmlDocument extends Element {
  readonly body: Element | null;
  readonly title: string;
  createElement(name: string): Element;
}

export function parseHtml(html: string): HtmlDocument {
  return domino.createDocument(html, true) as HtmlDocument;
}

export function all(root: Element, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}

/** The elements below `root`, in order. One walk is far quicker than a selector for each kind. */
export function descendants(root: Element): Element[] {
  const found: Element[] = [];
  for (let node: Element | null = root.firstChild; node; ) {
    if (!node.nodeName.startsWith("#")) found.push(node);
    let next: Element | null = node.firstChild;
    for (; !next && node && node !== root; node = node.parentNode) next = node.nextSibling;
    node = next;
  }
  return found;
}

export function classesOf(element: Element): string[] {
  return element.getAttribute("class")?.split(/\s+/) ?? [];
}

export function isHeading({ nodeName }: Element): boolean {
  return /^H[1-6]$/.test(nodeName);
}

export function oneLine(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
