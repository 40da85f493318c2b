import { getOrInsert, type Host, messageOf } from "@dowse/base";
import type { Declined, Engine, FactsRequest, FileFacts, Scan, SyntaxRequest } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { AstGrepProgram } from "./binary/program.ts";
import { addonVersion, missingGrammar } from "./grammars.ts";
import { Parsers } from "./pool/parsers.ts";
import type { Structure } from "./structure.ts";

const parsersByHost = new WeakMap<Host, Parsers>();

export function createAstGrepEngine(host: Host): Engine {
  const parsers = getOrInsert(parsersByHost, host.parent ?? host, () => new Parsers(host.dataDir));
  const program = new AstGrepProgram(host);
  let loading: Promise<Structure> | undefined;
  const structure = (): Promise<Structure> => {
    loading ??= import("./structure.ts").then(({ Structure }) => new Structure(parsers, program));
    return loading;
  };
  return {
    name: "ast-grep",
    async probe() {
      try {
        await parsers.grammars();
        return { available: true, version: addonVersion() };
      } catch (error) {
        const found = await program.find();
        if (found.available) return { available: true, version: found.version, path: found.path };
        const reason = `${messageOf(error)}; the ast-grep program is not available: ${found.reason}`;
        return { available: false, reason, install: "npm install --global @ast-grep/cli" };
      }
    },
    prepareStructure: async (request) => (await structure()).prepare(request),
    matchStructure: async (request) => (await structure()).match(request),
    rewriteStructure: async (request) => (await structure()).rewrite(request),
    checkSyntax: ({ files, signal }) =>
      parsers.eachFile("syntaxFaults", files.map(withEmbedded), undefined, { signal }),
    findMentions: ({ files, name, signal }) =>
      parsers.eachFile("mentions", files.map(withEmbedded), name, { signal }),
    dumpTree: async (request) => (await structure()).dumpTree(request),
    extractFacts: (request) => requestFacts(parsers, request),
    close: () => (host.parent ? undefined : parsers.close()),
  };
}

/** Declines a language that has no rules or no grammar here, which leaves it to ctags or to regexes. */
async function requestFacts(
  parsers: Parsers,
  { files, outline, signal, background }: FactsRequest,
): Promise<Scan<FileFacts> | Declined> {
  const embeds = (language: string): boolean => findLanguage(language)?.embeds !== undefined;
  const grammars = await parsers.grammars();
  for (const language of new Set(files.map((file) => file.language))) {
    if (embeds(language)) continue;
    if (findLanguage(language)?.symbolsByRegex) return { declined: `regexes read ${language} better` };
    if (!grammars.has(language)) return { declined: missingGrammar(language).reason };
  }
  const items = files.map(({ path, language, text, focus }) => ({
    path,
    text,
    focus,
    language: embeds(language) ? undefined : language,
  }));
  return parsers.eachFile("facts", items, outline, { signal, background });
}

function withEmbedded({ path, language, text }: SyntaxRequest["files"][number]) {
  const { grammar, embeds = [] } = findLanguage(language) ?? {};
  // A component file needs no grammar of its own: its scripts and styles have theirs.
  const required = !grammar && embeds.length > 0 ? undefined : language;
  return { path, text, language: required, languages: [language, ...embeds] };
}
