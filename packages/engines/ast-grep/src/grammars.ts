import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { messageOf } from "@dowse/base";
import { findLanguage, type Language, languages } from "@dowse/languages";

export interface GrammarState {
  /** The language's id, which is also the name of its pack. */
  language: string;
  title: string;
  /** For a grammar pack: the `name@version` to install with npm in `grammarPackFolder`. */
  pack?: string;
  /** "broken" is installed but unusable, for the `reason` given. */
  state: "ready" | "missing" | "broken";
  version?: string;
  path?: string;
  reason?: string;
}

/** What `registerDynamicLanguage` takes. */
export interface Registration {
  libraryPath: string;
  extensions: string[];
  languageSymbol?: string;
  expandoChar?: string;
}

const require = createRequire(import.meta.url);

/** The npm prefix of the grammar packs: each lies in its `node_modules`. */
export function grammarPackFolder(dataDir: string): string {
  return join(dataDir, "grammars");
}

/** Every language that has a grammar, installed or not. Loads no native code. */
export function listGrammars(dataDir: string): GrammarState[] {
  return languages.flatMap((language) => locateGrammar(language, dataDir)?.state ?? []);
}

export function locateGrammar(
  { id, title, grammar }: Language,
  dataDir: string,
): { state: GrammarState; registration?: Registration } | undefined {
  if (!grammar) return undefined;
  const { package: name, packVersion } = "builtIn" in grammar ? { package: "@ast-grep/napi" } : grammar;
  const known = { language: id, title, ...(packVersion && { pack: `${name}@${packVersion}` }) };
  // A pack is looked for in one folder only: Node's own search could find one in the project being searched.
  const path = packVersion ? packPath(dataDir, name) : dependencyFolder(name);
  if (!path || !existsSync(join(path, "package.json"))) return { state: { ...known, state: "missing" } };
  try {
    const { version } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
    const state: GrammarState = { ...known, state: "ready", version, path };
    if ("builtIn" in grammar) return { state };
    const registration: Registration = { ...require(path) };
    if (!existsSync(registration.libraryPath)) throw new Error(`${registration.libraryPath} is missing`);
    return { state, registration };
  } catch (error) {
    return { state: { ...known, state: "broken", path, reason: messageOf(error).split("\n")[0] } };
  }
}

/** Changes whenever a pack is installed, replaced or removed. */
export function installedPacks(dataDir: string): string {
  return languages.map((language) => installedPack(dataDir, language)).join();
}

/** The same for one language. Empty if it has no pack installed. */
export function installedPack(dataDir: string, { grammar }: Language): string {
  if (!grammar || !("packVersion" in grammar)) return "";
  const manifest = join(packPath(dataDir, grammar.package), "package.json");
  return existsSync(manifest) ? String(statSync(manifest).ctimeMs) : "";
}

/** What to tell a user whose files cannot be parsed: in one phrase for a skipped file, and in parts for an error. */
export function missingGrammar(id: string): { reason: string; problem: string; hint: string } {
  const { title = id, grammar } = findLanguage(id) ?? {};
  const problem = `no ${title} grammar is installed`;
  const command = grammar && "packVersion" in grammar ? `dowse engines install ${id}` : "dowse doctor";
  if (grammar) return { problem, reason: `${problem} (run \`${command}\`)`, hint: `Run \`${command}\`.` };
  const hint =
    "Search it as text. The ast-grep program adds a few languages: `dowse engines install ast-grep`.";
  return { problem, reason: `dowse has no ${title} grammar`, hint };
}

export function addonVersion(): string {
  return require("@ast-grep/napi/package.json").version;
}

function packPath(dataDir: string, name: string): string {
  return join(grammarPackFolder(dataDir), "node_modules", name);
}

function dependencyFolder(name: string): string | undefined {
  try {
    return dirname(require.resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
