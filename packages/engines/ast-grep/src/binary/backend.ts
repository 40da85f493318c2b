import { addTo, DowseError, messageOf, runFailure, splitRecords } from "@dowse/base";
import type { Scan, StructureMatch } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import type { Backend, MatchRequest, RuleMatcher, SyntaxNode } from "../backend.ts";
import { locateSpans, type MatchSpan } from "../locate.ts";
import { type ParsedRegion, readRegions } from "../source-text.ts";
import type { AstGrepProgram } from "./program.ts";

interface Ranged {
  range: { byteOffset: { start: number; end: number } };
}

interface PrintedMatch extends Ranged {
  file: string;
  ruleId: string;
  metaVariables?: {
    single: Record<string, Ranged>;
    multi: Record<string, Ranged[]>;
    transformed: Record<string, string>;
  };
}

interface BackendInput {
  path: string;
  text: string;
  regions: ParsedRegion[];
}

const BATCH_FILES = 200;
const TIMEOUT_MS = 10_000;
/** The program takes code to dump only as an argument. */
const MAX_CODE_BYTES = process.platform === "win32" ? 24_000 : 120_000;
/** It silently passes over a file that is past both of these. */
const SILENT_LIMIT = { bytes: 3_000_000, lines: 200_000 };

export function programBackend(program: AstGrepProgram, signal: AbortSignal): Backend {
  const options = { signal, timeoutMs: TIMEOUT_MS };
  return {
    sigilIndices: ({ patterns }) => [(patterns?.sigils?.length ?? 1) - 1],
    async parse(language, code) {
      if (Buffer.byteLength(code) > MAX_CODE_BYTES || code.includes("\0")) {
        throw new DowseError(
          "over_limit",
          "The ast-grep program cannot be given this code",
          "Send a shorter sample.",
        );
      }
      const args = ["run", `--lang=${language}`, `--pattern=${code}`, "--stdin"];
      const [all, named] = await Promise.all(
        ["cst", "ast"].map(async (format) => {
          const result = await program.run([...args, `--debug-query=${format}`], options);
          const nodes = readDebugTree(result.stderr, code);
          if (nodes.length === 0) throw runFailure("ast-grep", result);
          return nodes;
        }),
      );
      const place = ({ kind, depth, start }: SyntaxNode): string => `${kind} ${depth} ${start}`;
      const namedPlaces = new Set(named?.map(place));
      return (all ?? []).map((node) => ({ ...node, named: namedPlaces.has(place(node)) }));
    },
    async objection(language, matcher) {
      const files = { "rule.yml": ruleFile(new Map([[language, matcher]])) };
      const { exitCode, stderr } = await program.run(["scan", "--rule=rule.yml", "--stdin"], options, files);
      return exitCode === 0 ? undefined : stderr;
    },
    async match(request) {
      const scan: Scan<StructureMatch[]> = { results: new Map(), skipped: [] };
      for (let from = 0; from < request.files.length; from += BATCH_FILES) {
        const sources = request.files.slice(from, from + BATCH_FILES).flatMap((file) => {
          try {
            const source = { path: file.path, ...readRegions(request, file, request.matchers) };
            const { text, regions } = source;
            if (regions.length === 0) return [];
            if (
              Buffer.byteLength(text) > SILENT_LIMIT.bytes &&
              text.split("\n").length > SILENT_LIMIT.lines
            ) {
              throw new Error("too long for the ast-grep program");
            }
            return [source];
          } catch (error) {
            scan.skipped.push({ path: file.path, reason: messageOf(error) });
            return [];
          }
        });
        await scanOrHalve(program, sources, request, scan);
      }
      return scan;
    },
  };
}

/** Halving a batch that fails finds the file to blame, so that it alone is lost. */
async function scanOrHalve(
  program: AstGrepProgram,
  sources: BackendInput[],
  request: MatchRequest,
  scan: Scan<StructureMatch[]>,
): Promise<void> {
  if (!sources[0]) return;
  try {
    for (const [{ path, text }, spans] of await scanCopies(program, sources, request)) {
      scan.results.set(path, locateSpans(text, spans) ?? []);
    }
  } catch (error) {
    request.signal.throwIfAborted();
    if (sources.length === 1) scan.skipped.push({ path: sources[0].path, reason: messageOf(error) });
    else {
      const half = sources.length >> 1;
      await scanOrHalve(program, sources.slice(0, half), request, scan);
      await scanOrHalve(program, sources.slice(half), request, scan);
    }
  }
}

