// Some languages let code write a name other than as it is declared. The resolver does not follow those, so each is undecided.
import type { Request } from "@dowse/core";
import { familyOf } from "../unit.ts";
import type { Holder } from "./files.ts";
import type { RenameGroup } from "./group.ts";
import { findWords, isInText, type Word } from "./words.ts";

export interface Respelled extends Word {
  spelling: { old: string; new: string };
}

/** The files whose code spells the name in another way, and the places in each. */
export async function otherSpellings(
  request: Request,
  { project, name, declarations: [first] }: RenameGroup,
  newName: string,
): Promise<(Holder & { words: Respelled[] })[]> {
  const rule = first.unit.resolution.rename?.otherSpelling?.(first, newName);
  if (!rule) return [];
  const matchesIn = (text: string): RegExpExecArray[] =>
    [...text.matchAll(rule.find)].filter(([written]) => written !== name);
  const units = await project.search(
    { text: rule.word, ignoreCase: true },
    (text) => matchesIn(text).length > 0,
    familyOf(first.unit.language),
  );
  const files = [];
  for (const { path } of units) {
    const file = { path, text: project.read(path) ?? "" };
    const matches = matchesIn(file.text);
    const offsets = new Set(matches.map(({ index }) => index));
    const words: Respelled[] = [];
    for (const old of new Set(matches.map(([written]) => written))) {
      for (const word of (await findWords(request, [file], old)).get(path) ?? [])
        if (offsets.has(word.offset) && !isInText(word))
          words.push({ ...word, spelling: { old, new: rule.becomes } });
    }
    files.push({ ...file, words });
  }
  return files;
}
