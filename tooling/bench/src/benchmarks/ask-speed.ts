// The time of `ask` on a warm server against ripgrep: --corpus DIR --questions FILE [--cache DIR] [--verbose].
// FILE has one question a line, or a report as a JSON string.
// For a large tree, run `dowse index` with that cache first.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startServer } from "@dowse/testkit";
import { median, peakMegabytes, required, scratchFolder, timed, timedRipgrep } from "../measure.ts";
import { untilFiltered } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    questions: { type: "string" },
    cache: { type: "string" },
    verbose: { type: "boolean" },
  },
});
const corpus = resolve(required(values.corpus, "--corpus"));
const questions = readFileSync(required(values.questions, "--questions"), "utf8")
  .trim()
  .split("\n")
  .map((line) => (line.startsWith('"') ? (JSON.parse(line) as string) : line));
const env = { DOWSE_CACHE_DIR: resolve(values.cache ?? scratchFolder()) };
const SMALL_WORDS =
  /^(how|when|where|what|which|why|does|are|is|an?|the|to|of|for|in|on|and|from|with|by|it|its)$/i;

const server = await startServer([corpus, "--read-only", "--toolsets", "code,admin"], { env });
await untilFiltered(server.json);
// No answer is stored, but this parses any file that the questions need and that the index lacks.
for (const question of questions) await server.call("ask", { question });

const rows: { scans: number; keywords: number; ms: number }[] = [];
for (const question of questions) {
  const keywords = (question.match(/\w+/g) ?? []).filter((word) => !SMALL_WORDS.test(word));
  const [longest = ""] = keywords.toSorted((a, b) => b.length - a.length);
  const scanMs = timedRipgrep(corpus, "-i", "-c", "-F", "-e", longest).ms;
  const { value, ms } = await timed(() => server.call("ask", { question }));
  if (value.isError) throw new Error(value.text);
  rows.push({ scans: ms / scanMs, keywords: keywords.length, ms });
  if (values.verbose)
    console.log(
      `${ms.toFixed(0)} ms against ${scanMs.toFixed(0)} ms a scan: ${question}\n  ${value.text.split("\n")[1]}`,
    );
}
const spread = (numbers: number[]): string =>
  `median ${median(numbers).toFixed(2)}, most ${Math.max(...numbers).toFixed(2)}`;
console.log(`Milliseconds a question: ${spread(rows.map(({ ms }) => ms))}`);
console.log(`Scans a question: ${spread(rows.map(({ scans }) => scans))}`);
console.log(`Scans a keyword: ${spread(rows.map(({ scans, keywords }) => scans / keywords))}`);
console.log(`Server peak ${peakMegabytes(server.pid).toFixed(0)} MB`);
await server.close();
