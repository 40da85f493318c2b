// Finds what a page is about, and removes what surrounds it. In doubt it keeps text: noise costs less than a loss.
import { all, classesOf, descendants, type Element, type HtmlDocument, isHeading, oneLine } from "./dom.ts";

/** Widest first. Each that is there exactly once, and holds most of the text, narrows the choice. */
const CONTAINERS = ["main, [role=main]", "article", "#main-content", "#content", "#apicontent"];
const NEVER_TEXT = new Set(
  "SCRIPT STYLE NOSCRIPT TEMPLATE IFRAME OBJECT CANVAS svg SELECT INPUT DIALOG ANNOTATION annotation".split(
    " ",
  ),
);
const ROLES = new Set(["navigation", "search", "banner", "contentinfo", "tooltip"]);
/** Classes and ids that generators give to permalinks, line numbers and other decorations. */
const DECORATIONS = new Set(
  `headerlink header-anchor hash-link anchorjs-link doc-anchor viewcode-link linenos lineno line-numbers-wrapper
   linenodiv sr-only visually-hidden screen-reader-text skip-link copybtn copy-button md-source-file katex-html
   navheader navfooter sphinxsidebar theme-edit-this-page logo tagline indexdiv`.split(/\s+/),
);
/** These names are also used for content, so they count only on a block that is mostly links. */
const MENU =
  /(^|[-_])(nav|navbar|navigation|(main|sub)?menu|sidebar|breadcrumbs?|toc|pagination|related|footer)\d?$/i;

export function mainContent(document: HtmlDocument, body: Element): Element {
  for (const element of descendants(body)) if (NEVER_TEXT.has(element.nodeName)) element.remove();
  let main = body;
  for (const selector of CONTAINERS) {
    const found = all(main, selector);
    const [outer] = found;
    if (!outer || !found.every((one) => outer.contains(one))) continue;
    const isDeclared = selector === CONTAINERS[0] && lengthOf(outer) > 0;
    const holdsTitle = Boolean(outer.querySelector("h1") || !main.querySelector("h1"));
    if (isDeclared || (holdsTitle && proseIn(outer) > proseIn(main) * 0.8)) main = outer;
  }
  for (const element of descendants(main)) if (isBoilerplate(element, main === body)) element.remove();
  addTitle(document, main);
  return main;
}

function isBoilerplate(element: Element, isWholePage: boolean): boolean {
  const { nodeName } = element;
  const role = element.getAttribute("role") ?? "";
  const classes = classesOf(element);
  if (classes.some((name) => DECORATIONS.has(name))) return true;
  // Tabs and accordions keep their titles in buttons.
  if (nodeName === "BUTTON") return role !== "tab" && !element.closest("h1, h2, h3, h4, h5, h6");
  if (nodeName === "A") return isPermalink(element);
  const isAround = nodeName === "NAV" || ROLES.has(role) || (isWholePage && isPageEdge(element));
  if (isAround)
    return !element.querySelector(role === "navigation" || nodeName === "NAV" ? "pre" : "h1, pre");
  if (!/^(DIV|UL|ASIDE|TABLE)$/.test(nodeName)) return false;
  const isNamedMenu = [...classes, element.id].some((name) => MENU.test(name));
  return isNamedMenu && !element.querySelector("h1, pre") && proseIn(element) < lengthOf(element) * 0.4;
}

function isPageEdge(element: Element): boolean {
  const isEdge =
    /^(HEADER|FOOTER)$/.test(element.nodeName) || (element.nodeName === "DIV" && element.id === "footer");
  return isEdge && !element.closest("article, section");
}

function isPermalink(link: Element): boolean {
  const { parentNode } = link;
  if (!parentNode || !link.getAttribute("href")?.includes("#")) return false;
  const text = oneLine(link.textContent);
  return (
    /^(¶|§|🔗)$/u.test(text) ||
    (text === "#" && (isHeading(parentNode) || link.getAttribute("href")?.[0] === "#"))
  );
}

/** Some pages have their title only in `<title>`, and use `<h1>` for sections or not at all. */
function addTitle(document: HtmlDocument, main: Element): void {
  const title = oneLine(document.title);
  if (!title || lengthOf(main) === 0 || all(main, "h1").length === 1) return;
  const first = main.querySelector("h1, h2, h3, h4, h5, h6");
  if (first && title.includes(oneLine(first.textContent))) return;
  const heading = document.createElement("h1");
  heading.textContent = title;
  main.insertBefore(heading, main.firstChild);
}

function lengthOf({ textContent }: Element): number {
  return textContent.replace(/\s+/g, "").length;
}

/** The length of its text outside links. */
function proseIn(element: Element): number {
  return all(element, "a[href]").reduce((length, link) => length - lengthOf(link), lengthOf(element));
}
