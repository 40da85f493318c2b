// A Jupyter notebook is JSON that keeps each cell's source in strings. dowse works on two views of it, which have the
// same lines and columns: `text`, in which the sources stand unquoted, and `code`, in which all else is blank. Jupyter
// saves one line of source to a line of JSON, so a view's line numbers are normally those of the file as well.
import { addTo, type Span } from "@dowse/base";
import type { Edit } from "@dowse/engine";
import { findLanguage, isNotebook } from "@dowse/languages";

export { isNotebook };

export type View = "text" | "code";

export const NOT_A_NOTEBOOK = "it is not a valid notebook of format 4";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/g;
const CHARACTER = /\\r\\n|\\u.{4}|\\.|[^\\]/gs;

/** A stretch of the views: one cell's source, or JSON that is shown as it is saved. */
interface Piece {
  text: string;
  /** Where it starts in the file. */
  saved: number;
  /** For a cell: its strings in the file, quotes included. */
  strings?: Span[];
  /** For a code cell. As long as `text`. */
  code?: string | undefined;
  starts: Record<View, number>;
}

export class Notebook {
  text = "";
  /** It starts with a `#!` line that names its language, in place of the opening brace. */
  code: string;
  private readonly pieces: Piece[] = [];

  private constructor(
    private readonly saved: string,
    cells: readonly { cell_type?: unknown }[],
    kernel: string,
  ) {
    this.code = `#!${kernel}`;
    const asCode = findLanguage(kernel)?.cellAsCode ?? ((source: string) => source);
    let copied = 0;
    for (const [index, strings] of sourcesIn(saved)) {
      const [start, end] = [(strings[0] as Span).start, (strings.at(-1) as Span).end];
      const before = saved.slice(copied, start);
      const trimmed = before.trimEnd();
      this.add({ text: trimmed, saved: copied });
      this.breakLines(Math.max(1, lineEndsIn(before.slice(trimmed.length))));
      const source = strings.map((one) => JSON.parse(saved.slice(one.start, one.end))).join("");
      const text = source.replaceAll("\r\n", "\n").replace(/\n$/, "");
      const code = cells[index]?.cell_type === "code" ? asCode(text) : undefined;
      this.add({ text, saved: start, strings, code });
      if (saved[end] !== "\n") this.breakLines(1);
      copied = end;
    }
    this.add({ text: saved.slice(copied), saved: copied });
  }

  /** `saved` has LF line ends. `undefined` if it is not a notebook. */
  static parse(saved: string): Notebook | undefined {
    try {
      const { cells, metadata } = JSON.parse(saved) ?? {};
      const kernel = metadata?.kernelspec?.language || metadata?.language_info?.name || "python";
      return Array.isArray(cells) ? new Notebook(saved, cells, String(kernel).replace(/\s/g, "")) : undefined;
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  /** The same edit of the file. `undefined` if it crosses the edge of a cell, or covers text that the view disguises. */
  place(view: View, edit: Edit): Edit | undefined {
    const holds = ({ starts, text }: Piece): boolean =>
      starts[view] <= edit.start && edit.end <= starts[view] + text.length;
    const piece =
      this.pieces.find((one) => one.strings && one[view] !== undefined && holds(one)) ??
      (view === "text" ? this.pieces.find(holds) : undefined);
    if (!piece) return undefined;
    const [start, end] = [edit.start - piece.starts[view], edit.end - piece.starts[view]];
    if (piece[view]?.slice(start, end) !== piece.text.slice(start, end)) return undefined;
    if (!piece.strings) return { start: piece.saved + start, end: piece.saved + end, text: edit.text };
    return this.placeInCell(piece.strings, { start, end, text: edit.text });
  }

  private placeInCell(strings: readonly Span[], { start, end, text }: Edit): Edit {
    const { saved } = this;
    const characters = strings.flatMap((string) =>
      Array.from(
        saved.slice(string.start + 1, string.end - 1).matchAll(CHARACTER),
        ({ 0: written, index }) => ({
          start: string.start + 1 + index,
          end: string.start + 1 + index + written.length,
        }),
      ),
    );
    const from = characters[start]?.start ?? (strings.at(-1) as Span).end - 1;
    // In a list with a string on each line, a new line gets a string of its own.
    const first = (strings[0] as Span).start;
    const indent = /\[(\n\s*)$/.exec(saved.slice(Math.max(0, first - 100), first))?.[1];
    const lines = text.split("\n").map((line) => JSON.stringify(line).slice(1, -1));
    return {
      start: from,
      end: end > start ? (characters[end - 1] as Span).end : from,
      text: lines.join(indent ? `\\n",${indent}"` : "\\n"),
    };
  }

  private add(piece: Omit<Piece, "starts">): void {
    this.pieces.push({ ...piece, starts: { text: this.text.length, code: this.code.length } });
    this.text += piece.text;
    this.code += piece.code ?? "\n".repeat(lineEndsIn(piece.text));
  }

  private breakLines(count: number): void {
    this.text += "\n".repeat(count);
    this.code += "\n".repeat(count);
  }
}

/** A file's text as it is searched and read. */
export function textView(path: string, text: string): string {
  return (isNotebook(path) && Notebook.parse(text)?.text) || text;
}

/** A file's text as it is parsed, which this leaves as it is. `undefined` for a damaged notebook. */
export function codeView(path: string, text: string): string | undefined {
  return !isNotebook(path) || text.startsWith("#!") ? text : Notebook.parse(text)?.code;
}

/** The strings of each cell's source, by the cell's index. `JSON.parse` tells no positions. */
function sourcesIn(json: string): Map<number, Span[]> {
  const sources = new Map<number, Span[]>();
  /** The key or index at each depth. `undefined` while a key is awaited. */
  const way: (string | number | undefined)[] = [];
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const step = way.at(-1);
    if (token === "{" || token === "[") way.push(token === "[" ? 0 : undefined);
    else if (token === "}" || token === "]") way.pop();
    else if (token === ",") way[way.length - 1] = typeof step === "number" ? step + 1 : undefined;
    else if (step === undefined) way[way.length - 1] = token;
    else if (way[0] === '"cells"' && way[2] === '"source"')
      addTo(sources, way[1] as number, { start: index, end: index + token.length });
  }
  return sources;
}

function lineEndsIn(text: string): number {
  return text.split("\n").length - 1;
}
