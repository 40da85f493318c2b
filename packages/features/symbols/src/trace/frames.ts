// The places that a stack trace or a compiler's output names.
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type FrameFormat, languages } from "@dowse/languages";

export interface Frame {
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
export function framesIn(output: string): Frame[] {
  let text = stripVTControlCharacters(output).replaceAll("\r\n", "\n").replace(LONG_LINE, "");
  const found: { order: number; frame: Frame }[] = [];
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
  const byPlace = new Map<string, Frame>();
  for (const { frame } of found.sort((a, b) => a.order - b.order)) {
    const place = `${frame.line}:${frame.path}`;
    if (frame.line > 0 && !byPlace.get(place)?.names.length) byPlace.set(place, frame);
  }
  return [...byPlace.values()];
}
