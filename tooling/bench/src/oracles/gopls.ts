import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  definitionsMatching,
  filesUnder,
  isInFolder,
  type Oracle,
  type Place,
  startLanguageServer,
} from "./oracle.ts";

interface Location {
  uri: string;
  range: { start: { line: number; character: number }; end: { character: number } };
}

/** gopls's references, kept to those followed by an argument list. It sees only the files built for this platform. */
export async function goplsOracle(corpus: string, within: string, program = "gopls"): Promise<Oracle> {
  const { server, close } = await startLanguageServer(corpus, [program, "serve"], {
    capabilities: {},
    initializationOptions: within ? { directoryFilters: ["-", `+${within}`] } : {},
  });
  const uriOf = (path: string): string => pathToFileURL(join(corpus, path)).href;
  const referencesTo = async ({ path, line, column }: Place): Promise<Location[]> => {
    const position = { line: line - 1, character: column - 1 };
    const request = { textDocument: { uri: uriOf(path) }, position, context: { includeDeclaration: false } };
    return (
      (await server.sendRequest<Location[] | null>("textDocument/references", request).catch(() => null)) ??
      []
    );
  };
  return {
    definitions: definitionsMatching(
      corpus,
      filesUnder(corpus, within, /\.go$/),
      /^func (?:\([^)]*\) )?(\w+)/,
    ),
    async callers({ path, line, column }) {
      const found = await referencesTo({ path, line, column });
      const calls = found.flatMap(({ uri, range: { start, end } }) => {
        const text = readFileSync(fileURLToPath(uri), "utf8").split("\n")[start.line] ?? "";
        const isCall = /^(\[[^\]]*\])?\(/.test(text.slice(end.character)) && !/^\s*\/\//.test(text);
        const place = {
          path: relative(corpus, fileURLToPath(uri)),
          line: start.line + 1,
          column: start.character + 1,
        };
        return isCall && !place.path.startsWith("..") && isInFolder(place, within) ? [place] : [];
      });
      // Asking what each call names would type-check its package every time, which takes hours for a `String`.
      return { calls };
    },
    close,
  };
}