/** The program reads only UTF-8, picks a language by extension and obeys comments, so it is given copies. */
async function scanCopies(
  program: AstGrepProgram,
  sources: BackendInput[],
  { matchers, signal }: MatchRequest,
): Promise<Map<BackendInput, MatchSpan[]>> {
  const copies = new Map<
    string,
    { source: BackendInput; region: ParsedRegion; offsetOf(byte: number): number }
  >();
  const files: Record<string, string> = {};
  for (const source of sources) {
    for (const region of source.regions) {
      const name = `${copies.size}.${findLanguage(region.language)?.extensions[0]}`;
      const code = source.text.slice(region.start, region.end);
      const toUnits = unitOffsets(code);
      files[name] = code.replaceAll("ast-grep-ignore", "ast_grep_ignore");
      copies.set(name, { source, region, offsetOf: (byte) => region.start + toUnits(byte) });
    }
  }
  const spans = new Map<BackendInput, MatchSpan[]>();
  const onOutput = splitRecords("\n", (record) => {
    const report: PrintedMatch = JSON.parse(record);
    const copy = copies.get(report.file);
    // It searches the scripts of an HTML file unasked, and those have copies of their own.
    if (copy?.region.language !== report.ruleId) return;
    const { source, offsetOf } = copy;
    const extent = (first: Ranged, last = first): [number, number] => [
      offsetOf(first.range.byteOffset.start),
      offsetOf(last.range.byteOffset.end),
    ];
    const { variables } = matchers.get(report.ruleId) as RuleMatcher;
    const { single = {}, multi = {}, transformed = {} } = report.metaVariables ?? {};
    const captures: Record<string, string> = {};
    for (const name of variables.single) {
      if (single[name]) captures[name] = source.text.slice(...extent(single[name]));
    }
    for (const name of variables.multiple) {
      const nodes = multi[name] ?? [];
      captures[name] = nodes[0] ? source.text.slice(...extent(nodes[0], nodes.at(-1))) : "";
    }
    for (const name of variables.transformed) captures[name] = transformed[name] ?? "";
    const [start, end] = extent(report);
    addTo(spans, source, { start, end, captures });
  });
  const args = ["scan", "--rule=rule.yml", "--json=stream", ...copies.keys()];
  const options = { signal, onOutput, timeoutMs: TIMEOUT_MS + sources.length * 100 };
  const result = await program.run(args, options, { ...files, "rule.yml": ruleFile(matchers) });
  if (result.exitCode !== 0) throw runFailure("ast-grep", result);
  return spans;
}

function ruleFile(matchers: ReadonlyMap<string, RuleMatcher>): string {
  return Array.from(matchers, ([id, { config }]) => JSON.stringify({ id, language: id, ...config })).join(
    "\n---\n",
  );
}

/** Reads lines such as `  name: identifier (0,5)-(0,6)`, whose columns are bytes. */
function readDebugTree(output: string, code: string): SyntaxNode[] {
  const toUnits = unitOffsets(code);
  const lineStarts = [0];
  for (const line of code.split("\n"))
    lineStarts.push((lineStarts.at(-1) as number) + Buffer.byteLength(line) + 1);
  const offset = (line = "", column = ""): number =>
    toUnits((lineStarts[Number(line)] ?? 0) + Number(column));
  const lines = output.matchAll(
    /^((?: {2})*)(?:(\w+): )?(?:MISSING )?(.*|\n) \((\d+),(\d+)\)-\((\d+),(\d+)\)$/gm,
  );
  return Array.from(lines, ([, indent = "", field, kind = "", line, column, endLine, endColumn]) => ({
    kind,
    named: true,
    field,
    depth: indent.length / 2,
    start: offset(line, column),
    end: offset(endLine, endColumn),
  }));
}

/** Turns UTF-8 offsets into UTF-16 ones. */
function unitOffsets(text: string): (byte: number) => number {
  const length = Buffer.byteLength(text);
  if (length === text.length) return (byte) => byte;
  const units = new Uint32Array(length + 1);
  for (const [index, byte] of Buffer.from(text).entries()) {
    const added = byte >= 0xf0 ? 2 : Number((byte & 0xc0) !== 0x80);
    units[index + 1] = (units[index] as number) + added;
  }
  return (byte) => units[byte] as number;
}
