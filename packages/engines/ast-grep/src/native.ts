import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { parse as parseNative, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { languages } from "@dowse/languages";
import { locateGrammar, type Registration } from "./grammars.ts";

/** The addon's names for each language's grammar: one for each of its sigils, which it fixes at registration. */
const names = new Map<string, string[]>();

/** A tree takes many times the memory of its text. */
const COLLECT_AFTER_CHARACTERS = 2 ** 20;
let uncollected = 0;
let collect: (() => void) | undefined;

export const dataDir: string = process.argv[3] ?? "";

/** The addon aborts the process if it cannot load one of them. */
export function registerGrammars(ids: readonly string[]): void {
  const registrations: Record<string, Registration> = {};
  for (const language of languages.filter(({ id }) => ids.includes(id))) {
    const { id, grammar, patterns } = language;
    if (grammar && "builtIn" in grammar) names.set(id, [grammar.builtIn]);
    const registration = locateGrammar(language, dataDir)?.registration;
    if (!registration) continue;
    const spellings = (patterns?.sigils ?? ["$"]).map((expandoChar, index) => {
      registrations[`${id}${index}`] = { ...registration, expandoChar };
      return `${id}${index}`;
    });
    names.set(id, spellings);
  }
  registerDynamicLanguage(registrations);
}

export function loadedGrammars(): Set<string> {
  return new Set(names.keys());
}

/** The root node of `text`, whose indices and columns are UTF-16 units. Patterns run on it use that sigil. */
export function parse(language: string, text: string, sigilIndex = 0): SgNode {
  const name = names.get(language)?.[sigilIndex];
  if (!name) throw new Error(`no ${language} grammar is loaded`);
  uncollected += text.length;
  return parseNative(name, text).root();
}

/** V8 cannot see how large a tree is, so left alone it lets hundreds of megabytes of them pile up. Call between files. */
export function freeTrees(): void {
  if (uncollected < COLLECT_AFTER_CHARACTERS) return;
  uncollected = 0;
  // Not on the command line, where any V8 flag slows every start by voiding Node's compiled code.
  if (!collect) setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc") as () => void;
  collect();
}
