// All that dowse knows of each language, one folder apiece: data where data is clear, and a typed function where it
// is not. No other package branches on a language's name. The rules for facts and outlines are separate entries,
// since only parsers need them.

import * as all from "./all.ts";
import type { Language } from "./language.ts";
import { others } from "./others.ts";

export type { CodeNode, FrameFormat, Grammar, Language, Spelling } from "./language.ts";

export const languages: readonly Language[] = [...Object.values(all), ...others];

const byName = new Map(
  languages.flatMap((one) => [one.id, ...(one.aliases ?? [])].map((name) => [name, one] as const)),
);
const byExtension = new Map(languages.flatMap((one) => one.extensions.map((name) => [name, one] as const)));
const byFileName = new Map(
  languages.flatMap((one) => (one.fileNames ?? []).map((name) => [name, one] as const)),
);
const byInterpreter = new Map(
  languages.flatMap((one) => (one.interpreters ?? []).map((name) => [name, one] as const)),
);
const SCRIPT_EXTENSION =
  /^(|\d+|f?cgi|wsgi|command|run|bin|script|hook|in|init|postinst|preinst|postrm|prerm)$/;
const borrowers = new Map(languages.flatMap((one) => (one.borrows ? [[one.borrows.extension, one]] : [])));

/** By id, alias or extension, in any letter case. */
export function findLanguage(name: string): Language | undefined {
  const lower = name.toLowerCase();
  return byName.get(lower) ?? byExtension.get(lower);
}

/**
 * With the file's `text`, a script goes by its `#!` line, as does a notebook's code, and an extension that two
 * languages use (`.h`) is settled by what the file holds.
 */
export function languageOfPath(path: string, text?: string): Language | undefined {
  if (text?.startsWith("#!") && (isNotebook(path) || mayBeScript(path))) return languageOfScript(path, text);
  const borrower = text === undefined ? undefined : borrowers.get(extensionOf(path));
  if (borrower?.borrows?.telltale.test(text as string)) return borrower;
  return byFileName.get(path.slice(path.lastIndexOf("/") + 1)) ?? byExtension.get(extensionOf(path));
}

/** The offsets at which `names` matches, without those where the text before shows that nothing is declared. */
export function* possibleDeclarations(
  language: Language | undefined,
  text: string,
  names: RegExp,
): Generator<number> {
  const mention = language?.mereMention;
  for (const { index } of text.matchAll(new RegExp(names, `${names.flags}g`))) {
    if (mention) mention.lastIndex = index;
    if (!mention?.test(text)) yield index;
  }
}

/** Whether its name leaves its language to a `#!` line. Opening every image and data file to look would be slow. */
export function mayBeScript(path: string): boolean {
  return SCRIPT_EXTENSION.test(extensionOf(path)) && !languageOfPath(path);
}

/** For a caller that goes on to read the file, and then asks `languageOfPath`. */
export function mayHaveLanguage(path: string): boolean {
  return languageOfPath(path) !== undefined || mayBeScript(path);
}

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/**
 * The language in which to read a file when the user asked for `asked`, or `undefined` if that leaves it out.
 * A `.h` file is both C and C++, and asking for TypeScript selects `.tsx` files too.
 */
export function languageWithin(
  asked: Language,
  path: string,
  own: Language | undefined = languageOfPath(path),
): Language | undefined {
  if (own === undefined || own === asked || asked.dialects?.includes(own.id)) return own;
  return asked.borrows?.extension === extensionOf(path) ? asked : undefined;
}

/** What a language server calls the file's language, if one can read the file. */
export function serverIdOf(path: string): string | undefined {
  return languageOfPath(path)?.serverIds?.[extensionOf(path)];
}

export function filesOfModule(language: string, path: string): string[] {
  return findLanguage(language)?.moduleFiles?.(path) ?? [];
}

/** The path by which a file goes as a module: its own without the extension, or its folder's if it stands for that. */
export function modulePathOf(path: string): string {
  const bare = path.slice(0, extensionOf(path) ? path.lastIndexOf(".") : undefined);
  const slash = bare.lastIndexOf("/");
  const standsForFolder = languageOfPath(path)?.folderFiles?.includes(bare.slice(slash + 1));
  return standsForFolder && slash > 0 ? bare.slice(0, slash) : bare;
}

/** The code between `---` lines at the top of a file, in a language that has such. */
export function frontMatterOf(
  { frontMatter }: Language,
  text: string,
): { start: number; end: number } | undefined {
  const [, opening, code] = (frontMatter && /^(\s*---)(.*?\n)---/s.exec(text)) || [];
  return opening && code ? { start: opening.length, end: opening.length + code.length } : undefined;
}

/** The first word that names an interpreter decides, which passes over `env`, `npx` and their options. */
function languageOfScript(path: string, text: string): Language | undefined {
  const words = (/^#!(.*)/.exec(text)?.[1] ?? "").split(/\s+/);
  const programs = words.map((word) => word.slice(word.lastIndexOf("/") + 1).replace(/[\d.]*$/, ""));
  const find = isNotebook(path) ? findLanguage : (program: string) => byInterpreter.get(program);
  return programs.map(find).find(Boolean);
}

function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot + 1).toLowerCase() : "";
}
