import { DowseError } from "@dowse/base";
import type { Scan, SyntaxFault } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import type { Request } from "../request/request.ts";

/** With no parser each file is skipped, so that a replacement of text still works. */
export async function checkSyntax(
  texts: { path: string; text: string }[],
  request: Request,
): Promise<Scan<SyntaxFault[]>> {
  if (texts.length === 0) return { results: new Map(), skipped: [] };
  const files = texts
    .map((file) => ({
      ...file,
      language: languageOfPath(file.path, file.text)?.id as string,
    }))
    .filter(({ language }) => language !== undefined);
  const job = { files, signal: request.signal };
  try {
    return (await request.store.engines.ask(request, "structure", (one) => one.checkSyntax?.(job))).answer;
  } catch (error) {
    if (!(error instanceof DowseError && error.code === "no_engine")) throw error;
    return {
      results: new Map(),
      skipped: files.map(({ path }) => ({ path, reason: "no parser is available" })),
    };
  }
}
