import { excerpt } from "@dowse/core";
import { languageOfPath } from "@dowse/languages";
import { familyOf, type Unit } from "@dowse/references";
import { isInDocument } from "@dowse/symbols";
import type { Leftover } from "../replace-operation.ts";
import type { Family } from "./family.ts";
import { isAlias } from "./sites.ts";
import { keyOf, type Word } from "./words.ts";

/** Those likeliest to break the code come first, and so survive when a reply is cut. */
const URGENCY: Leftover["kind"][] = ["possible", "other", "string", "comment", "docs"];
const LINE_LENGTH = 120;

/** Sorts the occurrences of a name that were not renamed into those shown to be something else, and the rest. */
export class Leftovers {
  private readonly found: Leftover[] = [];
  private readonly verdicts = new Map<string, "possible" | "settled">();

  constructor(private readonly family: Family) {
    const { uses, namesakes, relatives, name } = family;
    for (const use of namesakes) this.verdicts.set(`${use.unit.path}:${keyOf(use)}`, "settled");
    for (const use of uses.filter((one) => one.name === name))
      this.verdicts.set(
        `${use.unit.path}:${keyOf(use)}`,
        isAlias(use) && !use.doubt ? "settled" : "possible",
      );
    for (const { symbol } of relatives)
      this.verdicts.set(`${symbol.unit.path}:${symbol.nameLine}:${symbol.nameColumn}`, "possible");
  }

  /** `unit` is absent for a file in which references were not resolved. */
  add(path: string, text: string, words: readonly Word[], unit: Unit | undefined, edited: boolean): void {
    const { project, declarations, name, isMember } = this.family;
    const lines = words.length > 0 ? text.split("\n") : [];
    const declared = new Map(unit?.named(name).map((one) => [`${one.nameLine}:${one.nameColumn}`, one]));
    const language = languageOfPath(path);
    const isDocument = language ? language.prose : /\.(rst|txt|adoc|mdx)$|(^|\/)[A-Z]+$/.test(path);
    const kindOf = (word: Word): Leftover["kind"] | undefined => {
      const verdict = this.verdicts.get(`${path}:${keyOf(word)}`);
      if (verdict) return verdict === "possible" ? verdict : undefined;
      const other = declared.get(keyOf(word));
      if (other) return declarations.includes(other) ? "possible" : undefined;
      if (isDocument) return "docs";
      if (word.within !== "code") return word.within;
      // In a file with no reference to it, a name that the facts leave out is a local variable, or else a key.
      return !unit || edited || (isMember && standsAsKey(text, word.offset, name)) ? "other" : undefined;
    };
    for (const word of words) {
      const { line, column } = word;
      const kind = kindOf(word);
      if (kind)
        this.found.push({
          path: project.source.shown(path),
          line,
          column,
          kind,
          text: excerpt(lines[line - 1] ?? "", LINE_LENGTH, column - 1).trim(),
        });
    }
  }

  list(): Leftover[] {
    const home = familyOf(this.family.declarations[0].unit.language);
    const rank = ({ kind, path }: Leftover): number => {
      const { id = "", embeds = [] } = languageOfPath(path) ?? {};
      const isForeign =
        id !== "" && !isInDocument(path) && ![id, ...embeds].some((one) => familyOf(one) === home);
      // Code in another language seldom means this symbol, however often it has the name.
      return kind === "other" && isForeign ? URGENCY.length : URGENCY.indexOf(kind);
    };
    return this.found.toSorted((a, b) => rank(a) - rank(b));
  }
}

function standsAsKey(text: string, offset: number, name: string): boolean {
  const [before, after] = [
    text.slice(Math.max(0, offset - 80), offset),
    text.slice(offset + name.length, offset + name.length + 3),
  ];
  return /[{,;.]\s*$/.test(before) || /^\??[:=]/.test(after);
}
