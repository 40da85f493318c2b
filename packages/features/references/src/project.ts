import { posix } from "node:path";
import { addTo, getOrInsert, isWithin, pacer } from "@dowse/base";
import type { Candidates, Request } from "@dowse/core";
import { listCandidates, selectFiles, TypeCheckers } from "@dowse/core/planner";
import type { Needles } from "@dowse/engine";
import type { ModuleFinder, ProjectFiles } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import { type FileTest, type Source, type SourceFile, sourceFile } from "@dowse/sources";
import { factsOf, factsOfText, isInDocument, looksDefined, parsesFile } from "@dowse/symbols";
import { type Overlay, ProjectText } from "./project-text.ts";
import type { TimeLimit } from "./time-limit.ts";
import { isInFamily, Unit } from "./unit.ts";
import { anyText, hasWord } from "./words.ts";

const MAX_SOUGHT_TYPES = 300;

type TextTest = (text: string, path: string) => boolean;

/**
 * The files of one source as one query sees them: each is parsed when first needed, and only once. Parsing is
 * asynchronous and resolving is not, so whatever may need another file runs inside `resolve` or `resolveEach`.
 */
export class Codebase extends ProjectText implements ProjectFiles {
  /** Dependency and build files that mention a name and were not looked into. */
  readonly passedOver = new Set<string>();
  private readonly parses: (file: SourceFile) => boolean;
  /** With one, a search that runs short of time gives the files that it got to. */
  timeLimit: TimeLimit | undefined;
  /** Without them, what syntax leaves possible stays so. */
  typeCheckers: TypeCheckers | undefined;
  /** Whether a name in a string can be a use, as in `x["add"]`. Finding out takes a parse for each name and file. */
  readsStrings = true;
  /** Awaited in long loops, so that other calls get their turn. */
  private readonly pause: () => Promise<void> | undefined;
  private readonly loaded = new Map<string, Unit | undefined>();
  private readonly wanted = new Set<string>();
  private readonly finders = new Map<unknown, ModuleFinder>();
  private readonly selections = new Map<string, Promise<Candidates>>();
  private readonly searched = new Set<Unit>();
  private declarers: Map<string, Unit[]> | undefined;
  private unlisted: readonly SourceFile[] | undefined;
  private listing: readonly string[] | "wanted" | undefined;
  private readonly soughtTypes = new Set<string>();
  private readonly wantedTypes = new Set<string>();
  /** Goes up when more files count for global names, which outdates what was worked out before. */
  generation = 0;
  private attempt: { isBlocked: boolean } | undefined;

  /** `within` is a folder or file that the caller named, which is covered even if it is ignored or a dependency. */
  constructor(
    request: Request,
    source: Source,
    private readonly within: string,
    overlay: Overlay = new Map(),
  ) {
    super(request, source, overlay);
    this.typeCheckers = new TypeCheckers(request, source, "some uses are only possible");
    this.pause = pacer(request.signal);
    this.parses = parsesFile(request, { path: source.shown("") || "." });
  }

  /** From now on searches pass over no dependency or build folder, and also cover these files, which listings leave out. */
  coverEverything(unlisted: readonly string[]): void {
    this.unlisted = unlisted.map(sourceFile);
  }

  /** Parses the source files that `accept` takes from those that hold the needles. In result order. */
  async search(containing: Needles, accept: TextTest, family?: string): Promise<Unit[]> {
    return this.include(await this.loadInTime(await this.pathsWhere(containing, accept, family)));
  }

  /** The files that `search` would parse. */
  async pathsWhere(containing: Needles, accept: TextTest, family?: string): Promise<string[]> {
    const paths = new Set<string>();
    const isCode = (file: SourceFile): boolean =>
      this.languageOfFile(file) !== undefined && !isInDocument(file.path);
    for (const folder of new Set(["", this.within])) {
      const all = await this.select(folder, containing, isCode);
      const { timeLimit } = this;
      const files = timeLimit?.isSpent
        ? all.filter(({ path }) => this.loaded.has(path))
        : (timeLimit?.toRead(all) ?? all);
      for (const file of files) {
        await this.pause();
        const { path } = file;
        if (family !== undefined && !isInFamily(this.languageOfFile(file), family)) continue;
        const text = this.read(path);
        // One that cannot be read goes on to the parser, which names it as skipped.
        if (text !== undefined && !accept(text, path)) this.forget(path);
        else if (!folder && !this.unlisted && !this.parses(file) && !this.overlay.has(path))
          this.passedOver.add(path);
        else paths.add(path);
      }
    }
    for (const path of paths) this.passedOver.delete(path);
    return [...paths];
  }

