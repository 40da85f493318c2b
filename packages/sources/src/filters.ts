import { DowseError } from "@dowse/base";
import { findLanguage, languages, languageWithin } from "@dowse/languages";
import { languageOfFile } from "./file-language.ts";
// ripgrep's `--type-list` (MIT or Unlicense), kept here so that the names mean the same with any engine.
import fileTypes from "./file-types.json" with { type: "json" };
import { globsToRegex } from "./globs.ts";
import type { Intent, SourceFile } from "./source-file.ts";

/** These only ever narrow the file set: none brings back an ignored or hidden file. */
export interface FileFilters {
  filePattern?: readonly string[] | undefined;
  excludePattern?: readonly string[] | undefined;
  fileType?: readonly string[] | undefined;
  language?: string | undefined;
  intent?: readonly Intent[] | undefined;
}

export type FileTest = (file: SourceFile) => boolean;

/** `undefined` if no filter is set. A glob with a slash may start from the root or from `folder`. With `root`, a script counts as in its language. */
export function compileFilters(filters: FileFilters, folder: string, root?: string): FileTest | undefined {
  const { language, intent } = filters;
  const { globs, types } = listsOf(filters);
  const tests: FileTest[] = [];
  const reject = (test: FileTest): number => tests.push((file) => !test(file));
  if (intent) tests.push((file) => intent.includes(file.intent));
  if (language) tests.push(languageTest(language, root));
  if (types.wanted.length > 0) tests.push(fileTypeTest(types.wanted));
  if (types.unwanted.length > 0) reject(fileTypeTest(types.unwanted));
  if (globs.wanted.length > 0) tests.push(globTest(globs.wanted, folder, false));
  if (globs.unwanted.length > 0) reject(globTest(globs.unwanted, folder, true));
  return tests.length === 0 ? undefined : (file) => tests.every((test) => test(file));
}

/** The globs and the types, parted by whether they start with `!`. */
function listsOf({ filePattern = [], excludePattern = [], fileType = [] }: FileFilters) {
  const bySign = (names: string[]): { wanted: string[]; unwanted: string[] } => ({
    wanted: names.filter((name) => !name.startsWith("!")),
    unwanted: names.flatMap((name) => (name.startsWith("!") ? name.slice(1) : [])),
  });
  const excluded = excludePattern.flatMap(splitGlobs).map((glob) => glob.replace(/^!?/, "!"));
  return {
    globs: bySign([...filePattern.flatMap(splitGlobs), ...excluded]),
    types: bySign(fileType.flatMap((names) => names.split(","))),
  };
}

/** For a remote index: a file passes these filters only if it matches a glob of each list. It may still fail them. */
export function requiredGlobs(filters: FileFilters): string[][] {
  const asked = filters.language ? findLanguage(filters.language) : undefined;
  const kin = languages.filter((one) => one === asked || asked?.dialects?.includes(one.id));
  const { globs, types } = listsOf(filters);
  return [
    globs.wanted,
    types.wanted.flatMap(globsOfType),
    kin.flatMap(({ extensions, borrows, fileNames = [] }) => [
      ...[...extensions, ...(borrows ? [borrows.extension] : [])].map((extension) => `*.${extension}`),
      ...fileNames,
    ]),
  ].filter((globs) => globs.length > 0);
}

/** `*.ts,*.js` means two globs; a comma inside braces or brackets does not. */
function splitGlobs(list: string): string[] {
  return (list.match(/(?:\\.|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^\]]*\]|[^,])+/g) ?? [])
    .map((glob) => glob.trim())
    .filter(Boolean);
}

/** `withContents`: naming a folder also names all that is in it, as a final slash always does. */
function globTest(globs: string[], folder: string, withContents: boolean): FileTest {
  const regex = globsToRegex(
    globs.flatMap((written) => {
      const bare = written.normalize().replace(/\/$/, "");
      const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
      if (written.endsWith("/")) return [`${glob}/**`];
      return withContents ? [glob, `${glob}/**`] : [glob];
    }),
  );
  return ({ path }) =>
    regex.test(path.normalize()) || (folder !== "" && regex.test(path.slice(folder.length + 1).normalize()));
}

function fileTypeTest(names: string[]): FileTest {
  const regex = globsToRegex(names.flatMap(globsOfType));
  return ({ path }) => regex.test(path.slice(path.lastIndexOf("/") + 1));
}

function globsOfType(written: string): string[] {
  const name = written.trim().toLowerCase();
  if (Object.hasOwn(fileTypes, name)) return fileTypes[name as keyof typeof fileTypes].split(" ");
  const close = Object.entries(fileTypes).flatMap(([type, globs]) =>
    type.startsWith(name) || globs.split(" ").includes(`*.${name}`) ? type : [],
  );
  const hint =
    close.length > 0
      ? `Try ${close.slice(0, 5).join(" or ")}.`
      : `Use one of ripgrep's names, such as ts, py, go, rust or cpp, or filePattern "*.${name.replace(/^\*?\./, "")}".`;
  throw new DowseError("bad_input", `Unknown fileType "${written}"`, hint);
}

let anyType: RegExp | undefined;

/** Whether ripgrep has a type for it, which it has for far more languages and formats than dowse can read. */
export function hasFileType(path: string): boolean {
  anyType ??= globsToRegex(Object.values(fileTypes).flatMap((globs) => globs.split(" ")));
  return anyType.test(path.slice(path.lastIndexOf("/") + 1));
}

function languageTest(name: string, root: string | undefined): FileTest {
  const language = findLanguage(name);
  if (!language) {
    throw new DowseError(
      "bad_input",
      `Unknown language "${name}"`,
      `Use one of: ${languages.map(({ id }) => id).join(", ")}.`,
    );
  }
  return (file) =>
    languageWithin(language, file.path, root === undefined ? undefined : languageOfFile(root, file)) !==
    undefined;
}
