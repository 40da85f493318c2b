import type { FileFacts } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { splitLines } from "@dowse/sources";
import type { ScoredFile } from "./files.ts";
import { type Passage, passagesOf } from "./passages.ts";

/** A file that has been scanned and parsed. */
export interface Document extends ScoredFile {
  /** Its path as results show it. */
  shown: string;
  lines: string[];
  isProse: boolean;
  facts: FileFacts;
  passages: Passage[];
}

const NO_FACTS: FileFacts = { symbols: [], heuristic: false };

/** Stored facts are shared for as long as the content is the same, and so can its passages be. */
const divided = new WeakMap<FileFacts, Passage[]>();

export function documentOf(scored: ScoredFile, shown: string, facts: FileFacts | undefined): Document {
  const lines = splitLines(scored.text);
  const isProse = languageOfPath(scored.file.path)?.prose === true;
  const passages = (facts && divided.get(facts)) ?? passagesOf(lines, facts?.symbols ?? [], isProse);
  if (facts) divided.set(facts, passages);
  return { ...scored, shown, lines, isProse, facts: facts ?? NO_FACTS, passages };
}
