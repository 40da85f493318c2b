import { compileRegex } from "@dowse/regex";
import { makeTree } from "@dowse/testkit";
import { randomOptions, randomPattern, randomText } from "@dowse/testkit/patterns";
import { Cluster, endpointOf, query } from "@dowse/zoekt";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { openWith } from "../conformance/engines.ts";
import { expectedOf } from "../conformance/reference.ts";
import { TEXT_TOPICS } from "../conformance/text-cases.ts";
import { describeTextEngine } from "../conformance/text-suite.ts";
import { index, missing, openZoekt, repository, serve } from "./servers.ts";

/** Zoekt holds no content for these, so they are declined: see "files that Zoekt did not index". */
const UNINDEXED = ["utf16le", "utf16be", "late-nul"];
const ENCODINGS = "encodings and line ends";

/** The same lines with LF, with CRLF and a byte-order mark, and in Latin-1. */
const RANDOM = Object.fromEntries(
  fc.sample(randomText, 30).flatMap((text, n) => [
    [`${n}`, text],
    [`${n}-crlf`, `\ufeff${text.replaceAll("\n", "\r\n")}`],
    [`${n}-latin1`, Buffer.from(`${text.replace(/[^\0-\xff]/gu, "")}é`, "latin1")],
  ]),
);

describe.skipIf(missing)("Zoekt", () => {
  const topics = Object.values(TEXT_TOPICS).map(({ files }) => files);
  let servers: string[];

  // Each topic's files are dealt between two repositories, one on each server.
  beforeAll(async () => {
    const halves = [0, 1].map((half) =>
      [...topics, RANDOM].map((files, topic) =>
        repository(
          `topic-${topic}/half-${half}`,
          Object.fromEntries(Object.entries(files).filter((_, n) => (n + topic) % 2 === half)),
        ),
      ),
    );
    servers = await Promise.all(
      halves.map(async (roots) => (await serve(await index(makeTree(), roots))).url),
    );
  });

  const open = async (files) => {
    const zoekt = openZoekt({ servers, repositories: `^topic-${topics.indexOf(files)}/` });
    const search = async (request) => {
      const { matches, engine, ...rest } = await zoekt.search(request);
      const local = matches.map((match) => ({ ...match, path: match.path.replace(/^.*?@\w{12}\//, "") }));
      return { ...rest, matches: local, engine: engine.split(",")[0] };
    };
    return { dowse: { search, count: zoekt.count } };
  };

  describeTextEngine({
    name: "zoekt",
    declines: [],
    open,
    topics: Object.keys(TEXT_TOPICS).filter((topic) => topic !== ENCODINGS),
  });

  test.for(TEXT_TOPICS[ENCODINGS].cases)(`${ENCODINGS}: $query`, async ({ query, options, reference }) => {
    const { files } = TEXT_TOPICS[ENCODINGS];
    const indexed = Object.fromEntries(Object.entries(files).filter(([name]) => !UNINDEXED.includes(name)));
    const { matches } = await (await open(files)).dowse.search({ query, ...options });
    expect(
      matches.map((at) => `${at.path}:${at.line}:${at.column}-${at.endLine}:${at.endColumn}`).sort(),
    ).toEqual(expectedOf(indexed, reference, options?.multiline).places);
  });

  // A search sends the regex itself only when there are many candidates, so here it is sent directly.
  describe("a translated query", () => {
    const candidates = async (topic, filter) => {
      const entry = { servers, repositories: `^topic-${topic}/` };
      const cluster = new Cluster(endpointOf("org", { org: entry }, "", {}), new AbortController().signal);
      const { files, problems } = await cluster.files(query.or(filter, query.unindexed("tiny")), {
        maxFiles: 999,
      });
      expect(problems).toEqual([]);
      return files.map(({ name }) => name);
    };

    test("keeps every file that a conformance case matches", async () => {
      for (const [topic, { files, cases }] of Object.values(TEXT_TOPICS).entries()) {
        for (const { query: written, options, reference } of cases) {
          const regex = compileRegex(written, { ...options, literal: options?.type === "text" });
          const matching = Object.keys(files).filter(
            (name) =>
              !UNINDEXED.includes(name) &&
              expectedOf({ [name]: files[name] }, reference, options?.multiline).occurrences > 0,
          );
          expect(await candidates(topic, query.matching(regex)), written).toEqual(
            expect.arrayContaining(matching),
          );
        }
      }
    });

    test("keeps every file that a random pattern matches, and rules out others", async () => {
      const local = openWith("builtin", makeTree(RANDOM));
      let ruledOut = 0;
      await fc.assert(
        fc.asyncProperty(randomPattern, randomOptions, async (written, options) => {
          const regex = compileRegex(written, options);
          const { files } = await local.count({ query: written, ...options, perFile: true });
          const matching = files.map(({ path }) => path);
          const byRegex = await candidates(topics.length, query.matching(regex));
          expect(byRegex).toEqual(expect.arrayContaining(matching));
          ruledOut += Object.keys(RANDOM).length - byRegex.length;
          expect(await candidates(topics.length, query.holding(regex.needles))).toEqual(
            expect.arrayContaining(matching),
          );
        }),
        { numRuns: 60 * Number(process.env.DOWSE_TEST_EFFORT ?? 1) },
      );
      expect(ruledOut).toBeGreaterThan(100);
    });
  });
});
