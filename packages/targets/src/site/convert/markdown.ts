// Markdown for searching and for a model to read, not for rendering: text stays as it reads on the page.
// @ts-expect-error Its declarations need the DOM's.
import Turndown from "turndown";
import { classesOf, descendants, type Element, isHeading, oneLine } from "./dom.ts";
import { isSignature } from "./sections.ts";

interface ConversionRule {
  filter: string | string[] | ((element: Element) => boolean);
  replacement(content: string, element: Element): string;
}

const LANGUAGE = /(?:^|\s)(?:language|lang|highlight(?:-source)?|brush:\s*)-?([\w+#-]+)/;
const NO_LANGUAGE = /^(default|none|text|plain(text)?|nohighlight|ed|er-rouge)$/;
const MAX_SPAN = 100;

const block = (text: string): string => `\n\n${text}\n\n`;

/** Of those that match, the last wins. */
const RULES: ConversionRule[] = [
  // Emphasis marks would keep a search from finding a phrase that runs through them.
  { filter: ["em", "i", "strong", "b"], replacement: (content) => content },
  { filter: "br", replacement: () => "\n" },
  { filter: "hr", replacement: () => "\n\n" },
  { filter: "sup", replacement: (content) => (/^\[/.test(content) ? content : `^${content}`) },
  { filter: "img", replacement: (_, image) => imageText(image) },
  { filter: "a", replacement: linkText },
  { filter: "li", replacement: listItem },
  { filter: "pre", replacement: (_, pre) => block(fenced(pre)) },
  { filter: ["td", "th"], replacement: keepCell },
  { filter: "caption", replacement: keepCell },
  { filter: "table", replacement: (_, table) => block(tableText(table)) },
  { filter: (element) => element.getAttribute("role") === "tab", replacement: block },
  { filter: (element) => isHeading(element) || element.nodeName === "DT", replacement: headingText },
];

const turndown = new Turndown();
for (const [index, rule] of RULES.entries()) turndown.addRule(String(index), rule);
// `snake_case` and `a[0]` must be found as they are written. Only text that would start a section or a code block is escaped.
turndown.escape = (text: string): string => text.replace(/^(?=#{1,6}(\s|$)|```|~~~|[-=]{2,}\s*$|<!--)/, "\\");

/** Each cell's Markdown, kept until its table is written. */
const cells = new WeakMap<Element, string>();

export function toMarkdown(main: Element): string {
  for (const element of descendants(main)) if (element.nodeName === "PRE") flattenCode(element);
  for (const element of descendants(main)) {
    const isCode = element.nodeName === "CODE" || (element.nodeName === "DT" && isSignature(element));
    // Highlighting makes an element of every token, and converting those would take most of the time.
    if (isCode && !element.querySelector("pre")) element.textContent = String(element.textContent);
  }
  return (turndown.turndown(main) as string).replace(/\u00a0/g, " ").replace(/[\u200b\u00ad\0]/g, "");
}

function flattenCode(pre: Element): void {
  const places = [pre.querySelector("code"), pre, pre.parentNode, pre.parentNode?.parentNode];
  const language = places
    .map(
      (place) =>
        place?.getAttribute?.("data-language") ??
        place?.getAttribute?.("data-lang") ??
        LANGUAGE.exec(place?.getAttribute?.("class") ?? "")?.[1],
    )
    .find((name) => name && /^[\w+#-]+$/.test(name) && !NO_LANGUAGE.test(name));
  const parts = descendants(pre);
  for (const part of parts) if (part.nodeName === "BR") part.replaceWith("\n");
  // Some highlighters give each line an element, and leave the line ends to CSS.
  for (const part of parts.reverse()) {
    const isLine = part.nodeName === "DIV" || classesOf(part).includes("line");
    const isEnded = (): boolean =>
      part.textContent.endsWith("\n") || part.nextSibling?.textContent[0] === "\n";
    if (isLine && !isEnded()) part.textContent += "\n";
  }
  pre.textContent = pre.textContent.replace(/^\n+/, "").trimEnd();
  pre.setAttribute("data-language", language ?? "");
}

function fenced(pre: Element): string {
  const code = pre.textContent;
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${pre.getAttribute("data-language")}\n${code}\n${fence}`;
}

function headingText(content: string, element: Element): string {
  const heading = element.getAttribute("data-heading");
  if (isHeading(element)) return block(heading ?? oneLine(content));
  const plain = oneLine(element.textContent);
  const term = isSignature(element) ? `\`${plain}\`` : oneLine(content);
  return block(!heading ? term : heading.endsWith(`# ${plain}`) ? heading : `${heading}\n${term}`);
}

function linkText(content: string, link: Element): string {
  const destination = link.getAttribute("data-destination");
  if (!destination || !content.trim() || content.includes("\n")) return content;
  return content === destination ? content : `[${content}](${destination})`;
}

function imageText(image: Element): string {
  const alt = oneLine(image.getAttribute("alt") ?? "");
  return alt && `[image: ${alt}]`;
}

function listItem(content: string, item: Element): string {
  const list = item.parentNode;
  const number = (): number =>
    (Number(list?.getAttribute("start") ?? 1) || 0) + Array.prototype.indexOf.call(list?.children, item);
  const marker = list?.nodeName === "OL" ? `${number()}. ` : "- ";
  const text = content.trim();
  // A fence right after the marker is not seen as one by readers that go line by line.
  const lead = text.startsWith("```") ? "\n" : "";
  return `${marker}${(lead + text).replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`)}\n`;
}

function keepCell(content: string, cell: Element): string {
  cells.set(cell, content.trim());
  return "";
}

function tableText(table: Element): string {
  const children = Array.from(table.children);
  const rows = children
    .flatMap((child) => (/^T(HEAD|BODY|FOOT)$/.test(child.nodeName) ? Array.from(child.children) : []))
    .map((row) => Array.from(row.children));
  const caption = children
    .filter(({ nodeName }) => nodeName === "CAPTION")
    .map((one) => cells.get(one) ?? "");
  const grid = gridOf(rows);
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const texts = rows.flat().map((cell) => cells.get(cell) ?? "");
  const hasHead = rows[0]?.every(
    ({ nodeName, parentNode }) => nodeName === "TH" || parentNode?.parentNode?.nodeName === "THEAD",
  );
  // A table that lays out the page, or holds code of several lines, would be ruined by one line a row.
  if ((width < 2 && !hasHead) || texts.some((text) => /^(#{1,6} |\| --- |`{3,}.*\n.*\n(?!`{3}))/m.test(text)))
    return [...caption, ...texts].filter(Boolean).join("\n\n");
  const lineOf = (row: string[]): string =>
    `| ${Array.from({ length: width }, (_, column) => row[column] ?? "").join(" | ")} |`;
  const [head = [], ...body] = hasHead ? grid : [[], ...grid];
  return [...caption, [head, Array(width).fill("---"), ...body].map(lineOf).join("\n")].join("\n\n");
}

/** A cell that spans rows is repeated in each, so that a row found by a search stands alone. */
function gridOf(rows: Element[][]): string[][] {
  const grid: string[][] = rows.map(() => []);
  const spanOf = (cell: Element, name: string): number =>
    Math.min(MAX_SPAN, Math.max(1, Number.parseInt(cell.getAttribute(name) ?? "", 10) || 1));
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row) {
      while (grid[top]?.[left] !== undefined) left++;
      const text = oneLine((cells.get(cell) ?? "").replace(/^`{3,}.*\n(.*)\n`{3,}$/gm, "`$1`")).replaceAll(
        "|",
        "\\|",
      );
      const columns = spanOf(cell, "colspan");
      for (const line of grid.slice(top, top + spanOf(cell, "rowspan")))
        for (let column = 0; column < columns; column++) line[left + column] = column === 0 ? text : "";
      left += columns;
    }
  }
  return grid;
}
