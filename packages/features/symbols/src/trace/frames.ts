// The places that a stack trace or a compiler's output names.

import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { groupBy } from "@dowse/base";
import type { Request } from "@dowse/core";
import { selectFiles } from "@dowse/core/planner";
import type { SymbolFact } from "@dowse/engine";
import { type FrameFormat, languages } from "@dowse/languages";
import { type SourceFile, sourceFile, splitLines, Tier } from "@dowse/sources";
import { eachSymbols } from "../facts/facts.ts";
import { codeOf } from "../facts/select-code.ts";

export interface StackFrame {
  /** As the tool printed it, but with `/` separators. It may be a path of another machine. */
  path: string;
  line: number;
  /** The words of the function's qualified name, its own last. Empty if it has none. */
  names: string[];
  /** The text of the line, if the trace quotes it. */
  code?: string | undefined;
}

const PATH_AND_LINE =
  /(?<![^\s("'[])(?<path>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^\s:("'[]+\.[A-Za-z]\w*):\[?(?<line>\d+)/g;
const FORMATS: readonly FrameFormat[] = [
  ...languages.flatMap(({ frames = [] }) => frames),
  { pattern: PATH_AND_LINE },
];
/** A longer line is a dump of data, over which the patterns would be slow. */
const LONG_LINE = /^.{2000,}$/gm;

/** Innermost first, and each place once. */
export function framesIn(output: string): StackFrame[] {
  let text = stripVTControlCharacters(output).replaceAll("\r\n", "\n").replace(LONG_LINE, "");
  const found: { order: number; frame: StackFrame }[] = [];
  for (const { pattern, generated, folderOf, outermostFirst } of FORMATS) {
    // What one format has read is blanked, so that a looser one does not read it again.
    text = text.replace(pattern, (whole: string, ...rest) => {
      const { path = "", line, name = "", code } = rest.at(-1) as Partial<Record<string, string>>;
      const offset = rest.at(-3) as number;
      const inSource = generated ? name.replace(generated, "") : name;
      const frame = {
        path: posix.join(folderOf?.(name) ?? "", path.replace(/^file:\/\//, "").replaceAll("\\", "/")),
        line: Number(line),
        names: inSource.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [],
        code: code?.trim(),
      };
      found.push({ order: outermostFirst ? -offset : offset, frame });
      return whole.replace(/[^\n]/g, " ");
    });
  }
  const byPlace = new Map<string, StackFrame>();
  for (const { frame } of found.sort((a, b) => a.order - b.order)) {
    const place = `${frame.line}:${frame.path}`;
    if (frame.line > 0 && !byPlace.get(place)?.names.length) byPlace.set(place, frame);
  }
  return [...byPlace.values()];
}

export interface PlacedFrame {
  frame: StackFrame;
  /** As results show them. There are none if the frame is not the project's, and several if it could be any of them. */
  paths: string[];
  /** Not the frame's own line if that now lies outside the function that it names. */
  line: number;
}

/** Finds frames in the project, though they were printed on another machine or for another version of the code. */
export async function placeFrames(request: Request, frames: readonly StackFrame[]): Promise<PlacedFrame[]> {
  const stems = new Set(frames.map(({ path }) => posix.parse(path).name));
  const only = ({ path }: SourceFile): boolean => stems.has(posix.parse(path).name);
  const { source, files } = await selectFiles(request, { includeHidden: true }, { only });
  const byName = groupBy(files, ({ path }) => posix.basename(path));

  const placed: PlacedFrame[] = [];
  for (const frame of frames) {
    const exact = files.filter(
      ({ path }) => posix.resolve(source.root, frame.path) === posix.join(source.root, path),
    );
    const closest =
      exact.length > 0 ? exact : closestByEnding(frame.path, byName.get(posix.basename(frame.path)) ?? []);
    // Compiled code has another extension than its source, and other lines, so only its function can place it.
    const tried = closest.length > 0 ? closest : closestByEnding(frame.path, files);
    const functions = new Map<SourceFile, SymbolFact>();
    for await (const batch of eachSymbols(request, source, frame.names.length > 0 ? tried : [])) {
      for (const { file, value } of batch) {
        const symbol = functionOf(frame, value.symbols);
        if (symbol) functions.set(file, symbol);
      }
    }
    const matching =
      functions.size > 0
        ? [...functions.keys()]
        : closest.filter(({ path }) => exact.length > 0 || isLikelySame(frame, path));
    const [file] = matching;
    const symbol = file && functions.get(file);
    const inSource = closest.length > 0 ? frame : { ...frame, line: 0 };
    const line = symbol
      ? lineIn(symbol, inSource, splitLines(codeOf(request, source, file.path)))
      : frame.line;
    placed.push({ frame, paths: matching.map(({ path }) => source.shown(path)), line });
  }
  return placed;
}

/** How many parts two paths end with alike, whatever their extensions. */
function sharedEnding(a: string, b: string): number {
  const partsOf = (path: string): string[] =>
    path
      .replace(/\.\w+$/, "")
      .split("/")
      .reverse();
  const [first, second] = [partsOf(a), partsOf(b)];
  const differs = first.findIndex((part, index) => part !== second[index]);
  return differs === -1 ? first.length : differs;
}

/** A file's name alone says too little, unless it is the whole of one of the two paths. */
function closestByEnding(printed: string, files: readonly SourceFile[]): SourceFile[] {
  const most = Math.max(1, ...files.map(({ path }) => sharedEnding(printed, path)));
  return files.filter(
    ({ path }) =>
      sharedEnding(printed, path) === most && (most > 1 || !path.includes("/") || !printed.includes("/")),
  );
}

/** For a file in which no function confirms the frame. */
function isLikelySame({ path: printed, names }: StackFrame, path: string): boolean {
  const shared = sharedEnding(printed, path);
  if (names.length > 0 && shared === 1) return false;
  // In `node_modules/other/lib/index.js` the part that differs names another package, and in `site-packages/ours/a.py` it does not.
  const folders = printed.split("/").slice(0, -shared);
  const isInstalled = (parts: string[]): boolean =>
    sourceFile([...parts, "_"].join("/")).tier === Tier.foreign;
  return !isInstalled(folders) || isInstalled(folders.slice(-1));
}

/** Of several with the frame's name, one in the right container, and then the nearest to its line. */
function functionOf({ names, line }: StackFrame, symbols: readonly SymbolFact[]): SymbolFact | undefined {
  const named = symbols.filter(({ name }) => name === names.at(-1));
  // In Rust's `<Cart as Display>::fmt`, the container is not the word next to the name.
  const inContainer = named.filter(({ container = "" }) =>
    names.slice(0, -1).includes(container.split(".").at(-1) as string),
  );
  const distanceOf = (symbol: SymbolFact): number => Math.max(0, symbol.line - line, line - symbol.endLine);
  return (inContainer.length > 0 ? inContainer : named).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

/** The quoted line wins, then the printed number if it is in the function, and then the function's own head. */
function lineIn(
  { line: first, endLine, nameLine }: SymbolFact,
  { line, code }: StackFrame,
  lines: readonly string[],
): number {
  const isQuoted = (number: number): boolean => lines[number - 1]?.trim() === code;
  const inside = Array.from({ length: endLine - first + 1 }, (_, index) => first + index);
  const [quoted] = inside.filter(isQuoted).sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return quoted ?? (inside.includes(line) ? line : nameLine);
}
