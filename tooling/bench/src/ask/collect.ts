// Runs ask's ranking on an example, and keeps the signals of its files and passages.
import {
  type Asked,
  askedOf,
  FileSet,
  type FileSignals,
  type Rated,
  Retrieval,
  round,
  wordingOf,
} from "@dowse/ask/fitting";
import { Workspace } from "@dowse/library";
import { symbolId } from "@dowse/symbols";
import { type Example, isIn } from "./examples.ts";

export type SeenFile = Rated["document"] & { signals: FileSignals; prior: number };

export interface SeenPassage extends Rated {
  document: SeenFile;
  id: string | undefined;
}

export interface Seen {
  example: Example;
  asked: Asked;
  files: SeenFile[];
  passages: SeenPassage[];
}

/** The rest are too unlikely to move a weight. The labelled ones are always kept. */
const KEPT = { files: 120, passages: 300 };

export async function collect(example: Example, shared: Workspace): Promise<Seen> {
  const workspace = new Workspace({ roots: [example.root] }, shared.store);
  const request = workspace.request("ask", new AbortController().signal);
  const set = await FileSet.of(request, {});
  const retrieval = await Retrieval.scan(request, set, wordingOf(example.text));
  const files = retrieval.unparsed
    .filter(({ file }, index) => index < KEPT.files || example.files.includes(file.path))
    .map(({ file, prior, signals }) => ({ shown: file.path, prior, signals, isProse: false }));
  const byPath = new Map(files.map((file) => [file.shown, file]));

  const { ranked } = await round(retrieval);
  const represented = new Set<string>();
  const passages = ranked.flatMap(({ document, passage, signals, logOdds, prior }, index) => {
    const { shown, symbols } = document;
    const id = passage.symbol === undefined ? undefined : symbolId(shown, symbols, passage.symbol);
    const isKept =
      index < KEPT.passages || !represented.has(shown) || example.functions.some((one) => isIn(id, one));
    represented.add(shown);
    return isKept ? { document: byPath.get(shown) as SeenFile, id, signals, logOdds, prior } : [];
  });
  return { example, asked: askedOf(retrieval.context, set.files), files, passages };
}
