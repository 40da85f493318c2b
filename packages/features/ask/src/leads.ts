// Follows the best passages one level: to the definitions that they use, and to the code that calls them.
// Leads go by name, and only by a name that has a single definition in sight, so that they stay cheap in any tree.

import { posix } from "node:path";
import { holdsLine, pacer } from "@dowse/base";
import type { Request } from "@dowse/core";
import { CALLABLE_KINDS, type FileFacts, readReferences, type SymbolFact } from "@dowse/engine";
import { languageOfPath, modulePathOf } from "@dowse/languages";
import type { SourceFile } from "@dowse/sources";
import { definitionRank, factsOf, qualifiedName } from "@dowse/symbols";
import type { Document, Passage } from "./rank/passages.ts";
import { byScore, type Candidate, candidatesOf } from "./rank/rank.ts";
import type { Retrieval } from "./retrieve.ts";
import { definitionPattern } from "./words/quotes.ts";

const SEEDS = 3;
const USED_NAMES = 8;
const CALLERS = 3;
/** Only the files named like an import, and those nearest in the tree, are tried. */
const IMPORTED = 40;
const NEIGHBOURS = 100;
const OPENED_FOR_A_NAME = 2;
const MAX_OPENED = 10;
/** A lead closes this part of the gap to the passage that it comes from, and scores at least `FLOOR` of that. */
const PULL = 0.15;
const FLOOR = 0.57;
const USE_KINDS = new Set(["call", "new", "extends", "implements"]);

interface Seed {
  candidate: Candidate;
  symbol: SymbolFact;
  /** Those of its file. */
  facts: FileFacts;
  uses: string[];
  /** Those of them that may be looked for in other files. */
  distinct: string[];
}

/** `ranked` with the leads of its best passages raised or added. Best first. */
export async function followLeads(
  request: Request,
  retrieval: Retrieval,
  ranked: readonly Candidate[],
): Promise<Candidate[]> {
  // Ranking needs only outlines, so uses are extracted here, and for few files.
  const factsFor = (documents: readonly Document[]): Promise<Map<string, FileFacts>> =>
    factsOf(request, retrieval.set.source, [...new Set(documents.map(({ file }) => file))]);
  const best = ranked.slice(0, SEEDS);
  const ownFacts = await factsFor(best.map(({ document }) => document));
  const seeds = best.flatMap(
    (candidate) => seedOf(candidate, ownFacts.get(candidate.document.file.path)) ?? [],
  );
  if (seeds.length === 0) return [...ranked];
  const documents = [
    ...retrieval.documents,
    ...(await retrieval.open(await filesAround(request, retrieval, seeds))),
  ];
  const byPassage = new Map(
    ranked.map((candidate) => [keyOf(candidate.document, candidate.passage), candidate]),
  );

  const raise = (from: Candidate, document: Document, line: number, lead: string): void => {
    const passage = document.passages.find((one) => holdsLine(one, line));
    if (!passage) return;
    const key = keyOf(document, passage);
    const own = byPassage.get(key) ?? (candidatesOf(document, [passage], retrieval.context)[0] as Candidate);
    const ceiling = from.score * Math.min(1, own.prior);
    if (own.lead !== undefined || own.score >= ceiling) return;
    const score = Math.max(own.score + (ceiling - own.score) * PULL, ceiling * FLOOR + own.score * 0.1);
    byPassage.set(key, { ...own, score, lead });
  };

  for (const { candidate, symbol, uses, distinct } of seeds) {
    const title = qualifiedName(symbol);
    for (const name of uses) {
      const inFile = definitionsOf(name, [candidate.document]);
      const [only, other] =
        inFile.length > 0 || !distinct.includes(name) ? inFile : definitionsOf(name, documents);
      if (only && !other) raise(candidate, only.document, only.symbol.nameLine, `used by ${title}`);
    }
    if (definitionsOf(symbol.name, documents).length > 1) continue;
    const facts = await factsFor(documents.filter(({ text }) => text.includes(symbol.name)));
    const callers = documents
      .flatMap((document) =>
        readReferences(facts.get(document.file.path)?.references, symbol.name).map((use) => ({
          document,
          use,
        })),
      )
      .filter(({ use }) => USE_KINDS.has(use.kind))
      .sort((a, b) => b.document.prior - a.document.prior);
    const oneEach = callers.filter(
      ({ document, use }, index) =>
        callers[index - 1]?.document !== document || callers[index - 1]?.use.scope !== use.scope,
    );
    for (const { document, use } of oneEach.slice(0, CALLERS))
      raise(candidate, document, use.line, `uses ${title}`);
  }
  request.report.explain("followed leads");
  return [...byPassage.values()].sort(byScore);
}

