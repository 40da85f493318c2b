import { counted, DowseError, hasCode, listed, sumBy } from "@dowse/base";
import { aside, excerpt, type Request } from "@dowse/core";
import { decodeText, type Place, readListedFile, splitLines, textView } from "@dowse/sources";
import { symbolsOfText } from "../facts/facts.ts";
import { type Locator, parseLocator } from "../lookup/locator.ts";
import { followName } from "../lookup/name-at.ts";
import { resolveSymbol, SymbolNotFound } from "../lookup/resolve.ts";
import { scopesOf } from "../scopes.ts";
import { localIdsOf } from "../symbol-ids.ts";
import type { ReadItem, ReadOutput } from "./operation.ts";

const MAX_FILE_BYTES = 256 * 2 ** 20;
const CONTEXT_LINES = 2;
const HEADING_CHARACTERS = 100;
/** For a reply to a model. */
const LIMITS = { items: 20, lines: 500, lineLength: 2_000 };

/** More are generated code, and would fill the reply. `find_symbols` lists them all. */
const MAX_OVERLOADS = 100;

type ItemLines = Omit<ReadItem, "text" | "endLine"> & { lines: string[] };

export async function runRead(locators: readonly string[], request: Request): Promise<ReadOutput> {
  const taken = request.options.budgeted ? locators.slice(0, LIMITS.items) : locators;
  if (taken.length < locators.length) {
    const rest = locators.slice(taken.length);
    request.report.add(
      "limit",
      `One call reads ${LIMITS.items} items. Continue with the other ${rest.length}, from ${rest[0]}.`,
    );
  }
  const passages: ItemLines[] = [];
  for (const [index, locator] of taken.entries()) {
    // Why one locator failed must not be said of the next.
    const own = { ...aside(request), progress: request.progress };
    try {
      passages.push(...(await findAll(own, locator)));
      request.report.include(own.report);
    } catch (error) {
      // The error's hint already says where the name was seen.
      request.report.include(own.report, ({ code }) => code !== "left_out");
      // One bad locator must not cost the others their answers.
      if (!(error instanceof DowseError) || error.code === "cancelled" || taken.length === 1) throw error;
      const isLastHope = passages.length === 0 && index === taken.length - 1;
      if (isLastHope)
        throw new DowseError(error.code, [...request.report.warnings, error.message].join("\n"), error.hint);
      request.report.add(
        "bad_item",
        `${error.message}${error.code === "ambiguous" ? "\n" : ". "}${error.hint}`,
      );
    }
  }
  return { items: fit(request, passages) };
}

