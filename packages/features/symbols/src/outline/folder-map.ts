import { addTo, counted, hasCode, tallyBy } from "@dowse/base";
import { aside, excerpt, isGap, type Request } from "@dowse/core";
import {
  CALLABLE_KINDS,
  type FileFacts,
  MEMBER_KINDS,
  NAMESPACE_KINDS,
  type SymbolFact,
  TYPE_KINDS,
} from "@dowse/engine";
import { languageOfFile, type Source, type SourceFile, Tier } from "@dowse/sources";
import { definitionRank, isInDocument } from "../definition.ts";
import { eachFacts } from "../facts/facts.ts";
import type { Loaded } from "../facts/loader.ts";
import { selectCode } from "../facts/select-code.ts";
import { symbolId } from "../symbol-ids.ts";
import type { OutlinedFile, OutlinedSymbol, OutlineInput, OutlineOutput } from "./operation.ts";
import { OutgoingCalls } from "./outgoing-calls.ts";
import { outlined, symbolFilter } from "./outline-file.ts";
import { fileHeading, packageRow, SIGNATURE_LENGTH, symbolRow } from "./render.ts";

const FOLDER_TIME_MS = 15_000;
const SURROUNDINGS_TIME_MS = 8_000;
const SURROUNDING_FILES = 3_000;
/** Past this, a file is a table of constants rather than something to find one's way in. */
const DEFINITIONS_PER_FILE = 500;
const MAX_DEFINITIONS = 300_000;

/** In text, unless a budget or a filter asks for more. */
const DEFINITIONS_SHOWN = 40;
const DEFAULT_TOKENS = { text: 2_500, json: 10_000 };
/** For the first and last lines. */
const RESERVED_CHARACTERS = 130;
const OVERVIEW_HEADING = 45;
/** The most of the budget that each part may take. Definitions get whatever is left. */
const SHARES = { packages: 0.2, calls: 0.05, everyFile: 0.45, unlisted: 0.1 };

export async function mapFolder(input: OutlineInput, request: Request): Promise<OutlineOutput> {
  const survey = await FolderInventory.of(request, input.path);
  const { source, path: top } = request.access.locate(input.path);
  const tokens = input.budget ?? DEFAULT_TOKENS[request.budget.isJson ? "json" : "text"];
  const given = request.budget
    .atMost(tokens, "tokens")
    .less(RESERVED_CHARACTERS + request.report.warnings.join("Incomplete: ").length);
  const isFiltered = input.name !== undefined || input.kinds !== undefined;

  const overview =
    top === "" && !isFiltered
      ? await (await import("./packages.ts")).packagesIn(
          request,
          source,
          [...survey.files.keys()],
          given.share(SHARES.packages),
        )
      : undefined;
  const whole = given.after(overview?.packages ?? [], packageRow).less(overview ? OVERVIEW_HEADING : 0);
  const headingOf = ({ file, heuristic }: SurveyedFile): OutlinedFile => ({
    path: source.shown(file.path),
    symbols: [],
    ...(heuristic && { heuristic }),
  });

  const outgoing = isFiltered ? [] : survey.outgoing.list();
  const firstTo = new Map(outgoing.toReversed().map((call) => [call.to, call]));
  const callText = (call: (typeof outgoing)[number]): string =>
    `${firstTo.get(call.to) === call ? `Calls that leave it: ${call.to}: ` : ""}${call.name} ×${call.count}`;
  const calls = whole.share(SHARES.calls).fit(outgoing, callText);

  const isWanted = symbolFilter(input);
  const wanted = ranked(survey).filter(({ definition }) => isWanted(definition.symbol));
  const holders = new Set(wanted.map(({ file }) => file));
  const all = [...survey.files.values()].filter((file) => !isFiltered || holders.has(file));
  const main = new Set(isFiltered ? all : mainFiles(all, source));
  const isBrief = !isFiltered && input.budget === undefined && !request.budget.isJson;
  const definitions = wanted
    .filter(({ file }) => main.has(file))
    .slice(0, isBrief ? DEFINITIONS_SHOWN : undefined);
  const headings = Array.from(main, headingOf);
  const listsEveryFile = whole.share(SHARES.everyFile).holds(headings, fileHeading);
  const listed = new Map<SurveyedFile, OutlinedSymbol[]>(
    listsEveryFile ? Array.from(main, (file) => [file, []]) : [],
  );
  let room = (listsEveryFile ? whole.after(headings, fileHeading) : whole.share(1 - SHARES.unlisted)).after(
    calls,
    callText,
  );
  for (const { file, definition, usedIn } of definitions) {
    const { id, symbol } = definition;
    const shown = {
      ...outlined(id, symbol, 0),
      signature: excerpt(symbol.signature, SIGNATURE_LENGTH),
      usedIn,
    };
    const left = room
      .after([shown], (one) => `  ${symbolRow(one)}`)
      .after(listed.has(file) ? [] : [headingOf(file)], fileHeading);
    if (left.limit < 0) break;
    room = left;
    addTo(listed, file, shown);
  }
  // With only documents to show, those at the top say most about the rest.
  const depthOf = ({ file }: SurveyedFile): number => file.path.split("/").length;
  const bare = listed.size === 0 ? [...main].sort((a, b) => depthOf(a) - depthOf(b)) : [];
  for (const file of bare.slice(0, room.fit(bare.map(headingOf), fileHeading).length)) listed.set(file, []);

  const files = all.flatMap((file): OutlinedFile[] => {
    const symbols = listed.get(file)?.sort((a, b) => a.line - b.line);
    return symbols ? [{ ...headingOf(file), symbols }] : [];
  });
  const others = all.filter((file) => !listed.has(file)).map(({ file }) => file.path);
  const folders = foldersOf(others, top).map(([folder, fileCount]) => ({
    path: `${source.shown(folder) || "."}/`,
    fileCount,
  }));
  const unlisted = whole.share(SHARES.unlisted).fit(folders, ({ path, fileCount }) => `${path} ${fileCount}`);
  return {
    ...overview,
    files,
    fileCount: all.length,
    symbolCount: isFiltered ? definitions.length : survey.definitionCount,
    calls,
    ...(unlisted.length > 0 && { unlisted }),
  };
}

