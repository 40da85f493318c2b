import { excerpt, type Request } from "@dowse/core";
import { CALLABLE_KINDS, readReferences } from "@dowse/engine";
import {
  type Declaration,
  filesMentioning,
  isCall,
  Project,
  parentOf,
  partsOf,
  Resolver,
  type Sought,
  type Use,
} from "@dowse/references";
import { compareFiles, sourceFile, Tier } from "@dowse/sources";
import { isInDocument } from "@dowse/symbols";
import { bracketed } from "../symbol-text.ts";
import type { Tree } from "./change.ts";
import { outermost } from "./compare-symbols.ts";
import { usesAmong } from "./mentions.ts";
import type { DiffFile, DiffOutput, DiffSymbol } from "./operation.ts";
import { testsReaching } from "./tests.ts";

const MAX_CALLERS = 10;
const MAX_TESTS = 20;

/** Finds what a change reaches beyond its own lines, by resolving references in each of its two versions. */
export class Impact {
  private readonly before: Project;
  private readonly after: Project;
  /** Each file's path in the other version, where that differs. */
  private readonly oldPaths = new Map<string, string>();
  private readonly newPaths = new Map<string, string>();
  private readonly lines = new Map<string, string[]>();

  constructor(
    private readonly request: Request,
    trees: { before: Tree; after: Tree },
    private readonly files: readonly DiffFile[],
  ) {
    const open = ({ source, folder, overlay }: Tree): Project =>
      new Project(request, source, folder, overlay);
    this.before = open(trees.before);
    this.after = open(trees.after);
    for (const { path, oldPath } of files) {
      if (!oldPath) continue;
      this.oldPaths.set(this.after.source.unshown(path), this.before.source.unshown(oldPath));
      this.newPaths.set(this.before.source.unshown(oldPath), this.after.source.unshown(path));
    }
  }

  /** Sets `callers` on each symbol that was removed or has a new signature. */
  async addCallers(): Promise<void> {
    const resigned = await this.find(
      this.after,
      ({ change, kind }) => change === "signature" && CALLABLE_KINDS.has(kind),
    );
    for await (const [symbol, uses] of this.usesOfEach(this.after, resigned))
      this.record(
        symbol,
        uses.filter((use) => isCall(use) && this.wasThereBefore(use)),
      );
    const removed = await this.find(this.before, ({ change }) => change === "removed");
    for await (const [symbol, uses] of this.usesOfEach(this.before, removed))
      this.record(symbol, await this.dangling(uses));
  }

  /** The more that changed, the fewer calls are followed: a wide change reaches every test within three. */
  async findTests(): Promise<Pick<DiffOutput, "tests" | "testCount" | "testDepth">> {
    const found = await this.find(
      this.after,
      ({ change }, { path }) => change !== "removed" && sourceFile(path).tier === Tier.source,
      true,
    );
    const changed = [...found.values()].filter(({ declarations }) => !declarations[0]?.local);
    if (changed.length === 0) return {};
    const maxDepth = changed.length <= 10 ? 3 : changed.length <= 40 ? 2 : 1;
    const limits = { maxDepth, enough: MAX_TESTS };
    const { tests, depth: testDepth } = await testsReaching(this.request, this.after, changed, limits);
    if (testDepth === 0) return {};
    return {
      tests: tests.slice(0, MAX_TESTS).map((path) => this.after.source.shown(path)),
      testCount: tests.length,
      testDepth,
    };
  }

  /** The declarations, in one version, of the changed symbols that pass a test. `byClass` lets a class stand for its constructor. */
  private async find(
    project: Project,
    test: (symbol: DiffSymbol, file: DiffFile) => boolean,
    byClass: boolean = false,
  ): Promise<Map<DiffSymbol, Sought>> {
    const wanted = this.files.flatMap((file) => {
      const path = project.source.unshown(project === this.before ? (file.oldPath ?? file.path) : file.path);
      return isInDocument(path)
        ? []
        : outermost(file.symbols ?? [])
            .filter((symbol) => test(symbol, file))
            .map((symbol) => ({ path, symbol }));
    });
    const units = new Map(
      (await project.include([...new Set(wanted.map(({ path }) => path))])).map((unit) => [unit.path, unit]),
    );
    const resolver = new Resolver(project);
    const found = await project.settle(wanted, ({ path, symbol }): [DiffSymbol, Sought][] => {
      const declaration = units
        .get(path)
        ?.named(symbol.name)
        .find(({ line }) => line === symbol.line);
      if (!declaration || declaration.kind === "impl") return [];
      const owner = parentOf(declaration);
      if (owner && byClass && isConstructor(declaration))
        return [[symbol, { name: owner.name, declarations: [owner] }]];
      return [[symbol, { name: symbol.name, declarations: partsOf(resolver, declaration) }]];
    });
    return new Map(found.flat());
  }

