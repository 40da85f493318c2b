import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addTo, pacer, run, runFailure, splitRecords } from "@dowse/base";
import type { FactsRequest, FileFacts, Scan } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { NO_CONFIG } from "./program.ts";
import { symbolsOf, type Tag } from "./tags.ts";

const OPTIONS = ["--output-format=json", "--fields=NFKnesp", "--sort=no", "-f", "-", "-L", "-"];
const TIMEOUT_MS = 20_000;

/** ctags reads only files, and those in the project may have changed since the text was taken, so it gets copies. */
export async function extractFacts(
  program: string,
  { files, signal }: FactsRequest,
): Promise<Scan<FileFacts>> {
  const tags = files.map((): Tag[] => []);
  const folder = await mkdtemp(join(tmpdir(), "dowse-ctags-"));
  try {
    const copies = new Map<string, string[]>();
    for (const [index, { language, text }] of files.entries()) {
      const name = String(index);
      await writeFile(join(folder, name), `${text}\n`);
      addTo(copies, language, name);
    }
    for (const [language, names] of copies) {
      const args = [...NO_CONFIG, `--language-force=${findLanguage(language)?.ctags}`, ...OPTIONS];
      const onOutput = splitRecords("\n", (record) => {
        const tag = JSON.parse(record);
        if (tag._type === "tag") tags[Number.parseInt(tag.path, 10)]?.push(tag);
      });
      const result = await run(program, args, {
        cwd: folder,
        input: names.join("\n"),
        onOutput,
        signal,
        timeoutMs: TIMEOUT_MS,
      });
      if (result.exitCode !== 0) throw runFailure("ctags", result);
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  const results = new Map<string, FileFacts>();
  const pause = pacer(signal);
  for (const [index, { path, language, text }] of files.entries()) {
    await pause();
    results.set(path, { symbols: symbolsOf(tags[index] as Tag[], language, text), heuristic: true });
  }
  return { results, skipped: [] };
}
