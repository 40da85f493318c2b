import type { ImportFact } from "@dowse/engine";
import type { ModuleFinder, ProjectFiles } from "./resolution.ts";

/** What a package in this language offers to the code that depends on it, and how its functions are called. */
export interface ApiRules {
  /** Of a package's files, those that its users see. Default: all. */
  describing?(paths: readonly string[]): readonly string[];
  /** The modules that users are meant to import, the main one first. Default, or with none: as `sees` groups files. */
  entryPoints?(files: ProjectFiles, modules: ModuleFinder): EntryPoint[];
  /** Paths of files that other packages cannot use. */
  internalFiles?: RegExp;
  /** Other packages can use a member unless it says otherwise. */
  membersArePublic?: boolean;
  /** A signature that keeps a symbol from other packages, though it counts as exported. */
  restricted?: RegExp;
  /** Whether a file offers an import to other packages, where `ImportFact.exported` does not tell. */
  passesOn?(fact: ImportFact, path: string, lines: readonly string[]): boolean;
  /** The names that a file lists as all that it offers, if it has such a list. */
  listedNames?(text: string): string[] | undefined;
  /** The member that answers for any name that its owner lacks. */
  catchAll?: string;
  /** A compiler checks types and privacy, so a change to either can break a user. */
  isChecked?: boolean;
  /** Types that take any value. */
  anyTypes?: readonly string[];
  /** Tested on the whole declaration of an interface's member: whoever implements the interface must have it. */
  required?: RegExp;
  /** `items` stand between the commas of a declaration's list, and `head` before it. The receiver is left out. */
  parameters?(items: string[], declaration: { kind: string; head: string }): Parameter[];
  /** Its first group is the name. */
  keywordArgument?: RegExp;
  /** An argument that stands for any number of them. */
  spread?: RegExp;
  /** Text whose brackets and commas mean nothing: strings, comments, and the parameters of a closure. */
  opaque?: RegExp;
}

export interface EntryPoint {
  /** As an import writes it. */
  name: string;
  file: string;
}

export interface Parameter {
  name: string;
  type: string;
  by: "position" | "name" | "either";
  optional?: boolean;
  /** It takes any number of arguments. */
  rest?: boolean;
}

export const C_LIKE_OPAQUE: RegExp =
  /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/;

/** The parts of `name: type = default`, where the last two may be absent. */
export function splitParameter(item: string): { name: string; type: string; hasDefault: boolean } {
  // What brackets hold is blanked, so that only the parameter's own `:` and `=` are found.
  let outline = item.replaceAll("=>", "  ");
  for (let last = ""; last !== outline; ) {
    last = outline;
    outline = outline.replace(/[([{<][^()[\]{}<>]*[)\]}>]/g, (group) => " ".repeat(group.length));
  }
  const equals = outline.includes("=") ? outline.indexOf("=") : item.length;
  const colon = outline.slice(0, equals).includes(":") ? outline.indexOf(":") : equals;
  return {
    name: item.slice(0, colon).trim(),
    type: item.slice(colon + 1, equals).trim(),
    hasDefault: equals < item.length,
  };
}