  private async *usesOfEach(
    project: Project,
    sought: Map<DiffSymbol, Sought>,
  ): AsyncGenerator<[DiffSymbol, Use[]]> {
    const all = Array.from(sought, ([symbol, one]) => ({ ...one, symbol }));
    for await (const [one, uses] of usesAmong(project, all, await filesMentioning(project, all))) {
      const { symbol } = one;
      // Every class has a constructor of the same name, so sharing it is no sign of being this one.
      const isChance = ({ name, doubt }: Use): boolean =>
        doubt !== undefined &&
        name === one.name &&
        one.declarations.some(isConstructor) &&
        name !== symbol.container;
      yield [symbol, uses.filter((use) => use.doubt !== "object key" && !isChance(use))];
    }
  }

  /** A call that only moved, or was only indented, has not been updated. */
  private wasThereBefore(use: Use): boolean {
    const { path } = use.unit;
    const old = this.linesOf(this.before, this.oldPaths.get(path) ?? path);
    const text = this.textOf(this.after, use).split("\n");
    return old.some((line, at) => line === text[0] && text.every((one, index) => old[at + index] === one));
  }

  /** Those of the old version's uses that stand unchanged in the new one, and have found nothing else to mean. */
  private async dangling(uses: Use[]): Promise<Use[]> {
    const pathNow = ({ unit }: Use): string => this.newPaths.get(unit.path) ?? unit.path;
    const units = new Map(
      (await this.after.include([...new Set(uses.map(pathNow))])).map((unit) => [unit.path, unit]),
    );
    const left = uses.flatMap((use): Use[] => {
      const unit = units.get(pathNow(use));
      if (!unit) return [];
      const text = this.textOf(this.before, use);
      const candidates = unit.facts.references ? readReferences(unit.facts.references, use.name) : [use];
      return candidates
        .map((now) => ({ ...now, unit, doubt: use.doubt }))
        .filter((now) => this.textOf(this.after, now) === text);
    });
    const resolver = new Resolver(this.after);
    const values = await this.after.settle(left, (use) => resolver.resolve(use.unit, use).value);
    return left.filter((use, index) => {
      const value = values[index];
      const isImported = value?.is === "external" && use.kind !== "import" && use.receiver === undefined;
      return !(value?.is === "symbol" && !value.unsure) && !isImported;
    });
  }

  private record(symbol: DiffSymbol, uses: Use[]): void {
    const sorted = uses.toSorted(
      (a, b) =>
        Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)) ||
        compareFiles(sourceFile(a.unit.path), sourceFile(b.unit.path)) ||
        a.line - b.line,
    );
    const seen = new Set<string>();
    const distinct = sorted.filter(({ unit, line }) => seen.size < seen.add(`${unit.path}:${line}`).size);
    if (distinct.length === 0) return;
    symbol.callerCount = distinct.length;
    symbol.callers = distinct.slice(0, MAX_CALLERS).map(({ unit, line, doubt }) => ({
      path: this.after.source.shown(unit.path),
      line,
      text: excerpt(this.linesOf(this.after, unit.path)[line - 1] ?? "", 100, 1),
      confidence: doubt ? "possible" : "resolved",
    }));
  }

  private textOf(project: Project, use: Use): string {
    const lines = this.linesOf(project, use.unit.path);
    const column = (lines[use.line - 1] ?? "").indexOf(use.name) + 1;
    return (isCall(use) ? bracketed(lines, use.line, column || 1) : lines.slice(use.line - 1, use.line)).join(
      "\n",
    );
  }

  /** Without their indentation. */
  private linesOf(project: Project, path: string): string[] {
    const key = `${project === this.before}:${path}`;
    const lines = this.lines.get(key) ?? (project.read(path) ?? "").split("\n").map((line) => line.trim());
    this.lines.set(key, lines);
    return lines;
  }
}

function isConstructor({ kind, name, unit }: Declaration): boolean {
  return kind === "constructor" || name === unit.resolution.constructorName;
}
