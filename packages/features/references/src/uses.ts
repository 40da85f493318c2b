import { posix } from "node:path";
import { allOf, anyOf, type Needles, type ReferenceFact, readReferences, satisfies } from "@dowse/engine";
import { frontMatterOf, type Language, languageOfPath, modulePathOf } from "@dowse/languages";
import { columnAt } from "@dowse/sources";
import type { Kinship } from "./kinship.ts";
import { isFilePrivate } from "./names.ts";
import { hasWord, type Project, wordOffsets } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { type Declaration, familyOf, isConstructor, isMember, parentOf, type Unit } from "./unit.ts";
import { Classifier, type Doubt, type Relation, type Verdict } from "./verdict.ts";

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
}

export interface Uses {
  /** The files in which they were looked for. */
  units: Unit[];
  /** In no particular order. */
  uses: Use[];
  /** Uses of the same name that are shown to mean something else. */
  namesakes: Use[];
  /** Members of the same name that override or implement this one, or that it does. */
  relatives: { symbol: Declaration; relation: Relation }[];
}

/** A symbol, as its declarations. With none, every use of the name is possible. */
export interface Sought {
  name: string;
  declarations: readonly Declaration[];
}

/** Parses the files that mention any of these symbols, in one search. `usesOf` takes the result. */
export async function filesMentioning(project: Project, all: readonly Sought[]): Promise<Unit[]> {
  const shared = all.filter(
    ({ declarations }) => !declarations.some((one) => isConfined(one) || staysInFolder(one)),
  );
  const names = [...new Set(shared.map(({ name }) => name))];
  const families = new Set(shared.map(({ declarations: [one] }) => one && familyOf(one.unit.language)));
  if (names.length === 0) return [];
  const mentions = (text: string): boolean => names.some((name) => hasWord(text, name));
  return project.search(
    anyOf(names.map((text) => ({ text }))),
    mentions,
    families.size === 1 ? [...families][0] : undefined,
  );
}

/**
 * Every use of a symbol in the project, under its own name and under each alias that it is given. References, renames
 * and reviews all get their uses here, so a verdict is the same in each.
 */
export async function usesOf(project: Project, sought: Sought, mentioning?: readonly Unit[]): Promise<Uses> {
  const { name, declarations } = sought;
  const [first] = declarations;
  const family = first && familyOf(first.unit.language);
  const found =
    (first && (await filesNear(project, sought))) ?? mentioning ?? (await filesMentioning(project, [sought]));
  const units = [...new Set([...found, ...declarations.map(({ unit }) => unit)])].filter(
    (unit) => !family || familyOf(unit.language) === family,
  );
  if (!first) {
    const uses = units.flatMap((unit) => candidatesIn(project, unit, name));
    return {
      units,
      uses: uses.map((use) => ({ ...use, doubt: use.doubt ?? "undeclared name" })),
      namesakes: [],
      relatives: [],
    };
  }
  const result: Uses = { units, uses: [], namesakes: [], relatives: [] };
  const classifier = new Classifier(new Resolver(project), declarations);
  await new AliasSearch(project, classifier, name, result).run(units, family);
  if (isConstructor(first)) await addConstructions(project, first, result);

  const indirect = result.uses.filter(
    ({ doubt }) => doubt === "through a supertype" || doubt === "through a subtype",
  );
  const ties = await project.resolveEach(indirect, (use) => classifier.via(use.unit, use));
  for (const [index, use] of indirect.entries()) use.via = ties[index];

  const others = units.flatMap((unit) => unit.named(name)).filter((one) => !declarations.includes(one));
  const relations = await project.resolveEach(others, (other) => classifier.relationTo(other));
  result.relatives = others.flatMap((symbol, index) =>
    relations[index] ? [{ symbol, relation: relations[index] }] : [],
  );
  return result;
}