  /** Parses the files of a family of languages that hold any of these words. */
  async mentioning(words: readonly string[], family: string): Promise<Unit[]> {
    if (words.length === 0) return [];
    return this.search(anyText(words), (text) => words.some((word) => hasWord(text, word)), family);
  }

  get searchedUnits(): Unit[] {
    return [...this.searched];
  }

  /** The files of any kind that may hold the needles, among those that the query reports on. */
  async filesHolding(containing: Needles): Promise<readonly SourceFile[]> {
    return this.select(this.within, containing, (file) => this.within !== "" || this.parses(file));
  }

  /** Parses these files, and counts them among those in which a global name is looked for. */
  async include(paths: readonly string[]): Promise<Unit[]> {
    await this.load(paths);
    const units = this.units(paths);
    for (const unit of units) this.searched.add(unit);
    this.declarers = undefined;
    return units;
  }

  /** The work in hand has met a file that is not loaded, so nothing that it finds from now on may be remembered. */
  get isBlocked(): boolean {
    return this.attempt?.isBlocked === true;
  }

  async resolve<Answer>(work: () => Answer): Promise<Answer> {
    return (await this.resolveEach([work], work))[0] as Answer;
  }

  /** As `flatMap`, over `resolveEach`. */
  async resolveAll<Item, Answer>(
    items: readonly Item[],
    work: (item: Item) => readonly Answer[],
  ): Promise<Answer[]> {
    return (await this.resolveEach(items, work)).flat();
  }

