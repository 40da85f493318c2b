import { counted, DowseError } from "@dowse/base";
import { aside, isGap, type Request } from "@dowse/core";
import { type FileFacts, NAMESPACE_KINDS, type SymbolFact } from "@dowse/engine";
import { languageOfFile, type Source, type SourceFile, type Tier } from "@dowse/sources";
import { definitionRank, isInDocument } from "../definition.ts";
import { eachFacts } from "../facts/facts.ts";
import type { Loaded } from "../facts/loader.ts";
import { selectCode } from "../facts/select-code.ts";
import { symbolId } from "../symbol-ids.ts";
import { OutgoingCalls } from "./outgoing-calls.ts";

export interface TopDefinition {
  id: string;
  symbol: SymbolFact;
  /** Other files can use it. */
  isPublic: boolean;
  /** Its own file uses its name. */
  isUsedAtHome: boolean;
}

export interface SurveyedFile {
  file: SourceFile;
  definitions: TopDefinition[];
  heuristic?: string;
}

const FOLDER_TIME_MS = 15_000;
const SURROUNDINGS_TIME_MS = 8_000;
const SURROUNDING_FILES = 3_000;
/** Past this, a file is a table of constants rather than something to find one's way in. */
const DEFINITIONS_PER_FILE = 500;
const MAX_DEFINITIONS = 300_000;

/** What a folder defines, and how the rest of its source uses those names. Only counts are kept of each file. */
export class FolderSurvey {
  readonly files = new Map<SourceFile, SurveyedFile>();
  /** By name: how many files use it, and how many define it. */
  readonly users = new Map<string, number>();
  readonly definers = new Map<string, number>();
  readonly outgoing = new OutgoingCalls();
  definitionCount = 0;

  private constructor(
    readonly source: Source,
    /** Where there is production source, what its tests call is left out. */
    private readonly firstTier: Tier | undefined,
  ) {}

  static async of(request: Request, path: string | undefined): Promise<FolderSurvey> {
    const { source, files: all } = await selectCode(request, { path });
    // A map is of the project, and not of the dependencies that it keeps a copy of.
    const own = all.filter(({ intent }) => intent !== "vendor");
    const files = own.length > 0 ? own : all;
    const code = files.filter((file) => isCode(source, file));
    const survey = new FolderSurvey(source, code[0]?.tier);
    for (const file of files) survey.files.set(file, { file, definitions: [] });
    const seen = await visit(request, source, code, FOLDER_TIME_MS, (loaded) => survey.addOwn(loaded));
    if (seen < code.length) {
      const part = `${seen} of its ${counted(code.length, "source file")}`;
      request.report.add(
        "limit",
        `The map draws on ${part}. Outline a subfolder, or run \`dowse index\` first.`,
      );
      return survey;
    }
    const folder = request.access.locate(path).path;
    if (folder === "" || code.length === 0) return survey;

    const quiet = aside(request);
    const everything = (await selectCode(quiet, { path: source.root })).files;
    const others = nearestFirst(
      everything.filter((file) => isCode(source, file) && !file.path.startsWith(`${folder}/`)),
      folder,
    );
    const nearest = others.slice(0, SURROUNDING_FILES);
    const around = await visit(quiet, source, nearest, SURROUNDINGS_TIME_MS, (loaded) =>
      survey.addOther(loaded),
    );
    // What is skipped out there is not missing from the folder, but its uses are from the counts.
    if (around < others.length || !quiet.report.complete)
      request.report.add(
        "limit",
        around < others.length
          ? `Uses and calls are counted in the nearest ${around} of ${others.length} other files.`
          : `Uses and calls are not counted in some files outside the folder. ${quiet.report.notices.find(isGap)?.message}`,
      );

    return survey;
  }

  private addOwn({ file, value: facts, engine }: Loaded<SourceFile, FileFacts>): boolean {
    const { symbols, heuristic } = facts;
    const path = this.source.shown(file.path);
    const used = new Set(facts.references?.names);
    const marksExports = symbols.some(({ exported }) => exported);
    const top = topLevel(symbols, file.path);
    const definitions = top.slice(0, DEFINITIONS_PER_FILE).map(([index, symbol]) => ({
      id: symbolId(path, symbols, index),
      symbol,
      isPublic: !marksExports || symbol.exported === true,
      isUsedAtHome: used.has(symbol.name),
    }));
    this.files.set(file, { file, definitions, ...(heuristic && { heuristic: engine }) });
    this.definitionCount += top.length;
    count(this.users, used);
    count(
      this.definers,
      new Set(definitions.flatMap(({ symbol, isPublic }) => (isPublic ? symbol.name : []))),
    );
    this.outgoing.addCaller(path, facts, file.tier === this.firstTier);
    return this.definers.size < MAX_DEFINITIONS;
  }

  private addOther({ file, value: facts }: Loaded<SourceFile, FileFacts>): boolean {
    const names = new Set(topLevel(facts.symbols, file.path).map(([, { name }]) => name));
    const isOurs = (name: string): boolean => this.definers.has(name);
    count(
      this.users,
      (facts.references?.names ?? []).filter((name) => isOurs(name) && !names.has(name)),
    );
    this.outgoing.addDefiner(this.source.shown(file.path), names);
    return true;
  }
}

/** Returns how many files were seen before time ran out or `see` had enough. */
async function visit(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  timeoutMs: number,
  see: (loaded: Loaded<SourceFile, FileFacts>) => boolean,
): Promise<number> {
  const limited = { ...aside(request, timeoutMs), progress: request.progress };
  let seen = 0;
  try {
    for await (const batch of eachFacts(limited, source, files)) {
      seen += batch.length;
      if (!batch.every(see)) return seen - 1;
    }
    return files.length;
  } catch (error) {
    if (error instanceof DowseError && error.code === "timeout") return seen;
    throw error;
  } finally {
    request.report.include(limited.report, ({ code }) => code === "skipped");
  }
}

function isCode({ root }: Source, file: SourceFile): boolean {
  return languageOfFile(root, file) !== undefined && !isInDocument(file.path);
}

/** One of each name, so that overloads do not crowd a map. */
function topLevel(symbols: readonly SymbolFact[], path: string): [number, SymbolFact][] {
  const names = new Set<string>();
  return [...symbols.entries()].filter(([, symbol]) => {
    const parent = symbols[symbol.parent ?? -1];
    const key = `${symbol.container} ${symbol.name}`;
    if ((parent && !NAMESPACE_KINDS.has(parent.kind)) || definitionRank(symbol, path) > 0 || names.has(key))
      return false;
    names.add(key);
    return true;
  });
}

function nearestFirst(files: readonly SourceFile[], folder: string): SourceFile[] {
  const parents = folder.split("/").map((_, depth, parts) => `${parts.slice(0, depth + 1).join("/")}/`);
  const nearness = new Map(
    files.map((file) => [file, parents.findLastIndex((one) => file.path.startsWith(one))]),
  );
  return files.toSorted((a, b) => (nearness.get(b) as number) - (nearness.get(a) as number));
}

function count(counts: Map<string, number>, names: Iterable<string>): void {
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
}
