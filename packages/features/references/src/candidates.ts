// The places in a file that may use a name, before any is classified.
import { type Needle, type ReferenceFact, readReferences } from "@dowse/engine";
import { frontMatterOf, type Language, languageOfPath, languages, type Spelling } from "@dowse/languages";
import { factRules } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import { columnAt, compareFiles } from "@dowse/sources";
import type { Kinship } from "./kinship.ts";
import type { Codebase } from "./project.ts";
import type { Ruling } from "./rulings.ts";
import { type Declaration, isInFamily, type Unit } from "./unit.ts";
import type { Doubt } from "./verdict.ts";
import { findWords, hasWord, wordOffsets } from "./words.ts";

const IN_COMMENT = /^\s*(\*|# )|\/[/*]/;
/** A longer line is minified, and has no comments. */
const COMMENT_REACH = 1_000;
/** A bundle that is too large to parse can hold a name 100,000 times, and the answer is incomplete anyway. */
const MAX_IN_SKIPPED_FILE = 1_000;

/** A place where a symbol is, or may be, used. `name` is as written there, which an alias makes different. */
export interface Use extends ReferenceFact {
  unit: Unit;
  /** Absent when it is shown to be this very declaration. */
  doubt?: Doubt | undefined;
  /** It is shown to be the same member, named through a relative. `doubt` stays, as another body may be what runs. */
  via?: Kinship | undefined;
  /** Set if a language server decided it. */
  ruling?: Ruling | undefined;
  /** Set if `name` is another spelling of the symbol's own. */
  spelling?: Spelling | undefined;
}

type PlaceInUnit = Pick<Use, "unit" | "line" | "column">;

/** In result order. */
export function comparePlaces(a: PlaceInUnit, b: PlaceInUnit): number {
  return compareFiles(a.unit.file, b.unit.file) || a.line - b.line || a.column - b.column;
}

export function placeKey({ unit, line, column }: PlaceInUnit): string {
  return `${line}:${column}:${unit.path}`;
}

export function candidatesIn(project: Codebase, unit: Unit, name: string): Use[] {
  const { references, heuristic } = unit.facts;
  if (!references && project.wasSkipped(unit.path))
    return textMatches(project, unit, name).slice(0, MAX_IN_SKIPPED_FILE);
  if (!references) return heuristic ? textMatches(project, unit, name) : [];
  const uses = readReferences(references, name).map((reference) => ({ ...reference, unit }));
  const isComponent = languageOfPath(unit.path)?.embeds !== undefined;
  return [
    ...uses,
    ...(isComponent ? inTemplate(project, unit, name) : textMatchesInParseErrors(project, unit, name, uses)),
  ];
}

/** Where the parser lost its way, code may have been taken for a string or a comment. */
function textMatchesInParseErrors(project: Codebase, unit: Unit, name: string, known: readonly Use[]): Use[] {
  const lost = unit.facts.regions?.filter(([, , isLost]) => isLost) ?? [];
  if (lost.length === 0) return [];
  const lines = project.read(unit.path)?.split("\n") ?? [];
  const seen = new Set(known.map(({ line }) => line));
  return textMatches(project, unit, name).filter(
    ({ line, column, kind }) =>
      kind === "call" &&
      !seen.has(line) &&
      lost.some(([first, last]) => first <= line && line <= last) &&
      !IN_COMMENT.test(lines[line - 1]?.slice(0, Math.min(column, COMMENT_REACH)) ?? ""),
  );
}

/** Only a component's scripts are parsed, and its template can use whatever they declare or import. */
function inTemplate(project: Codebase, unit: Unit, name: string): Use[] {
  const blank = (element: string): string => element.replace(/[^\n]/gu, " ");
  const text = project.read(unit.path) ?? "";
  const { end = 0 } = frontMatterOf(languageOfPath(unit.path) as Language, text) ?? {};
  const markup = text.slice(end).replace(/<(script|style)\b[^>]*(?<!\/)>[\s\S]*?<\/\1>/g, blank);
  return textMatches(project, unit, name, blank(text.slice(0, end)) + markup);
}

/** With no grammar, every place where the word stands, apart from its declarations, may be a use. */
export function textMatches(
  project: Codebase,
  unit: Unit,
  name: string,
  content = project.read(unit.path),
): Use[] {
  return (content ?? "").split("\n").flatMap((text, index) => {
    const line = index + 1;
    const offsets = [...wordOffsets(text, name)].slice(
      unit.named(name).some(({ nameLine }) => nameLine === line) ? 1 : 0,
    );
    if (offsets.length === 0) return [];
    const scope = unit.symbols.findLast((one) => one.line <= line && line <= one.endLine)?.index;
    let [column, counted] = [1, 0];
    return offsets.map((offset): Use => {
      // Counted on from the last word, since one line may hold megabytes.
      column += columnAt(text, counted, offset) - 1;
      counted = offset;
      const kind = /^\s*\(/.test(text.slice(offset + name.length)) ? "call" : "read";
      return { unit, name, line, column, kind, site: "plain", scope, doubt: "text match" };
    });
  });
}

/** The strings that the language takes for code, as in `x["add"]` or `"{LIMIT}"`. Few files have any, so they are not stored. */
export async function quotedCandidates(
  project: Codebase,
  units: readonly Unit[],
  name: string,
): Promise<Use[]> {
  if (!project.readsStrings) return [];
  const word = escapeRegex(name);
  const mayBeQuoted = new RegExp(`["']${word}["']|\\.${word}["']|"[^"\\n]{0,200}\\{${word}[}:]`);
  const holders = units
    .filter(({ language, facts }) => facts.references && factRules[language]?.quoted)
    .map((unit) => ({ unit, path: unit.path, text: project.read(unit.path) ?? "" }))
    .filter(({ text }) => mayBeQuoted.test(text));
  if (holders.length === 0 || project.timeLimit?.isSpent) return [];
  const words = await findWords(project.request, holders, name);
  return holders.flatMap(({ unit, path, text }) =>
    (words.get(path) ?? []).flatMap(({ mention, line, column, offset }): Use | [] => {
      if (mention?.kind !== "quoted") return [];
      const kind = /^["'][\])]\(/.test(text.slice(offset + name.length, offset + name.length + 3))
        ? "call"
        : "read";
      const place = { unit, name, line, column, kind, site: "plain" } as const;
      return mention.reference ? { ...place, ...mention.reference } : { ...place, doubt: "text match" };
    }),
  );
}

interface OtherSpelling extends Needle {
  language: Language;
  spelling: Spelling;
}

/** How the languages that can use a symbol may write it, apart from its own name. */
export function otherSpellingsOf({ name, kind, unit }: Declaration): OtherSpelling[] {
  return languages.flatMap((language) =>
    (language.spellings ?? []).flatMap((spelling) => {
      const text = isInFamily(language, unit.family)
        ? spelling.spell({ name, kind, language: unit.language })
        : undefined;
      const { ignoreCase } = spelling;
      return text && (text !== name || ignoreCase)
        ? { text, ...(ignoreCase && { ignoreCase }), language, spelling }
        : [];
    }),
  );
}

export function holdsSpelling(text: string, path: string, other: OtherSpelling): boolean {
  if (languageOfPath(path) !== other.language) return false;
  return other.ignoreCase ? hasWord(text.toLowerCase(), other.text.toLowerCase()) : hasWord(text, other.text);
}

export function spelledCandidates(project: Codebase, units: readonly Unit[], symbol: Declaration): Use[] {
  return otherSpellingsOf(symbol).flatMap(({ text, ignoreCase, language, spelling }) => {
    const namesIn = ({ facts }: Unit): string[] =>
      ignoreCase
        ? (facts.references?.names ?? []).filter(
            (one) => one !== symbol.name && one.toLowerCase() === text.toLowerCase(),
          )
        : [text];
    const fits = (use: Use): boolean => {
      const { before, after } = project.around(use);
      // As text, `$name` has been found under `name`, and `price-tag` is not `price-tag-list`.
      if (use.doubt && (hasWord(text, symbol.name) || after.startsWith("-"))) return false;
      return spelling.after?.test(before) ?? true;
    };
    return units
      .filter(({ path }) => languageOfPath(path) === language)
      .flatMap((unit) => namesIn(unit).flatMap((name) => candidatesIn(project, unit, name)))
      .filter(fits)
      .map((use) => ({ ...use, spelling }));
  });
}
