// Decides what the page's headings are, and which of them each anchor falls under.
import { all, classesOf, descendants, type Element, isHeading, oneLine } from "./dom.ts";

const MAX_TERM_LENGTH = 80;
/** Markdown has no headings in these. */
const FLAT = "li, blockquote, pre, a";
/** DocBook marks up the title of a note as a heading, which would end the section that holds the note. */
const ASIDE = "div.note, div.tip, div.warning, div.caution, div.important";

/** Rewrites headings as plain text, makes one for each entry of an API reference, and returns them in order. */
export function markSections(main: Element): Element[] {
  const headings: Element[] = [];
  const entryRanks = new Map<Element | null, number>();
  let rank = 1;
  for (const element of descendants(main)) {
    if (isHeading(element)) {
      const text = oneLine(element.textContent);
      if (!text || element.parentNode?.closest(`${FLAT}, ${ASIDE}`)) continue;
      rank = Number(element.nodeName[1]);
      element.setAttribute("data-heading", `${"#".repeat(rank)} ${text}`);
      headings.push(element);
    } else if (element.nodeName === "DT" && element.id && !element.closest(`${FLAT}, div.index`)) {
      const name = nameOf(element);
      if (!name || name.length > MAX_TERM_LENGTH) continue;
      const list = element.closest("dl");
      const own = Math.min(6, (entryRanks.get(list?.parentNode?.closest("dl") ?? null) ?? rank) + 1);
      if (list) entryRanks.set(list, own);
      element.setAttribute("data-heading", `${"#".repeat(own)} ${name}`);
      headings.push(element);
    }
  }
  return headings;
}

/** An anchor with no text between it and the next heading belongs to that heading; any other, to the one before. */
export function anchorsOf(main: Element, headings: readonly Element[]): Record<string, number> {
  const anchors = new Map<string, number>();
  let waiting: string[] = [];
  let current = -1;
  const assign = (): void => {
    for (const id of waiting) if (!anchors.has(id)) anchors.set(id, Math.max(0, current));
    waiting = [];
  };
  const visit = (node: Element): void => {
    if (node.nodeName.startsWith("#")) {
      if (waiting.length > 0 && node.nodeName === "#text" && node.textContent.trim()) assign();
      return;
    }
    const id = node.getAttribute("id") || (node.nodeName === "A" && node.getAttribute("name"));
    if (id) waiting.push(id);
    if (node === headings[current + 1]) current++;
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child);
  };
  visit(main);
  assign();
  return Object.fromEntries(anchors);
}

export function isSignature(term: Element): boolean {
  return classesOf(term).includes("sig") || Boolean(term.querySelector(".descname"));
}

/** `json.dump` for Sphinx's whole signature, and `work_mem` for "work_mem (integer)". */
function nameOf(term: Element): string {
  const [name] = all(term, ".descname");
  if (!name) return oneLine(term.textContent).replace(/(?<=^\S+) \(.*\)$/, "");
  const parts = descendants(term);
  const prefix = parts
    .slice(0, parts.indexOf(name))
    .find((part) => classesOf(part).includes("descclassname"));
  return oneLine((prefix?.textContent ?? "") + name.textContent);
}
