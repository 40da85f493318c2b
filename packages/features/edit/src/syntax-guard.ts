import { basename, dirname } from "node:path";
import { contains, counted, DowseError, type LineRange, listedLines } from "@dowse/base";
import { excerpt, type Request } from "@dowse/core";
import { checkSyntax } from "@dowse/core/planner";
import type { Edit, Scan, SyntaxFault } from "@dowse/engine";
import { codeView, Lines, languageOfFile, withLineFeeds } from "@dowse/sources";
import { type FilePlan, reopen } from "./plan.ts";
import { applyEdits, inBatches } from "./saved-text.ts";

const PLACES_NAMED = 5;

/** Throws if the edits add a syntax error to any file. Errors that a file already had do not count. */
export async function refuseSyntaxErrors(files: readonly FilePlan[], request: Request): Promise<void> {
  const code = files.filter(({ absolute }) => {
    const language = languageOfFile(dirname(absolute), { path: basename(absolute) });
    return language && !language.prose && (language.grammar || language.embeds);
  });
  const places: string[] = [];
  const unchecked = new Map<string, string>();
  const check = async (texts: { path: string; text: string }[]): Promise<Scan<SyntaxFault[]>["results"]> => {
    const scan = await checkSyntax(texts, request);
    for (const { path, reason } of scan.skipped) unchecked.set(path, reason);
    return scan.results;
  };

  let done = 0;
  for (const batch of inBatches(code, (file) => ({ saved: reopen(file) }))) {
    const versions = batch.map(([{ shown, edits }, { saved }]) => ({
      path: shown,
      edits,
      saved,
      old: codeView(shown, saved.text) ?? "",
      text: codeView(shown, withLineFeeds(applyEdits(saved.exact, edits))) ?? "",
    }));
    const after = await check(versions.map(({ path, text }) => ({ path, text })));
    const faulty = versions.filter(({ path }) => after.has(path));
    const before = await check(faulty.map(({ path, old }) => ({ path, text: old })));
    for (const { path, edits, saved, old, text } of faulty.filter((one) => !unchecked.has(one.path))) {
      const known = lineRanges(before.get(path) ?? [], old).map(moveWith(saved.inLines(edits)));
      const fault = addedFault(after.get(path) ?? [], text, known);
      if (!fault) continue;
      const line = excerpt(text.split("\n", fault.line).at(-1) ?? "", 160, fault.column - 1).trim();
      places.push(`${path}:${fault.line}:${fault.column}: ${fault.message}${line && ` in: ${line}`}`);
    }
    done += batch.length;
    request.progress("Checking syntax", done, code.length);
  }

  const [first] = unchecked;
  if (first)
    request.report.add(
      "not_changed",
      `Syntax was not checked in ${counted(unchecked.size, "file")}, such as ${first.join(": ")}.`,
    );
  if (places.length > 0) throw addsSyntaxErrors(places, "file");
}

/** Each of `places` describes the error in one file, or in one match. */
export function addsSyntaxErrors(places: readonly string[], unit: string, units?: string): DowseError {
  return new DowseError(
    "refused",
    `The edit would add a syntax error to ${counted(places.length, unit, units)}:\n${listedLines(places, PLACES_NAMED)}`,
    "Nothing was written. Correct the replacement or exclude those files. If the code is valid, set allowSyntaxErrors (--allow-syntax-errors).",
  );
}

function lineRanges(faults: readonly SyntaxFault[], text: string): LineRange[] {
  return faults.map(({ line, start, end }) => ({ line, endLine: line + lineEnds(text.slice(start, end)) }));
}

/** Where lines of the old text are in the new. Lines that an edit touches grow to take in all of its text. */
function moveWith({
  text: whole,
  edits,
}: {
  text: string;
  edits: readonly Edit[];
}): (lines: LineRange) => LineRange {
  const lines = new Lines(whole);
  const moves = edits.map(({ start, end, text }) => {
    const [first, last] = [lines.lineOf(start), lines.lineOf(end)];
    return { first, last, added: lineEnds(text) - (last - first) };
  });
  return ({ line: first, endLine: last }) => {
    let [from, to] = [first, last];
    for (const move of moves) {
      if (move.last < first) from += move.added;
      else if (move.first < first) from -= first - move.first;
      if (move.first <= last) to += move.added + Math.max(0, move.last - last);
    }
    return { line: from, endLine: to };
  };
}

/** A parser's recovery from an old error may shift a little, so one on the same lines counts as that error. */
function addedFault(faults: SyntaxFault[], text: string, old: LineRange[]): SyntaxFault | undefined {
  const unclaimed = new Set(old);
  const ranges = lineRanges(faults, text);
  const added = faults.filter((_, index) => {
    const { line, endLine } = ranges[index] as LineRange;
    const same = [...unclaimed].find((other) => other.line <= endLine && line <= other.endLine);
    return !(same && unclaimed.delete(same));
  });
  // An error that holds another is usually only the parser giving up on what surrounds it.
  const [outer] = added;
  return added.findLast((fault) => outer && contains(outer, fault));
}

function lineEnds(text: string): number {
  return text.split("\n").length - 1;
}