/** The other files that can use a symbol, if that is not all of them. */
async function filesNear(project: Project, { name, declarations }: Sought): Promise<Unit[] | undefined> {
  if (isConfined(declarations[0] as Declaration)) return [];
  if (!declarations.some(staysInFolder)) return undefined;
  const paths = new Set(declarations.flatMap(({ unit }) => project.neighboursOf(unit, name)));
  return project.include([...paths].filter((path) => hasWord(project.read(path) ?? "", name)));
}

export function staysInFolder({ name, unit }: Declaration): boolean {
  return unit.resolution.folderPrivate?.test(name) === true;
}

/** Nobody writes a constructor's name: its callers are those who make an instance. */
async function addConstructions(
  project: Project,
  { unit, parent, name }: Declaration,
  result: Uses,
): Promise<void> {
  const type = unit.at(parent);
  if (!type) return;
  const { uses } = await usesOf(project, { name: type.name, declarations: [type] });
  result.uses = result.uses
    .filter((use) => use.name !== type.name)
    .concat(uses.filter(({ kind }) => kind === "new" || kind === "call"));
  if (name === type.name) result.namesakes = [];
}

export function isConfined(symbol: Declaration): boolean {
  return (isFilePrivate(symbol) && !isMember(symbol) && symbol.parent === undefined) || isNested(symbol);
}

/** A local function cannot be named in another file, though a member of a local class or literal can. */
export function isNested(symbol: Declaration): boolean {
  return (
    symbol.local === true && ["function", "class"].includes(symbol.kind) && parentOf(symbol)?.kind !== "class"
  );
}