function seedOf(candidate: Candidate, facts: FileFacts | undefined): Seed | undefined {
  const { document, passage, hits } = candidate;
  const symbol = document.symbols[passage.symbol ?? -1];
  if (!symbol || !facts?.references) return undefined;
  const distance = (line: number): number =>
    Math.min(...hits.slice(0, 200).map((hit) => Math.abs(hit.line - line)), 99);
  const text = candidate.document.lines.slice(passage.line - 1, passage.endLine).join("\n");
  const written = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  const uses = facts.references.names
    .filter((name) => written.has(name) && name !== symbol.name && /^\w{3,}$/.test(name))
    .flatMap((name) => readReferences(facts.references, name))
    .filter(
      ({ line, kind, receiver }) =>
        holdsLine(passage, line) && USE_KINDS.has(kind) && !receiver?.startsWith("#"),
    )
    .sort((a, b) => distance(a.line) - distance(b.line) || a.line - b.line);
  const names = [...new Set(uses.map(({ name }) => name))].slice(0, USED_NAMES);
  // A short name that is not imported, such as `get` or `len`, is more often the language's than the project's.
  const isImported = (used: string): boolean =>
    (facts.imports ?? []).some(({ name, as }) => (as ?? name) === used);
  const distinct = names.filter((name) => name.length > 4 || isImported(name));
  return { candidate, symbol, facts, uses: names, distinct };
}

function definitionsOf(
  name: string,
  documents: readonly Document[],
): { document: Document; symbol: SymbolFact }[] {
  return documents.flatMap((document) =>
    document.symbols
      .filter((symbol) => symbol.name === name && definitionRank(symbol, document.file.path) === 0)
      .map((symbol) => ({ document, symbol })),
  );
}

/** The nearest unparsed files that seem to define what the seeds use, or to call them. */
async function filesAround(
  request: Request,
  { set, documents }: Retrieval,
  seeds: readonly Seed[],
): Promise<SourceFile[]> {
  const wanted = new Map<string, { pattern: RegExp; room: number }>();
  for (const { symbol, distinct } of seeds) {
    if (CALLABLE_KINDS.has(symbol.kind) && /^\w{4,}$/.test(symbol.name))
      wanted.set(symbol.name, { pattern: new RegExp(`\\b${symbol.name}\\b`), room: OPENED_FOR_A_NAME });
    for (const name of distinct.filter((one) => definitionsOf(one, documents).length === 0))
      wanted.set(name, { pattern: definitionPattern(name), room: 1 });
  }
  const parsed = new Set(documents.map(({ file }) => file.path));
  if (wanted.size === 0 || parsed.size === set.files.length) return [];
  const home = (seeds[0] as Seed).candidate.document.file.path;
  const modules = new Set(seeds.flatMap(modulesOf));
  const imported = modules.size > 0 ? set.files.filter(({ path }) => modules.has(moduleNameOf(path))) : [];
  const near = new Set([...imported.slice(0, IMPORTED), ...set.nearest(home, NEIGHBOURS)]);
  const pause = pacer(request.signal);
  const files: SourceFile[] = [];
  for (const file of near) {
    if (parsed.has(file.path) || languageOfPath(file.path)?.grammar === undefined) continue;
    const text = set.read(file) ?? "";
    const served = [...wanted].filter(
      ([name, { pattern, room }]) => room > 0 && text.includes(name) && pattern.test(text),
    );
    for (const [, want] of served) want.room--;
    if (served.length > 0 && files.push(file) === MAX_OPENED) break;
    await pause();
  }
  return files;
}

/** The last part of each module that a seed's used names are imported from. */
function modulesOf({ facts, uses }: Seed): string[] {
  const imports = (facts.imports ?? []).filter(
    ({ name, as }) => name === undefined || name === "*" || uses.includes(as ?? name),
  );
  return imports.flatMap(
    ({ module }) =>
      module
        .replace(/\.([cm]?[jt]sx?|h|hpp)$/, "")
        .split(/[./:\\]/)
        .at(-1) ?? [],
  );
}

function moduleNameOf(path: string): string {
  return posix.basename(modulePathOf(path));
}

function keyOf({ shown }: Document, { line }: Passage): string {
  return `${line}:${shown}`;
}
