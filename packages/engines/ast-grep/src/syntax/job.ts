import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { SyntaxFault } from "@dowse/engine";
import { withPlaces } from "../locate.ts";
import { loadedGrammars, parse } from "../native.ts";
import { regionsOf } from "../source-text.ts";

/** The addon cannot say which nodes the parser invented, but those have no text. */
const SUSPECTS: NapiConfig = { rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } };
/** Nodes that grammars leave empty in valid code. */
const MAY_BE_EMPTY = /content|text|heredoc|fragment|comment|raw|empty|layout|continuation|^$/;
const QUOTED_LENGTH = 40;

export async function syntaxFaults({
  path,
  languages,
  text,
}: {
  path: string;
  languages: string[];
  text: string;
}): Promise<SyntaxFault[] | undefined> {
  const grammars = loadedGrammars();
  const regions = regionsOf(path, text, languages);
  const spans: Unplaced[] = [];
  for (const { language, start, end } of regions.filter((region) => grammars.has(region.language))) {
    for (const fault of await realFaults(language, text.slice(start, end)))
      spans.push({ ...fault, start: start + fault.start, end: start + fault.end });
  }
  return spans.length > 0 ? withPlaces(text, spans) : undefined;
}

type Unplaced = Omit<SyntaxFault, "line" | "column">;

/** Without those that come of valid code which the grammar is known to misread. */
async function realFaults(language: string, text: string): Promise<Unplaced[]> {
  const faults = faultsOf(parse(language, text), text);
  if (faults.length === 0) return faults;
  const repair = (await import("@dowse/languages/facts")).factRules[language]?.repair?.(text);
  return repair?.isFaithful ? faultsOf(parse(language, repair.text), text) : faults;
}

export function faultsOf(root: SgNode, text: string): Unplaced[] {
  return root.findAll(SUSPECTS).flatMap((node) => {
    const kind = String(node.kind());
    const range = node.range();
    const [start, end] = [range.start.index, range.end.index];
    if (kind === "ERROR") return { start, end, message: `unexpected ${quote(text.slice(start, end))}` };
    if (node.id() === root.id() || !node.isLeaf() || MAY_BE_EMPTY.test(kind)) return [];
    return { start, end, message: `missing ${node.isNamed() ? kind.replaceAll("_", " ") : quote(kind)}` };
  });
}

export function quote(code: string): string {
  const whole = code.trim();
  const shown = (whole.slice(0, QUOTED_LENGTH).split("\n")[0] as string).toWellFormed();
  return whole === "" ? "line end" : `\`${shown}${shown.length < whole.length ? "…" : ""}\``;
}
