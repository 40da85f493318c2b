// Divides a question, which may be a whole bug report, into lines that each count for what they are. Pure.
import { stripVTControlCharacters } from "node:util";
import { FORM_WORDS, STOP_WORDS } from "./english.ts";

/** `code` is also what a program printed. All of a short question is its title. */
export type ReportPart = "title" | "prose" | "code";

export interface Line {
  text: string;
  part: ReportPart;
}

const LONGEST_TITLE = 240;
/** No part may pass over the start of another, so that text full of unclosed markup is still read in one pass. */
const MARKUP =
  /<!--(?:(?!<!--)[\s\S])*?-->|!\[[^[\]\n]*\]\([^()\n]*\)|<\/?(?:details|summary|img|br|p|b|pre|code)\b[^<>\n]*>/g;
const ADDRESS = /\bhttps?:\/\/[^\s)>\]]+/g;
/** The folders of another machine say nothing of the fault. A frame's file is found by its whole path instead. */
const FOLDERS = /(?<![\w.])(?:~|[A-Za-z]:|\.{1,2})?[\\/](?:[^\s\\/"':]{1,80}[\\/]){2,30}(?=[\w-]{1,80}\.\w)/g;
/** Chinese, Japanese and Korean put no space around an identifier. */
const CHANGE_OF_SCRIPT = /(?<=\w)(?=[\u3040-\ud7ff])|(?<=[\u3040-\ud7ff])(?=\w)/g;
const FENCE = /^\s*(?:```|~~~)[^`]*$/;
const CODE = /^(?: {4}|\t|>>>|\.\.\. |In ?\[\d+\]|\$ | +(?:File "|at ))/;
const HEADING = /^\s*(?:#+ .*|\*\*[^*]+\*\*:?|[\w ()]{3,40}:)\s*$/;
const PLEDGE = /^\s*[-*] \[[ xX]\] +I\b/;
const ABOUT_THE_MACHINE = /\b(?:versions?|environment|platform|system|installation)\b/i;
const VERSION = /^[^(=]{0,60}(?:[\s:@[-]|==)v?\d+\.\d+(\.\d)?/;
const FAILURE = /error|exception|panic|fail|crash/i;
/** The most words of an entry: in a list about the machine, before a full version, and before what may be any number. */
const ENTRY_WORDS = { inList: 7, version: 4, number: 2 };

/** Without the headings and checklists of an issue's form, and without lists of versions. */
export function linesOf(question: string): Line[] {
  const written = stripVTControlCharacters(question).replace(CHANGE_OF_SCRIPT, " ").trim();
  if (!/[\r\n]/.test(written) && written.length <= LONGEST_TITLE) return [{ text: written, part: "title" }];
  const lines: Line[] = [];
  let [isFenced, isAboutMachine, hasTitle] = [false, false, false];
  for (const line of written.replace(MARKUP, " ").split(/\r\n?|\n/)) {
    if (FENCE.test(line)) {
      isFenced = !isFenced;
      continue;
    }
    const text = line.replace(ADDRESS, " ").replace(FOLDERS, " ");
    const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
    const isHeading = !isFenced && HEADING.test(line);
    const isForm =
      (isHeading || words.length < 2) && words.every((word) => FORM_WORDS.has(word) || STOP_WORDS.has(word));
    // A list about the machine may have short headings of its own.
    if (isHeading)
      isAboutMachine = isForm ? ABOUT_THE_MACHINE.test(line) : isAboutMachine && words.length <= 2;
    if (isForm || PLEDGE.test(line)) continue;
    const part = isFenced || CODE.test(line) ? "code" : "prose";
    if (!hasTitle && part === "prose") {
      lines.push(...titleOf(text));
      hasTitle = true;
    } else if (!isEntry(text, words.length, isAboutMachine)) lines.push({ text, part });
  }
  return lines;
}

/** Whether a line only says what was installed. */
function isEntry(text: string, wordCount: number, isAboutMachine: boolean): boolean {
  if (FAILURE.test(text)) return false;
  if (isAboutMachine && wordCount <= ENTRY_WORDS.inList && /[:=]/.test(text)) return true;
  const version = VERSION.exec(text);
  return version !== null && wordCount <= (version[1] ? ENTRY_WORDS.version : ENTRY_WORDS.number);
}

/** A first line that runs on is a paragraph, whose first sentence stands for a title. */
function titleOf(text: string): Line[] {
  const end = text.length > LONGEST_TITLE ? (/[.?!]\s/.exec(text)?.index ?? LONGEST_TITLE) : text.length;
  const title: Line = { text: text.slice(0, end), part: "title" };
  return end < text.length ? [title, { text: text.slice(end), part: "prose" }] : [title];
}