/** Classifies the uses of a name, then those of each other name that the symbol turns out to go by. */
class AliasSearch {
  private readonly done = new Set<string>();
  private readonly queue: [Unit, string][] = [];
  /** Names under which other files can import the symbol, with what such a file must mention. */
  private readonly published: [name: string, needles: Needles][] = [];
  private readonly known = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly classifier: Classifier,
    private readonly name: string,
    private readonly result: Uses,
  ) {}

  async run(units: readonly Unit[], family: string | undefined): Promise<void> {
    for (const unit of units) this.queue.push([unit, this.name]);
    const unrelated: Use[] = [];
    while (this.queue.length > 0) {
      const pairs = this.queue.splice(0).filter(([unit, name]) => isNew(this.done, `${unit.path}\0${name}`));
      await this.followImports(pairs);
      unrelated.push(
        ...(await this.classifyAll(pairs.flatMap(([unit, name]) => candidatesIn(this.project, unit, name)))),
      );
      if (this.queue.length > 0) continue;
      for (const [name, needles] of this.published.splice(0)) {
        const accept = (text: string): boolean =>
          satisfies(needles, (needle) =>
            needle.text === name ? hasWord(text, name) : text.includes(needle.text),
          );
        for (const unit of await this.project.search(needles, accept, family)) this.queue.push([unit, name]);
      }
    }
    this.classifier.escapes = this.result.uses.some(
      ({ site, kind, doubt, unit }) =>
        !doubt && (site === "shorthand" || (kind === "extends" && unit.resolution.embedsAsField)),
    );
    const own = unrelated.filter(({ name }) => name === this.name);
    this.result.namesakes = this.classifier.escapes ? await this.classifyAll(own) : own;
  }

  /** Keeps the uses that are or may be the symbol, and returns the rest. */
  private async classifyAll(candidates: Use[]): Promise<Use[]> {
    const verdicts = await this.project.resolveEach(
      candidates,
      (use): Verdict => use.doubt ?? this.classifier.verdict(use.unit, use),
    );
    return candidates.filter((use, index) => {
      const verdict = verdicts[index] as Verdict;
      // Under another name, only a use that leads to the symbol, or along a broken import of it, counts.
      const isLead = verdict === "resolved" || verdict === "macro argument" || use.site === "alias";
      if (verdict === "namesake" || (use.name !== this.name && !isLead && !this.isAliasIn(use))) return true;
      this.result.uses.push({ ...use, doubt: verdict === "resolved" ? undefined : verdict });
      return false;
    });
  }

  private isAliasIn({ unit, name, receiver }: Use): boolean {
    return (
      receiver === undefined && unit.imports.some(({ as, name: taken }) => as === name && taken === this.name)
    );
  }

  private async followImports(pairs: [Unit, string][]): Promise<void> {
    const renaming = pairs.flatMap(([unit, name]) => {
      // `const { name: other } = …`, and `const other = require(…)`.
      const receivers = unit.facts.references?.receivers ?? [];
      const isTaken = (chain = ""): boolean =>
        chain.endsWith(` .${name}`) || (name === "default" && /^"\S*$/.test(chain));
      for (const use of receivers.some(isTaken) ? readReferences(unit.facts.references) : []) {
        if (use.site === "alias" && isTaken(use.receiver)) this.queue.push([unit, use.name]);
      }
      return unit.imports
        .filter((fact) => fact.as !== undefined && (fact.name === name || (name === "default" && !fact.name)))
        .filter((fact) => fact.as !== name || name === "default")
        .map((fact) => ({ unit, fact }));
    });
    const verdicts = await this.project.resolveEach(renaming, ({ unit, fact }) =>
      this.classifier.ofImport(unit, fact),
    );
    for (const [index, { unit, fact }] of renaming.entries()) {
      const alias = fact.as as string;
      const verdict = verdicts[index];
      if (verdict === "namesake" || (verdict !== "resolved" && fact.name !== this.name)) continue;
      if (fact.exported !== "only") this.queue.push([unit, alias]);
      if (fact.name === "default" && alias !== "default") this.addImportSite(unit, alias, fact.line);
      if (verdict === "resolved") await this.publish(unit, alias, fact.exported !== undefined);
    }
  }

  /** A default import names only its own binding, so no reference was recorded there. */
  private addImportSite(unit: Unit, alias: string, line: number): void {
    const [site] = textMatches(this.project, unit, alias).filter((use) => use.line === line);
    if (site) this.result.uses.push({ ...site, kind: "import", site: "alias", doubt: undefined });
  }

  private async publish(unit: Unit, alias: string, isExplicit: boolean): Promise<void> {
    if (alias === "default") {
      const spellings = await this.project.resolve(() =>
        this.project.finderFor(unit)?.spellings?.(unit.path),
      );
      if (spellings && isNew(this.known, `\0${unit.path}`))
        this.published.push([alias, anyOf(spellings.map((text) => ({ text })))]);
    } else if (isExplicit) {
      if (isNew(this.known, alias)) this.published.push([alias, { text: alias }]);
    } else if (
      unit.resolution.importsAreExported &&
      alias.length > 2 &&
      isNew(this.known, `${alias}\0${unit.path}`)
    ) {
      // Whoever takes it from here names this module. A name like `_` is a file's own shorthand.
      const module = modulePathOf(unit.path);
      // One that stands for its folder can be reached by a path that does not name it.
      const isNamed = posix.basename(module) === posix.parse(unit.path).name && module.includes("/");
      const needles = [alias, ...(isNamed ? [posix.basename(module)] : [])].map((text) => ({ text }));
      this.published.push([alias, allOf(needles)]);
    }
  }
}

/** Adds the key, and says whether it was missing. */
function isNew(seen: Set<string>, key: string): boolean {
  if (seen.has(key)) return false;
  seen.add(key);
  return true;
}

function candidatesIn(project: Project, unit: Unit, name: string): Use[] {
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
function textMatchesInParseErrors(project: Project, unit: Unit, name: string, known: readonly Use[]): Use[] {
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
function inTemplate(project: Project, unit: Unit, name: string): Use[] {
  const blank = (element: string): string => element.replace(/[^\n]/gu, " ");
  const text = project.read(unit.path) ?? "";
  const { end = 0 } = frontMatterOf(languageOfPath(unit.path) as Language, text) ?? {};
  const markup = text.slice(end).replace(/<(script|style)\b[^>]*(?<!\/)>[\s\S]*?<\/\1>/g, blank);
  return textMatches(project, unit, name, blank(text.slice(0, end)) + markup);
}

/** With no grammar, every place where the word stands, apart from its declarations, may be a use. */
export function textMatches(
  project: Project,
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