/** The files that a map names: its source, or else its tests or documents. Settings, images and the like are only counted. */
function mainFiles(all: readonly SurveyedFile[], { root }: Source): readonly SurveyedFile[] {
  const written = all.filter(({ file }) => {
    const language = languageOfFile(root, file);
    return language && !language.data;
  });
  const firstTier = written[0]?.file.tier;
  return written.length > 0 ? written.filter(({ file }) => file.tier === firstTier) : all;
}

/** By how many other files use the name, shared among its namesakes. Each further one from a file counts for less. */
function ranked({ files, users, definers }: FolderInventory) {
  const scored = [...files.values()].flatMap((file) =>
    file.definitions
      .map((definition) => {
        const { symbol, isPublic, isUsedAtHome } = definition;
        const usedIn = isPublic ? (users.get(symbol.name) ?? 0) - Number(isUsedAtHome) : 0;
        const share =
          usedIn / (definers.get(symbol.name) ?? 1) ** 2 + (isPublic ? 0.1 : 0.01) * (isUsedAtHome ? 4 : 1);
        return { file, definition, usedIn, score: share * weightOf(definition, file) };
      })
      .sort((a, b) => b.score - a.score)
      .map((entry, place) => ({ ...entry, score: entry.score / (1 + place / 4) })),
  );
  return scored.sort((a, b) => b.score - a.score);
}

/** Short names and those of members are mostly used for something else. */
function weightOf({ symbol: { kind, name } }: TopDefinition, { file }: SurveyedFile): number {
  const ofKind = MEMBER_KINDS.has(kind) ? 0.2 : TYPE_KINDS.has(kind) || CALLABLE_KINDS.has(kind) ? 1 : 0.5;
  const ofName = /^[a-z]{1,6}$/.test(name) ? 0.2 : 1;
  return ofKind * ofName * (file.tier === Tier.source ? 1 : 0.05);
}

/** The subfolders of `folder` that hold these paths, fullest first. */
function foldersOf(paths: readonly string[], folder: string): [string, number][] {
  const counts = tallyBy(paths, (path) => {
    const end = path.indexOf("/", folder.length + 1);
    return end === -1 ? folder : path.slice(0, end);
  });
  return [...counts].sort((a, b) => b[1] - a[1]);
}

interface TopDefinition {
  id: string;
  symbol: SymbolFact;
  /** Other files can use it. */
  isPublic: boolean;
  /** Its own file uses its name. */
  isUsedAtHome: boolean;
}

interface SurveyedFile {
  file: SourceFile;
  definitions: TopDefinition[];
  heuristic?: string;
}

/** What a folder defines, and how the rest of its source uses those names. Only counts are kept of each file. */
class FolderInventory {
  readonly files = new Map<SourceFile, SurveyedFile>();
  /** By name: how many files use it, and how many define it. */
  readonly users = new Map<string, number>();
  readonly definers = new Map<string, number>();
  readonly outgoing = new OutgoingCalls();
  definitionCount = 0;

  private constructor(
    private readonly source: Source,
    /** Where there is production source, what its tests call is left out. */
    private readonly firstTier: Tier | undefined,
  ) {}

  static async of(request: Request, path: string | undefined): Promise<FolderInventory> {
    const { source, files: all } = await selectCode(request, { path });
    // A map is of the project, and not of the dependencies that it keeps a copy of.
    const own = all.filter(({ intent }) => intent !== "vendor");
    const files = own.length > 0 ? own : all;
    const code = files.filter((file) => isCode(source, file));
    const survey = new FolderInventory(source, code[0]?.tier);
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
    const offered = definitions.filter(({ isPublic }) => isPublic).map(({ symbol }) => symbol.name);
    count(this.definers, new Set(offered));
    this.outgoing.addCaller(path, facts, file.tier === this.firstTier);
    return this.definers.size < MAX_DEFINITIONS;
  }

  private addOther({ file, value: facts }: Loaded<SourceFile, FileFacts>): boolean {
    const names = new Set(topLevel(facts.symbols, file.path).map(([, { name }]) => name));
    const used = facts.references?.names.filter((name) => this.definers.has(name) && !names.has(name));
    count(this.users, used ?? []);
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
    if (hasCode(error, "timeout")) return seen;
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
