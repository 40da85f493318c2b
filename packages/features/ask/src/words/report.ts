// Divides a question, which may be a whole bug report, into lines that each count for what they are. Pure.
import { stripVTControlCharacters } from "node:util";
import { FORM_WORDS, STOP_WORDS } from "./english.ts";

/** `code` is also what a program printed. All of a short question is its title. */
export type Part = "title" | "prose" | "code";

export interface Line {
  text: string;
  part: Part;
}

const LONGEST_TITLE = 240;
const MARKUP =
  /<!--[\s\S]*?-->|!\[[^\]\n]*\]\([^)\n]*\)|<\/?(?:details|summary|img|br|p|b|pre|code)\b[^>\n]*>/g;
const ADDRESS = /\bhttps?:\/\/[^\s)>\]]+/g;
/** The folders of another machine say nothing of the fault. A frame's file is found by its whole path instead. */
const FOLDERS = /(?<![\w.])(?:~|[A-Za-z]:|\.{1,2})?[\\/](?:[^\s\\/"':]+[\\/]){2,}/g;
const FENCE = /^\s*(?:```|~~~)[^`]*$/;
const CODE = /^(?: {4}|\t|>>>|\.\.\. |In ?\[\d+\]|\$ )/;
const HEADING = /^\s*(?:#+ .*|\*\*[^*]+\*\*:?|[\w ]{3,40}:)\s*$/;
const CHECKBOX = /^\s*[-*] \[[ xX]\]/;
const ABOUT_THE_MACHINE = /\b(?:versions?|environment|platform|system|installation)\b/i;
const VERSION = /^[^(=]{0,60}(?:[\s:@[-]|==)v?\d+\.\d+/;
/** A line with more words than this says something, whatever else it holds. */
const FEW_WORDS = 7;

/** Without the headings and checklists of an issue's form, and without lists of versions. */
export function linesOf(question: string): Line[] {
  const written = stripVTControlCharacters(question).trim();
  if (!/[\r\n]/.test(written) && written.length <= LONGEST_TITLE) return [{ text: written, part: "title" }];
  const lines: Line[] = [];
  let [isFenced, isAboutMachine] = [false, false];
  for (const line of written.replace(MARKUP, " ").split(/\r\n?|\n/)) {
    if (FENCE.test(line)) {
      isFenced = !isFenced;
      continue;
    }
    const text = line.replace(ADDRESS, " ").replace(FOLDERS, " ");
    const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
    const isForm = !isFenced && words.every((word) => FORM_WORDS.has(word) || STOP_WORDS.has(word));
    if (!isFenced && lines.length > 0 && HEADING.test(line))
      isAboutMachine =
        (isForm && ABOUT_THE_MACHINE.test(line)) || (isAboutMachine && !isForm && /:\s*$/.test(line));
    if (isForm || CHECKBOX.test(line)) continue;
    const part = isFenced || CODE.test(line) ? "code" : "prose";
    if (lines.length === 0 && part === "prose") lines.push(...titleOf(text));
    else if (words.length > FEW_WORDS || !(isAboutMachine || VERSION.test(text))) lines.push({ text, part });
  }
  return lines;
}

/** A first line that runs on is a paragraph, whose first sentence stands for a title. */
function titleOf(text: string): Line[] {
  const end = text.length > LONGEST_TITLE ? (/[.?!]\s/.exec(text)?.index ?? LONGEST_TITLE) : text.length;
  const title: Line = { text: text.slice(0, end), part: "title" };
  return end < text.length ? [title, { text: text.slice(end), part: "prose" }] : [title];
}
