import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { filesUnder, type Oracle, oracleOf, type Site, startLanguageServer } from "./oracle.ts";

const FUNCTION_KINDS = [6, 12];

interface Outlined {
  kind: number;
  selectionRange: { start: { line: number; character: number } };
  children?: Outlined[];
}

/** Asks clangd about every name that a bracket follows. It knows nothing of a macro's body, or of code that `#if` leaves out. */
export async function clangdOracle(corpus: string, program = "clangd"): Promise<Oracle> {
  const paths = filesUnder(corpus, "", /\.(c|cc|cpp|h|hpp)$/);
  const { server, close } = await startLanguageServer(corpus, [program, "--background-index=false"], {
    capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } },
    initializationOptions: {
      fallbackFlags: [
        ...new Set(paths.map((path) => `-I${join(corpus, dirname(path))}`)),
        paths.some((path) => /\.c[cp]+$/.test(path)) ? "-xc++" : "-xc",
      ],
    },
  });
  const definitions: Site[] = [];
  const calls: Site[] = [];
  for (const path of paths) {
    const text = readFileSync(join(corpus, path), "utf8");
    const textDocument = { uri: pathToFileURL(join(corpus, path)).href };
    await server.sendNotification("textDocument/didOpen", {
      textDocument: { ...textDocument, languageId: "cpp", version: 1, text },
    });
    const flatten = (some: Outlined[]): Outlined[] =>
      some.flatMap((one) => [one, ...flatten(one.children ?? [])]);
    const declared = new Map(
      flatten(await server.sendRequest("textDocument/documentSymbol", { textDocument })).map(
        ({ kind, selectionRange: { start } }) => [`${start.line}:${start.character}`, kind],
      ),
    );
    for (const [line, row] of text.split("\n").entries()) {
      for (const { 0: name, index: character } of row.matchAll(/\b\w+(?=\s*(?:<[^()]*>)?\()/g)) {
        const found = await server.sendRequest<{ name: string; containerName?: string; usr: string }[]>(
          "textDocument/symbolInfo",
          { textDocument, position: { line, character } },
        );
        const { containerName = "", usr = "" } = found.find((one) => one.name === name) ?? {};
        // A static function's id starts with its file.
        const symbol = usr ? `${usr.split("@")[0]} ${containerName} ${name}` : undefined;
        const site = { path, line: line + 1, column: character + 1, name, symbol };
        const kind = declared.get(`${line}:${character}`);
        if (kind === undefined) calls.push(site);
        else if (symbol && FUNCTION_KINDS.includes(kind)) definitions.push(site);
      }
    }
    await server.sendNotification("textDocument/didClose", { textDocument });
  }
  close();
  return oracleOf(definitions, calls);
}
