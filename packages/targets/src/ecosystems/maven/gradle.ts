// A Gradle build is a program, which dowse never runs. This reads the forms in which builds ordinarily name a
// dependency, in Groovy and in Kotlin.
import { basename, join } from "node:path";
import { foldersUp, type Project } from "../../project.ts";
import { parseToml } from "../ecosystem.ts";
import type { Build, Declared, PomRepository } from "./pom.ts";

const STRING = String.raw`(?:"(?:\$\{[^}\n]*\}|[^"\n])*"|'[^'\n]*')`;
/** A string, or the name of a variable. */
const VALUE = String.raw`(${STRING}|[\w.]+)`;
const COMMENT = new RegExp(String.raw`(${STRING})|//.*|/\*[\s\S]*?\*/`, "g");
const ASSIGNMENT = new RegExp(
  String.raw`(\w+)["']?(?:\]?\s*(?:: *String *)?[=:]|\s+by\s+extra\s*\(|(?<=set\(["']\w+["']),)\s*(${STRING})`,
  "g",
);
const STRING_FORM = new RegExp(String.raw`(\w*)[\s(]*(${STRING})(?:\s*\+\s*([\w.]+))?`, "g");
const MAP_FORM = new RegExp(
  String.raw`(\w+)[\s(]+((?:(?:group|name|version)\s*[:=]\s*${VALUE}\s*,?\s*){2,3})`,
  "g",
);
const MAP_ENTRY = new RegExp(String.raw`(\w+)\s*[:=]\s*${VALUE}`, "g");
/** A repository, up to its block if it has one. Its address is its argument, or else is set in the block. */
const REPOSITORY = /\bmaven\s*(?:\(((?:[^()]|\([^()]*\))*)\)\s*\{?|\{)/g;
const ADDRESS = new RegExp(String.raw`\b(?:url|setUrl)\b[\s=(]*(?:(?:uri|URI)\s*\()?${VALUE}`);
const GROUP_FILTER = new RegExp(String.raw`\binclude(?:Group|Module|Version)(\w*)[\s(]*(${STRING})`, "g");
const GROUP = new RegExp(String.raw`(?:^|[{;])\s*(?:project\.)?group[ =]+${VALUE}[ \t]*(?:$|[};])`, "m");
const PROJECT_NAME = new RegExp(String.raw`\brootProject\.name\s*=\s*(${STRING})`);
/** Plug-ins come from, and releases go to, repositories that give the project no dependency. */
const OTHER_BLOCKS = /\b(?:buildscript|pluginManagement|publishing)\s*\{/g;
const IMPORTS = ["platform", "enforcedPlatform", "mavenBom"];

type CatalogVersion = string | { ref?: string; strictly?: string; require?: string; prefer?: string };

interface Catalog {
  versions?: Record<string, CatalogVersion>;
  libraries?: Record<
    string,
    string | { module?: string; group?: string; name?: string; version?: CatalogVersion }
  >;
}

export async function readGradleBuild(folder: string, project: Project): Promise<Build | undefined> {
  const scripts: { origin: string; code: string; isOwn: boolean }[] = [];
  const variables = new Map<string, string>();
  const settings = new Map<string, string>();
  // Outermost first, so that a nearer value wins.
  for (const above of foldersUp(folder).reverse()) {
    const properties = (await project.read(join(above, "gradle.properties"), String)) ?? "";
    for (const [, key = "", value = ""] of properties.matchAll(/^ *([\w.-]+) *[=:] *(.*?) *$/gm)) {
      variables.set(key, value);
      settings.set(key, value);
    }
    for (const name of ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"]) {
      const code = await project.read(join(above, name), withoutComments);
      if (code === undefined) continue;
      // Builds often keep a map of versions and a map of dependencies, with the same keys.
      for (const [, key = "", value = ""] of code.matchAll(ASSIGNMENT))
        if (!/^.[\w.-]+:[\w.-]+:/.test(value)) variables.set(key, value.slice(1, -1));
      scripts.push({ origin: join(above, name), code: withoutOtherBlocks(code), isOwn: above === folder });
    }
  }
  const catalog = await project.nearest(folder, "gradle/libs.versions.toml", parseToml<Catalog>);
  if (scripts.length === 0 && !catalog) return undefined;

  // `rootProject.ext.x`, `versions.x` and `property("x")` all end in the variable's name.
  const lookUp = (expression: string): string => {
    const key = /([\w.-]+)\W*$/.exec(expression)?.[1] ?? "";
    return variables.get(key) ?? variables.get(key.split(".").at(-1) ?? "") ?? "$";
  };
  const evaluate = (value: string): string =>
    /^["']/.test(value) ? value.slice(1, -1).replace(/\$\{[^}]*\}|\$\w+(\.\w+)*/g, lookUp) : lookUp(value);

  const build: Build = { dependencies: [], managed: [], imports: [], repositories: [] };
  const add = (word: string, declared: Declared, isOwn: boolean): void => {
    if (IMPORTS.includes(word)) build.imports.push(declared);
    // What is forced holds whatever is declared.
    else if (word === "force") build.dependencies.unshift(declared);
    // A script above may declare it for all projects, or for itself alone.
    else if (word !== "exclude") (isOwn ? build.dependencies : build.managed).push(declared);
  };
  for (const { origin, code, isOwn } of scripts.toReversed()) {
    for (const [, word = "", text = "", appended] of code.matchAll(STRING_FORM)) {
      const declared = coordinates(evaluate(text) + (appended ? lookUp(appended) : ""), origin);
      if (declared) add(word, declared, isOwn);
    }
    for (const [, word = "", entries = ""] of code.matchAll(MAP_FORM)) {
      const map = Object.fromEntries(
        [...entries.matchAll(MAP_ENTRY)].map(([, key, value = ""]) => [key, evaluate(value)]),
      );
      if (map.group && map.name)
        add(word, { name: `${map.group}:${map.name}`, version: map.version, origin }, isOwn);
    }
    build.repositories.push(...repositoriesIn(code, evaluate));
  }
  const ownCode = scripts.flatMap(({ code, isOwn }) => (isOwn ? code : [])).join("\n");
  const group =
    scripts.map(({ code }) => GROUP.exec(code)?.[1]).findLast(Boolean) ?? `"${settings.get("group") ?? ""}"`;
  if (ownCode) {
    const artifact = PROJECT_NAME.exec(ownCode)?.[1]?.slice(1, -1) ?? basename(folder);
    build.own = { name: `${evaluate(group)}:${artifact}`, origin: folder };
  }
  for (const [alias, declared] of catalog ? librariesIn(catalog.content, catalog.path) : []) {
    const accessor = alias.replace(/[^a-z\d]/gi, "\\.");
    const use = new RegExp(String.raw`(\w*)[\s(]*\blibs\.${accessor}(?![\w.])`).exec(ownCode);
    add(use?.[1] ?? "", declared, use !== null);
  }
  return build;
}

/** What Gradle resolved, if the build locks its dependencies. */
export async function readGradleLock(folder: string, project: Project): Promise<Declared[]> {
  const origin = join(folder, "gradle.lockfile");
  const lines = ((await project.read(origin, String)) ?? "").split("\n");
  // One module can have a version for each configuration, and the main code's matters most.
  const isMain = (line: string): number => Number(/[=,]compileClasspath/.test(line));
  return lines
    .sort((a, b) => isMain(b) - isMain(a))
    .flatMap((line) => coordinates(line.split("=")[0] ?? "", origin) ?? []);
}

function coordinates(text: string, origin: string): Declared | undefined {
  const [, name, version] = /^([\w.-]+:[\w.-]+)(?::([^:@!\s]*)\S*)?$/.exec(text) ?? [];
  return name ? { name, version: version || undefined, origin } : undefined;
}

function librariesIn({ versions = {}, libraries = {} }: Catalog, origin: string): [string, Declared][] {
  const textOf = (version: CatalogVersion | undefined): string | undefined =>
    typeof version === "object" ? (version.prefer ?? version.strictly ?? version.require) : version;
  return Object.entries(libraries).flatMap(([alias, library]): [string, Declared][] => {
    if (typeof library === "string")
      return [[alias, coordinates(library, origin) ?? { name: library, origin }]];
    const { module, group, name, version } = library;
    const given = typeof version === "object" && version.ref ? versions[version.ref] : version;
    return [[alias, { name: module ?? `${group}:${name}`, version: textOf(given), origin }]];
  });
}

function withoutComments(text: string): string {
  return text.replace(COMMENT, "$1");
}

function repositoriesIn(code: string, evaluate: (value: string) => string): PomRepository[] {
  return [...code.matchAll(REPOSITORY)].map(({ index, 0: opening, 1: argument = "" }) => {
    const from = index + opening.length;
    const text = opening + (opening.endsWith("{") ? code.slice(from, endOfBlock(code, from)) : "");
    const written = (ADDRESS.exec(text) ?? ADDRESS.exec(`url ${argument}`))?.[1] ?? "";
    const url = evaluate(written);
    const groups = [...text.matchAll(GROUP_FILTER)].map(([, kind, value = ""]) => {
      // Of a regular expression, only the plain text at its start is relied on.
      const start = /^[\w.-]*/.exec(evaluate(value).replace(/\\+\./g, "."))?.[0] ?? "";
      return new RegExp(kind === "" ? `^${start}$` : `^${start.replace(/\.+$/, "")}`);
    });
    return {
      url: url.startsWith("$") ? "a repository whose address the build computes" : url,
      ...(groups.length > 0 && { groups }),
    };
  });
}

function withoutOtherBlocks(code: string): string {
  let [kept, from] = ["", 0];
  for (const { index, 0: opening } of code.matchAll(OTHER_BLOCKS)) {
    if (index < from) continue;
    kept += code.slice(from, index);
    from = endOfBlock(code, index + opening.length);
  }
  return kept + code.slice(from);
}

/** Just after the brace that closes the block whose body starts at `from`. */
function endOfBlock(code: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0 && at < code.length; at++)
    depth += Number(code[at] === "{") - Number(code[at] === "}");
  return at;
}
