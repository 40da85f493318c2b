import { posix } from "node:path";
import { allOf, type Needles, readReferences, satisfies } from "@dowse/engine";
import { modulePathOf } from "@dowse/languages";
import { candidatesIn, quotedCandidates, textMatches, type Use } from "./candidates.ts";
import type { Codebase } from "./project.ts";
import type { Unit } from "./unit.ts";
import type { Uses } from "./uses.ts";
import type { Classifier } from "./verdict.ts";
import { doubtOfUncertain, type UseVerdict } from "./verdict.ts";
import { anyText, hasWord } from "./words.ts";

/** Classifies the uses of a name, then those of each other name that the symbol turns out to go by. */
export class AliasSearch {
  private readonly done = new Set<string>();
  private readonly queue: [Unit, string][] = [];
  /** Names under which other files can import the symbol, with what such a file must mention. */
  private readonly published: [name: string, needles: Needles][] = [];
  private readonly known = new Set<string>();

  constructor(
    private readonly project: Codebase,
    private readonly classifier: Classifier,
    private readonly name: string,
    private readonly result: Uses,
  ) {}

  async run(units: readonly Unit[], family: string | undefined): Promise<void> {
    for (const unit of units) this.queue.push([unit, this.name]);
    const unrelated = await this.classifyAll(await quotedCandidates(this.project, units, this.name));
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
      (use): UseVerdict => use.doubt ?? this.classifier.verdict(use.unit, use),
    );
    return candidates.filter((use, index) => {
      const verdict = verdicts[index] as UseVerdict;
      // Under another name, only a use that leads to the symbol, or along a broken import of it, counts.
      const isLead =
        verdict === "resolved" ||
        (use.uncertain && verdict === doubtOfUncertain(use.unit)) ||
        use.site === "alias";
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
      // `const { name: other } = …`, `const other = name` and `const other = require(…)`.
      const receivers = unit.facts.references?.receivers ?? [];
      const isTaken = (chain = ""): boolean =>
        chain === name || chain.endsWith(` .${name}`) || (name === "default" && /^"\S*$/.test(chain));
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
      if (spellings && isNew(this.known, `\0${unit.path}`)) this.published.push([alias, anyText(spellings)]);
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
