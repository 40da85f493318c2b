import { DowseError, tallyBy } from "@dowse/base";
import {
  anyOf,
  areAscii,
  describeNeedles,
  type Needles,
  type Problem,
  type StructureQuery,
} from "@dowse/engine";
import { findLanguage, type Language, languages, languageWithin } from "@dowse/languages";
import { compileFilters, languageOfFile, type SourceFile } from "@dowse/sources";
import type { Candidates, Request } from "../request/request.ts";
import type { Filters } from "../schema/fields.ts";
import { listCandidates } from "./select.ts";

export interface StructurePlan {
  candidates: Candidates;
  /** The languages to search in a selected file. */
  languagesOf(file: SourceFile): string[];
  /** The ids of all the languages being searched. */
  searched: string[];
  /** What a file must hold to match. */
  containing: Needles;
  /** Set if the query parsed cleanly in no language: the error to give should it also match nothing. */
  fault: Problem | undefined;
  /** Which matches the grammars of the searched languages cannot find. */
  blindSpots: string[];
}

/** With fewer files than this, reading them all is quicker than selecting again by text. */
const WORTH_NARROWING = 100;

/** Works out what the query means in each language, and which files hold the text that it requires there. */
export async function planStructure(
  request: Request,
  query: StructureQuery,
  given: Filters,
): Promise<StructurePlan> {
  // The language is applied here, so that it also finds its scripts inside HTML.
  const filters = { ...given, language: undefined };
  compileFilters({ language: given.language }, "");
  const asked = given.language === undefined ? undefined : findLanguage(given.language);
  const named = asked ?? ("rule" in query ? ruleLanguage(query.rule) : undefined);
  const { root } = request.access.locate(given.path).source;
  const possibleIn = (file: SourceFile): string[] => {
    const own = languageOfFile(root, file);
    return !own ? [] : named ? within(named, file.path, own) : ownLanguages(file.path, own);
  };

  const everything = named ? undefined : await listCandidates(request, filters);
  const ids = named ? withDialects(named) : commonestFirst(everything?.names.flatMap(possibleIn) ?? []);
  const { answer } = await request.store.engines.ask(request, "structure", (engine) =>
    engine.prepareStructure?.({ query, languages: ids, signal: request.signal }),
  );
  const usable = answer.flatMap((one) => ("needles" in one ? [one] : []));
  const [problem] = answer.flatMap((one) => ("invalid" in one ? one.invalid : (one.doubt ?? [])));
  if (asked && answer.length === 0) {
    const message = `The rule is not written for language ${asked.id}`;
    throw new DowseError("bad_input", message, "Leave language out: the rule names its own.");
  }
  if (problem && usable.length === 0) throw new DowseError("bad_pattern", problem.message, problem.hint);
  const lacking = usable[0]?.unavailable;
  if (named && lacking)
    throw new DowseError("no_engine", `Cannot search ${named.title}: ${lacking.message}`, lacking.hint);
  for (const one of answer) {
    request.report.explain(
      `${one.language}: ${"needles" in one ? `needs ${describeNeedles(one.needles)}` : "not valid, passed over"}`,
    );
  }

  const searched = usable.map(({ language }) => language);
  const languagesOf = (file: SourceFile): string[] => possibleIn(file).filter((id) => searched.includes(id));
  const only = (file: SourceFile): boolean => languagesOf(file).length > 0;
  const few = everything && { ...everything, names: everything.names.filter(only) };
  const containing = anyOf(usable.map(({ needles }) => needles));
  const candidates =
    few && few.names.length < WORTH_NARROWING && areAscii(containing)
      ? few
      : await listCandidates(request, filters, { containing, only });
  const parsesSomewhere = usable.some(({ doubt, unavailable }) => !doubt && !unavailable);
  const blindSpots = usable.flatMap(({ language, doubt, unavailable }) => {
    const spot = doubt || unavailable ? undefined : findLanguage(language)?.patterns?.blindSpot;
    return spot && "pattern" in query && spot.when.test(query.pattern.trim()) ? spot.message : [];
  });
  const fault = parsesSomewhere ? undefined : problem;
  return { candidates, languagesOf, searched, blindSpots, containing, fault };
}

/** Only narrows the files early. The engine reads the rule properly, and answers for no other language. */
function ruleLanguage(rule: string): Language | undefined {
  return findLanguage(/^language: *["']?([\w+#]+)["']? *\r?$/m.exec(rule)?.[1] ?? "");
}

function withDialects({ id, dialects = [] }: Language): string[] {
  return [id, ...dialects];
}

function within(asked: Language, path: string, own: Language): string[] {
  const readAs = languageWithin(asked, path, own);
  if (readAs) return [readAs.id];
  return own.embeds?.filter((id) => withDialects(asked).includes(id)) ?? [];
}

const BORROWERS = languages.filter(({ borrows }) => borrows);

function ownLanguages(path: string, own: Language): string[] {
  if (own.prose || own.outlineOnly) return [];
  // A component file with no grammar of its own is searched through its scripts and styles.
  if (own.embeds) return own.grammar ? [own.id, ...own.embeds] : [...own.embeds];
  return [
    own.id,
    ...BORROWERS.filter((other) => other !== own && languageWithin(other, path)).map(({ id }) => id),
  ];
}

/** An error then speaks of the language that the user most likely meant. */
function commonestFirst(ids: string[]): string[] {
  return [...tallyBy(ids, (id) => id)].sort(([, a], [, b]) => b - a).map(([id]) => id);
}