  /** As `filter`, over `resolveEach`. */
  resolveWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): Promise<Item[]> {
    return this.resolveAll(items, (item) => (test(item) ? [item] : []));
  }

  /**
   * Gives `work`'s answer for each item. An attempt that needs a file which is not loaded is thrown away, and made
   * again once the files that the whole batch wants have been parsed. So `work` must have no effects.
   */
  async resolveEach<Item, Answer>(items: readonly Item[], work: (item: Item) => Answer): Promise<Answer[]> {
    const answers: Answer[] = [];
    let open = [...items.keys()];
    while (open.length > 0) {
      this.request.signal.throwIfAborted();
      const blocked: number[] = [];
      for (const index of open) {
        const resting = this.pause();
        if (resting) await resting;
        this.attempt = { isBlocked: false };
        answers[index] = work(items[index] as Item);
        if (this.isBlocked) blocked.push(index);
        this.attempt = undefined;
      }
      open = blocked;
      if (this.listing === "wanted") {
        const { files } = await selectFiles(this.request, {
          path: this.source.shown("") || ".",
          includeHidden: true,
        });
        this.listing = this.overlaid([...files, ...(this.unlisted ?? [])]).map(({ path }) => path);
        // They may have remembered that there are no files.
        this.finders.clear();
      }
      await this.searchForTypes();
      await this.load([...this.wanted]);
      this.wanted.clear();
    }
    return answers;
  }

  units(paths: readonly string[]): Unit[] {
    const missing = paths.filter((path) => !this.loaded.has(path));
    if (missing.length > 0 && this.block()) for (const path of missing) this.wanted.add(path);
    return paths.flatMap((path) => this.loaded.get(path) ?? []);
  }

  /**
   * Whether no file declares a type that nothing in sight does. Where no import says which file has it, the project is
   * searched for it, once.
   */
  lacksType(name: string): boolean {
    if (this.soughtTypes.has(name)) return this.declaring(name).length === 0 && !this.timeLimit?.isSpent;
    if (this.soughtTypes.size + this.wantedTypes.size < MAX_SOUGHT_TYPES && this.block())
      this.wantedTypes.add(name);
    return false;
  }

  /** Reading a package's files is far cheaper than parsing them. */
  unitsMentioning(paths: readonly string[], ...words: string[]): Unit[] {
    return this.units(
      paths.filter(
        (path) => this.loaded.has(path) || words.every((word) => hasWord(this.read(path) ?? "", word)),
      ),
    );
  }

  /** The files found by searches so far that declare a symbol of this name. */
  declaring(name: string): readonly Unit[] {
    if (!this.declarers) {
      const declarers = new Map<string, Unit[]>();
      for (const unit of this.searched) {
        for (const one of new Set(unit.symbols.map((symbol) => symbol.name))) addTo(declarers, one, unit);
      }
      this.declarers = declarers;
    }
    return this.declarers.get(name) ?? [];
  }

  /** The files of the same package that may declare `name`. */
  neighboursOf(unit: Unit, name: string): string[] {
    const extension = posix.extname(unit.path);
    const inFolder = this.filesIn(posix.dirname(unit.path)).filter((path) => path.endsWith(extension));
    const finder = this.finderFor(unit);
    if (!finder?.filesFor) return inFolder;
    const home = finder.find(unit.facts.namespace ?? "", unit.path, []);
    return finder.filesFor(
      { files: [...new Set([...inFolder, ...(typeof home === "object" ? home.files : [])])] },
      name,
    );
  }

  finderFor({ resolution: { modules } }: Unit): ModuleFinder | undefined {
    // Until the listing is in, a finder that has asked for it gives wrong answers without asking again.
    if (this.listing === "wanted" && this.attempt) this.block();
    if (this.isBlocked) return undefined;
    return modules && getOrInsert(this.finders, modules, () => modules(this));
  }

  paths(): readonly string[] {
    if (typeof this.listing === "object") return this.listing;
    this.block();
    this.listing = "wanted";
    return [];
  }

  wasSkipped(path: string): boolean {
    return this.request.report.hasSkipped(this.source.shown(path));
  }

  /** True the first time in an attempt. What it asks for after that follows from a wrong answer, and is not needed. */
  private block(): boolean {
    if (!this.attempt) throw new Error("A file was asked for outside Codebase.resolve");
    const isFirst = !this.attempt.isBlocked;
    this.attempt.isBlocked = true;
    return isFirst;
  }

  private async searchForTypes(): Promise<void> {
    const names = [...this.wantedTypes];
    if (names.length === 0) return;
    this.wantedTypes.clear();
    for (const name of names) this.soughtTypes.add(name);
    const declares = typeDeclarationOf(names);
    await this.search(anyText(names), (text) => declares.test(text));
    this.generation++;
  }

  /** Finding a symbol and finding its uses ask for the same text, and with no index each answer is a whole scan. */
  private async select(folder: string, containing: Needles, only: FileTest): Promise<readonly SourceFile[]> {
    const key = JSON.stringify([folder, containing]);
    const filters = { path: this.source.shown(folder) || ".", includeHidden: true };
    const candidates = await getOrInsert(this.selections, key, () =>
      listCandidates(this.request, filters, { containing }),
    );
    const files = await candidates.read(candidates.names.filter(only));
    return this.overlaid([...files, ...(this.unlisted ?? []).filter(only)], only);
  }

  /** Returns the paths that there was time for. */
  private async loadInTime(paths: string[]): Promise<string[]> {
    const { timeLimit } = this;
    const missing = paths.filter((path) => !this.loaded.has(path));
    if (!timeLimit || missing.length === 0) return paths;
    const [defining, asked, others]: [string[], string[], string[]] = [[], [], []];
    for (const path of missing) {
      await this.pause();
      if (looksDefined(this.read(path) ?? "", timeLimit.name)) defining.push(path);
      else (isWithin(path, this.within) ? asked : others).push(path);
    }
    const isWhole = await timeLimit.parse(this.source, [...defining, ...asked, ...others], (path, facts) =>
      this.loaded.set(path, new Unit(path, this.languageOf(path), facts)),
    );
    return isWhole ? paths : paths.filter((path) => this.loaded.has(path));
  }

  private async load(paths: readonly string[]): Promise<void> {
    const missing = paths.filter((path) => !this.loaded.has(path));
    if (missing.length === 0) return;
    const onDisk = missing.filter((path) => !this.overlay.has(path));
    const found = await factsOf(this.request, this.source, onDisk.map(sourceFile));
    await Promise.all(
      missing.map(async (path) => {
        const text = this.overlay.get(path);
        const facts = text !== undefined && (await factsOfText(this.request, this.source.shown(path), text));
        if (facts) found.set(path, facts);
      }),
    );
    for (const path of missing) {
      // What could not be parsed is named as skipped, and can still be matched as text.
      const facts = found.get(path) ?? (this.wasSkipped(path) ? { symbols: [], heuristic: true } : undefined);
      this.loaded.set(path, facts && new Unit(path, this.languageOf(path), facts));
    }
  }
}

/** Finds text that may declare a type of one of these names, and passes over most that only uses one. */
function typeDeclarationOf(names: readonly string[]): RegExp {
  const name = `(?:${names.map(escapeRegex).join("|")})\\b`;
  const head = `\\b(?:class|struct|union|enum|interface|record|trait|protocol|object|module|type\\w*|using)\\s+(?:\\w+\\s+)?`;
  const variable = `\\s*[*&;]|[ \\t]+\\w+\\s*[;,)=[]`;
  return new RegExp(`${head}${name}(?!${variable})|(?:\\}|\\btypedef\\b)[^;{}\\n]{0,200}\\b${name}\\s*[;,)]`);
}
