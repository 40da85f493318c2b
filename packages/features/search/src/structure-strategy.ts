import { counted, DowseError } from "@dowse/base";
import { excerpt, type Match, type Query, type Request, type Strategy } from "@dowse/core";
import { filesFrom, planStructure, reportMisparsed } from "@dowse/core/planner";
import type { StructureMatch, StructureQuery } from "@dowse/engine";
import type { SourceFile } from "@dowse/sources";

const PATTERN_MISTAKES: [RegExp, string][] = [
  [/^(?:id|language|rule):.*\n/, 'This looks like a YAML rule: use type "ast_rule".'],
  [
    /\w\$[A-Z]/,
    "A metavariable stands for a whole node, never part of a name. Use an ast_rule with a regex constraint.",
  ],
  [
    /\.\*|\\[wdsb(]/,
    'A pattern is code, not a regex: $A is one node and $$$ is several. Or use type "regex".',
  ],
  [/[({,]\s*\.\.\.\s*[)},]/, "Write $$$, not ..., for any number of arguments or statements."],
  [/\$\$\$[a-z]|^[^$]*\$[a-z]\w*[^$]*$/, "A metavariable is in capitals: $NAME, not $name."],
  [
    /^[\w ]*\b(?:function|fn|func|def) .*\)\s*[{:]/,
    "A function with a return type matches only a pattern that has one. Try leaving out the body.",
  ],
  [/\w\(\s*\$[A-Z_]\w*\s*\)/, "$A is exactly one argument; $$$ is any number."],
  [/["']/, "Quotes must be of the same kind as in the code, and $A cannot stand for part of a string."],
];

/** Small at first, so that a query that matches everywhere parses little more than its first page needs. */
const FIRST_BATCH = 24;
const MAX_BATCH = 256;

export async function structureStrategy(given: Query, request: Request): Promise<Strategy> {
  const query: StructureQuery = given.type === "ast_rule" ? { rule: given.query } : { pattern: given.query };
  if (given.caseSensitive === false || given.wordMatch) {
    request.report.add(
      "no_effect",
      "caseSensitive and wordMatch do not apply to a structural search, which matches whole tokens exactly.",
    );
  }
  const plan = await planStructure(request, query, given);
  for (const message of plan.blindSpots) request.report.add("unsupported", message);
  const { source } = plan.candidates;
  let engine = "ast-grep";
  let reached: string | undefined;

  const ask = async (batch: SourceFile[], signal: AbortSignal) => {
    const readable = await plan.candidates.read(batch);
    const files = readable.map((file) => ({ path: file.path, languages: plan.languagesOf(file) }));
    const job = { root: source.root, encoding: request.encoding, files, query, signal };
    const asked = await request.store.engines.ask(request, "structure", (one) =>
      signal.aborted ? undefined : one.matchStructure?.(job),
    );
    if (!signal.aborted) await reportMisparsed(request, source, readable, plan.containing);
    return { batch, ...asked };
  };

  async function* scan(files: SourceFile[], resumed: boolean): AsyncIterable<[string, StructureMatch[]]> {
    const stop = new AbortController();
    const signal = AbortSignal.any([request.signal, stop.signal]);
    const running: ReturnType<typeof ask>[] = [];
    let [started, done, matched] = [0, 0, 0];
    try {
      while (done < files.length) {
        // The next batch is under way before this one ends, so that no parser waits for the slowest file.
        while (running.length < 2 && started < files.length) {
          const batch = files.slice(started, started + Math.min(FIRST_BATCH + started, MAX_BATCH));
          started += batch.length;
          running.push(ask(batch, signal));
          running.at(-1)?.catch(() => {});
        }
        const { batch, answer, engine: answered } = await (running.shift() as ReturnType<typeof ask>);
        engine = answered;
        done += batch.length;
        // Invalid bytes are the cause of a file's syntax errors, so that reason stands.
        const unexplained = answer.skipped.filter(
          ({ path }) => !request.report.hasSkipped(source.shown(path)),
        );
        request.report.skip(source, unexplained);
        request.progress("Parsing", done, files.length);
        for (const { path } of batch) {
          reached = path;
          const matches = answer.results.get(path);
          if (!matches?.length) continue;
          matched += matches.length;
          yield [source.shown(path), matches];
        }
      }
    } finally {
      stop.abort();
      request.report.explain(
        `${engine} read ${done} of ${counted(files.length, "file")}, and parsed those with all the text`,
      );
    }
    if (resumed || matched > 0 || !plan.fault) return;
    if (request.report.complete) throw new DowseError("bad_pattern", plan.fault.message, plan.fault.hint);
    request.report.add("hint", `${plan.fault.message}. ${plan.fault.hint}`);
  }

  return {
    get engine() {
      return engine;
    },
    get reached() {
      return reached && source.shown(reached);
    },
    async *matches({ earlier, from, wanted, maxLineLength }) {
      const last = earlier.at(-1)?.path;
      // Nested nodes can share a position, so a page resumes by count.
      const shown = earlier.length - 1 - earlier.findLastIndex(({ path }) => path !== last);
      const files = filesFrom(plan.candidates, last, from);
      for await (const [path, found] of scan(files, (last ?? from) !== undefined)) {
        const first = path === last ? shown : 0;
        yield found.slice(first, first + wanted).map((match) => toMatch(path, match, maxLineLength));
      }
    },
    async *counts(unit) {
      for await (const [path, found] of scan(plan.candidates.names, false)) {
        yield [path, unit === "lines" ? new Set(found.map(({ line }) => line)).size : found.length];
      }
    },
    hintAtEmptiness() {
      // A fault in the query has been named already.
      if (!plan.fault) request.report.add("hint", likelyMistake(query, plan.searched));
    },
  };
}

function toMatch(path: string, found: StructureMatch, maxLineLength: number): Match {
  const { text, captures, leading: before, trailing: after, ...position } = found;
  const cut = (lines: string): string =>
    lines
      .split("\n")
      .map((line) => excerpt(line, maxLineLength))
      .join("\n");
  const beside = Math.min(Math.ceil(maxLineLength / 2), 250);
  const [leading, trailing] = [excerpt(before, beside, before.length), excerpt(after, beside)];
  return {
    path,
    ...position,
    text: cut(text),
    ...(leading && { leading }),
    ...(trailing && { trailing }),
    captures: Object.fromEntries(Object.entries(captures).map(([name, value]) => [name, cut(value)])),
  };
}

/** The likeliest reason that a valid query matched nothing in these languages. */
function likelyMistake(query: StructureQuery, searched: readonly string[]): string {
  if (searched.length === 0) return "No file here is in a language that dowse parses.";
  const compare = "dump_tree (`dowse tree`) shows how the query and a sample of the code are parsed.";
  if ("pattern" in query) return PATTERN_MISTAKES.find(([sign]) => sign.test(query.pattern))?.[1] ?? compare;
  const relations = query.rule.match(/\b(?:inside|has|precedes|follows)"?:/g) ?? [];
  return relations.length > (query.rule.match(/\bstopBy"?:/g) ?? []).length
    ? "inside, has, precedes and follows look only one step away. Add `stopBy: end` to each to look further."
    : compare;
}
