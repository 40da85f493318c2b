import type { Files } from "@dowse/testkit";
import { describe, expect, test } from "vitest";
import type { Dowse } from "../../src/library.ts";
import { expectedOf } from "./reference.ts";
import { type Ability, TEXT_TOPICS } from "./text-cases.ts";

export interface Candidate {
  /** As results name it. */
  name: string;
  /** A library that searches these files with this engine first. Each request also gets `extra`, such as a target. */
  open(files: Files): Promise<{ dowse: Dowse; extra?: object }>;
  declines: Ability[];
  /** The topics that apply to it. Default: all. */
  topics?: string[];
}

/** Declares the text cases for one engine, local or remote. */
export function describeTextEngine({
  name,
  open,
  declines,
  topics = Object.keys(TEXT_TOPICS),
}: Candidate): void {
  describe.each(topics)("%s", (topic) => {
    const { files, cases } = TEXT_TOPICS[topic];
    let opened: ReturnType<Candidate["open"]> | undefined;
    test.for(cases)("$query $options", async ({ query, options, reference, needs }) => {
      opened ??= open(files);
      const { dowse, extra } = await opened;
      const request = { query, ...options, ...extra };
      const expected = expectedOf(files, reference, options?.multiline);
      expect(expected.places).not.toEqual([]);

      const result = await dowse.search({ ...request, limit: 1_000 });
      const places = result.matches.map(
        (at) => `${at.path}:${at.line}:${at.column}-${at.endLine}:${at.endColumn}`,
      );
      expect(places.sort()).toEqual(expected.places);
      expect(result).toMatchObject({ complete: true, warnings: [] });
      expect(result.engine === name).toBe(!declines.includes(needs));
      expect((await dowse.count(request)).total).toBe(expected.occurrences);
      expect((await dowse.count({ ...request, countLines: true })).total).toBe(expected.places.length);
    });
  });
}