/** A locator is one place, and a trace is each of its frames that lies in the project. */
async function findAll(request: Request, locator: string): Promise<ItemLines[]> {
  try {
    return [await find(request, locator)];
  } catch (error) {
    const isUnknown =
      error instanceof DowseError && ["bad_path", "outside_roots", "not_found"].includes(error.code);
    // Tools print neither ranges nor ids.
    const isOwnSyntax = /^\S+(?::\d+-\d*|#\S+)$/.test(locator);
    if (!isUnknown || isOwnSyntax || !/\d/.test(locator)) throw error;
    if (parseLocator(request, locator).at) throw error;
    return framesOf(request, locator, error);
  }
}

async function framesOf(request: Request, output: string, asLocator: DowseError): Promise<ItemLines[]> {
  const { framesIn, placeFrames } = await import("../trace/frames.ts");
  const frames = framesIn(output);
  if (frames.length === 0) throw asLocator;
  const placed = await placeFrames(request, frames);
  const own = placed.filter(({ paths }) => paths.length > 0);
  if (own.length === 0 && !/\s/.test(output)) throw asLocator;
  if (own.length === 0) {
    const where = listed([...new Set(frames.map(({ path }) => path))], 3);
    throw new DowseError(
      "not_found",
      `No frame is in this project: ${where}`,
      "To read a dependency's, name it as target.",
    );
  }
  const { report } = request;
  const passages: ItemLines[] = [];
  for (const { frame, paths, line } of own.slice(0, LIMITS.items)) {
    const locator = `${frame.path}:${frame.line}`;
    try {
      if (paths.length > 1)
        throw new DowseError(
          "ambiguous",
          `${locator} could be ${listed(paths, 5)}`,
          "Give one of these paths.",
        );
      const { scope, before, after, ...passage } = await linesOf(request, locator, {
        path: paths[0] as string,
        lines: { line, endLine: line },
      });
      const isBesideAnother = passages.some(
        (other) => other.path === passage.path && Math.abs(other.line - line) <= CONTEXT_LINES,
      );
      passages.push({ ...passage, ...(!isBesideAnother && { before, after }), ...(scope && { id: scope }) });
      if (line !== frame.line)
        report.add(
          "stale",
          `Line ${frame.line} has moved, so ${paths[0]}:${line} in ${frame.names.at(-1)} is shown.`,
        );
    } catch (error) {
      if (!(error instanceof DowseError) || error.code === "cancelled" || own.length === 1) throw error;
      report.add("bad_item", `${error.message}. ${error.hint}`);
    }
  }
  if (own.length > LIMITS.items)
    report.add("limit", `Only the innermost ${LIMITS.items} of ${own.length} frames are shown.`);
  if (own.length < placed.length)
    report.add("left_out", `Left out ${counted(placed.length - own.length, "frame")} outside the project.`);
  return passages;
}

async function find(request: Request, locator: string): Promise<ItemLines> {
  const parsed = parseLocator(request, request.access.target?.translate?.(locator) ?? locator, "symbol");
  if (parsed.at) return definitionAt(request, locator, parsed);
  if (parsed.symbol === undefined) return linesOf(request, locator, parsed);
  // `notes.txt` and `Cart.add` look alike, so a bare word that is no symbol is reported as the path it may be.
  return symbolOf(request, locator, parsed).catch((error: unknown) => {
    if (!hasCode(error, "not_found") || locator.includes("#")) throw error;
    request.access.admit(locator);
    if (!request.report.complete || (error instanceof SymbolNotFound && error.hasLead))
      throw new DowseError("not_found", `No file or symbol ${locator}`, error.hint);
    return linesOf(request, locator, { path: locator });
  });
}

async function definitionAt(request: Request, locator: string, use: Locator): Promise<ItemLines> {
  const { request: reader, locator: found } = await followName(request, use);
  const passage = await (found.symbol === undefined ? linesOf : symbolOf)(reader, locator, found);
  return reader === request ? passage : { ...passage, target: reader.access.target?.name };
}

async function symbolOf(request: Request, locator: string, parsed: Locator): Promise<ItemLines> {
  const place = parsed.path === undefined ? undefined : request.access.locate(parsed.path);
  // A file that cannot be read is a better explanation than a symbol that is not found in it.
  if (place?.isFile) textOf(request, place);
  const { definition, overloads } = await resolveSymbol(request, parsed);
  const { id, path, source, file, heuristic } = definition;
  const text = textOf(request, { source, path: file.path, isFile: true });
  // The range must be that of the text in hand, even if the file has just changed.
  const symbols = (await symbolsOfText(request, path, text))?.symbols ?? [];
  const symbol = symbols[localIdsOf(symbols).indexOf(id.slice(path.length + 1))];
  if (!symbol) throw new DowseError("conflict", `${path} changed while it was being read`, "Read it again.");
  const all = splitLines(textView(path, text));
  if (overloads.length > MAX_OVERLOADS)
    request.report.add(
      "shortened",
      `Only ${MAX_OVERLOADS} of the ${overloads.length} other overloads of ${id} are counted.`,
    );
  return {
    locator,
    path,
    line: symbol.line,
    totalLines: all.length,
    lines: all.slice(symbol.line - 1, symbol.endLine),
    id,
    ...(overloads.length > 0 && { overloads: overloads.slice(0, MAX_OVERLOADS).map((other) => other.id) }),
    ...(heuristic && { heuristic }),
  };
}

async function linesOf(
  request: Request,
  locator: string,
  { path: written, lines }: Locator,
): Promise<ItemLines> {
  const place = request.access.locate(written);
  if (!place.isFile)
    throw new DowseError(
      "bad_path",
      `${written} is a folder`,
      "outline maps a folder, and list_files lists it.",
    );
  const path = place.source.shown(place.path);
  const text = textOf(request, place);
  const all = text === "" ? [] : splitLines(textView(path, text));
  const { line = 1, endLine = all.length } = lines ?? {};
  if (line > Math.max(1, all.length)) {
    const message = `${path} has ${counted(all.length, "line")}, so there is no line ${line}`;
    throw new DowseError("bad_input", message, "The file may have changed; a symbol's id survives edits.");
  }
  const isOneLine = lines !== undefined && line === endLine;
  const [scope] = isOneLine ? await scopesOf(request, [{ path, ...lines }], { path: written }) : [];
  const passage = { locator, path, line, totalLines: all.length, lines: all.slice(line - 1, endLine) };
  const around = (from: number, to: number): string[] =>
    all.slice(Math.max(0, from), to).map((one) => excerpt(one, LIMITS.lineLength));
  // A range of one line asks for just that.
  const context = isOneLine &&
    !/-L?\d*$/.test(locator) && {
      before: around(line - 1 - CONTEXT_LINES, line - 1),
      after: around(line, line + CONTEXT_LINES),
    };
  return { ...passage, ...context, ...(scope && { scope: scope.id }) };
}

function textOf(request: Request, { source, path }: Place): string {
  const shown = source.shown(path);
  const file = readListedFile(source.absolute(path), MAX_FILE_BYTES);
  if ("gone" in file) throw new DowseError("bad_path", `${shown} does not exist`, "It was deleted just now.");
  if ("unreadable" in file)
    throw new DowseError("io", `${shown} cannot be read: ${file.unreadable}`, "Check its permissions.");
  if ("tooLarge" in file)
    throw new DowseError("over_limit", `${shown} is over 256 MB`, "search, with context, shows parts of it.");
  const text = decodeText(file.bytes, request.encoding);
  if (text !== undefined) return text;
  const message = `${shown} is a binary file (${counted(file.bytes.length, "byte")})`;
  throw new DowseError("bad_input", message, "Only text can be read.");
}

/** The short passages come whole, and the long ones share what they leave. */
function fit(request: Request, passages: readonly ItemLines[]): ReadItem[] {
  const items = new Map<ItemLines, ReadItem>();
  const { budgeted } = request.options;
  const numbered = (line: string): number => line.length + 6;
  const shortestFirst = passages
    .map((passage) => {
      const lines = budgeted
        ? passage.lines.slice(0, LIMITS.lines).map((line) => excerpt(line, LIMITS.lineLength))
        : passage.lines;
      return { passage, lines, size: sumBy(lines, numbered) };
    })
    .sort((a, b) => a.size - b.size);

  const overheadOf = ({ path, before = [], after = [] }: ItemLines): number =>
    path.length * 3 + HEADING_CHARACTERS + sumBy([...before, ...after], numbered);
  let room = request.budget.less(sumBy(passages, overheadOf));
  for (const { passage, lines } of shortestFirst) {
    const shown = room.share(1 / (passages.length - items.size)).fit(lines, numbered, 1);
    const count = shown.length;
    room = room.after(shown, numbered);
    const { lines: whole, ...known } = passage;
    const cut = shown.findIndex((line, at) => line !== whole[at]);
    if (cut !== -1) {
      const where = `${passage.path}:${passage.line + cut}`;
      request.report.add(
        "truncated",
        `Lines over ${LIMITS.lineLength} characters are cut, as at ${where}; search shows any part of one.`,
      );
    }
    const next = `${passage.path}:${passage.line + count}-${passage.line + whole.length - 1}`;
    items.set(passage, {
      ...known,
      endLine: passage.line + count - 1,
      text: shown.join("\n"),
      ...(count < whole.length && { next }),
    });
  }
  return passages.map((passage) => items.get(passage) as ReadItem);
}
