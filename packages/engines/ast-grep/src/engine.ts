import { type Host, messageOf } from "@dowse/base";
import type { Engine } from "@dowse/engine";
import { AstGrepProgram } from "./binary/program.ts";
import { requestFacts } from "./extract-facts.ts";
import { addonVersion } from "./grammars.ts";
import { Parsers } from "./pool/parsers.ts";
import type { Structure } from "./structure.ts";

const parsersByHost = new WeakMap<Host, Parsers>();

export function createAstGrepEngine(host: Host): Engine {
  const parsers = parsersByHost.get(host.parent ?? host) ?? new Parsers(host.dataDir);
  parsersByHost.set(host.parent ?? host, parsers);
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
    checkSyntax: async (request) => (await import("./check-syntax.ts")).checkSyntax(parsers, request),
    findMentions: async (request) => (await import("./check-syntax.ts")).findMentions(parsers, request),
    dumpTree: async (request) => (await structure()).dumpTree(request),
    extractFacts: (request) => requestFacts(parsers, request),
    close: () => (host.parent ? undefined : parsers.close()),
  };
}
