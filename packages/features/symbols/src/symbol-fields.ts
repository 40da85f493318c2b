import type { LineRange } from "@dowse/base";
import * as z from "zod";

/** A symbol as `find_symbols` and `outline` report it. */
export function symbolFields() {
  return {
    id: z.string().describe("Its locator, for read and find_references"),
    name: z.string(),
    kind: z.string(),
    line: z.int(),
    endLine: z.int(),
    container: z.string().optional(),
    signature: z.string(),
  };
}

export const heuristicField = () =>
  z.string().optional().describe("The engine that found it without a grammar, so that its range is a guess");

/** `41-58`, or `41` for one line. */
export function lineRange({ line, endLine }: LineRange): string {
  return line === endLine ? String(line) : `${line}-${endLine}`;
}
