import { DowseError, messageOf } from "@dowse/base";
import type {
  Needles,
  PreparedStructure,
  PrepareRequest,
  Rewrite,
  RewriteRequest,
  Scan,
  StructureMatch,
  StructureQuery,
  StructureRequest,
  TreeRequest,
} from "@dowse/engine";
import { findLanguage, type Language } from "@dowse/languages";
import type { Backend, RuleMatcher } from "./backend.ts";
import type { AstGrepProgram } from "./binary/program.ts";
import { dumpTree } from "./dump-tree.ts";
import { missingGrammar } from "./grammars.ts";
import type { Parsers } from "./pool/parsers.ts";
import { type Compiled, compile, guessNeedles, readQuery } from "./query/compile.ts";
import { prepareRewrite } from "./rewrite/prepare.ts";
import { type Prefilter, readRegions, regionsHolding } from "./source-text.ts";

/** What a query is in one language, and who can run it. */
type LanguagePlan = (Compiled & { by: "addon" | "program" }) | { by: "nobody"; needles: Needles };

const REMEMBERED_PLANS = 256;

/** Structural search: each language goes to the addon if it has the grammar, and else to the program. */
export class Structure {
  private readonly plans = new Map<string, Compiled>();

  constructor(
    private readonly parsers: Parsers,
    private readonly program: AstGrepProgram,
  ) {}

  async prepare({ query, languages, signal }: PrepareRequest): Promise<PreparedStructure[]> {
    return Array.from(await this.plan(query, languages, signal), ([language, plan]): PreparedStructure => {
      if ("invalid" in plan) return { language, invalid: plan.invalid };
      if ("matcher" in plan) return { language, needles: plan.matcher.needles, doubt: plan.doubt };
      const { problem: message, hint } = missingGrammar(language);
      return { language, needles: plan.needles, unavailable: { message, hint } };
    });
  }

  async match({ query, ...request }: StructureRequest): Promise<Scan<StructureMatch[]>> {
    const { files, signal } = request;
    const plans = await this.plan(
      query,
      files.flatMap(({ languages }) => languages),
      signal,
    );
    const scan: Scan<StructureMatch[]> = { results: new Map(), skipped: [] };
    for (const by of ["addon", "program"] as const) {
      const matchers = new Map<string, RuleMatcher>();
      for (const [id, plan] of plans) if (plan.by === by && "matcher" in plan) matchers.set(id, plan.matcher);
      const theirs = files.filter(({ languages }) => languages.some((id) => matchers.has(id)));
      if (theirs.length === 0) continue;
      const backend = await this.backend(by, signal);
      const { results, skipped } = await backend.match({ ...request, files: theirs, matchers });
      for (const [path, matches] of results)
        scan.results.set(path, (scan.results.get(path) ?? []).concat(matches));
      scan.skipped = scan.skipped.concat(skipped);
    }
    const lacking = new Map([...plans].flatMap(([id, plan]) => (plan.by === "nobody" ? [[id, plan]] : [])));
    for (const file of files.filter(({ languages }) => languages.some((id) => lacking.has(id)))) {
      try {
        const [region] = readRegions(request, file, lacking).regions;
        if (region) scan.skipped.push({ path: file.path, reason: missingGrammar(region.language).reason });
      } catch (error) {
        scan.skipped.push({ path: file.path, reason: messageOf(error) });
      }
    }
    return scan;
  }

  /** Rewriting needs the tree, which only the addon gives. */
  async rewrite(request: RewriteRequest): Promise<Scan<Rewrite>> {
    const { files, query, signal } = request;
    const plans = await this.plan(
      query,
      files.flatMap(({ languages }) => languages),
      signal,
    );
    const matchers = new Map<string, RuleMatcher>();
    const lacking = new Map<string, Prefilter>();
    for (const [id, plan] of plans) {
      if ("matcher" in plan) (plan.by === "addon" ? matchers : lacking).set(id, plan.matcher);
      else if ("needles" in plan) lacking.set(id, plan);
    }
    const shared = await prepareRewrite(request, matchers);
    const worthParsing = files.filter((file) => regionsHolding(file, matchers).length > 0);
    const scan = await this.parsers.eachFile("rewriteFile", worthParsing, shared, { signal });
    for (const file of lacking.size > 0 ? files : []) {
      const [region] = regionsHolding(file, lacking);
      if (region) scan.skipped.push({ path: file.path, reason: missingGrammar(region.language).reason });
    }
    return scan;
  }

  async dumpTree(request: TreeRequest): Promise<{ tree: string }> {
    const language = findLanguage(request.language) as Language;
    const by = await this.whoParses(language.id);
    if (by !== "nobody")
      return { tree: await dumpTree(request, language, await this.backend(by, request.signal)) };
    const { problem, hint } = missingGrammar(language.id);
    throw new DowseError("no_engine", `Cannot parse ${language.title}: ${problem}`, hint);
  }

  /** By language id, leaving out those that a rule is not written for. */
  private async plan(
    query: StructureQuery,
    ids: readonly string[],
    signal: AbortSignal,
  ): Promise<Map<string, LanguagePlan>> {
    const { config, language: own } = await readQuery(query);
    const planFor = async (id: string): Promise<LanguagePlan> => {
      const by = await this.whoParses(id);
      if (by === "nobody") return { by, needles: guessNeedles(config) };
      const key = JSON.stringify([by, id, query]);
      const compiled =
        this.plans.get(key) ??
        (await compile(config, findLanguage(id) as Language, await this.backend(by, signal)));
      if (this.plans.size >= REMEMBERED_PLANS) this.plans.clear();
      this.plans.set(key, compiled);
      return { ...compiled, by };
    };
    const wanted = [...new Set(ids)].filter((id) => !own || id === own.id || own.dialects?.includes(id));
    return new Map(await Promise.all(wanted.map(async (id) => [id, await planFor(id)] as const)));
  }

  private async whoParses(language: string): Promise<LanguagePlan["by"]> {
    if ((await this.parsers.grammars().catch(() => undefined))?.has(language)) return "addon";
    return (await this.program.knows(language)) ? "program" : "nobody";
  }

  private async backend(by: "addon" | "program", signal: AbortSignal): Promise<Backend> {
    if (by === "addon") return addonBackend(this.parsers, signal);
    const { programBackend } = await import("./binary/backend.ts");
    return programBackend(this.program, signal);
  }
}

/** `@ast-grep/napi`, by way of the parser processes. */
function addonBackend(parsers: Parsers, signal: AbortSignal): Backend {
  return {
    sigilIndices: ({ patterns }) => [...(patterns?.sigils ?? ["$"]).keys()],
    parse: (language, code, { fields }) => parsers.one("syntaxNodes", code, { language, fields }, signal),
    objection: (language, matcher) => parsers.one("objectionTo", matcher, language, signal),
    async match({ root, encoding, files, matchers }) {
      const found = await parsers.eachFile("matchFile", files, { root, encoding, matchers }, { signal });
      const scan: Scan<StructureMatch[]> = { results: new Map(), skipped: found.skipped };
      // A file that was read only in part gives what was found in it, and is also named as skipped.
      for (const [path, { matches, doubt }] of found.results) {
        if (matches) scan.results.set(path, matches);
        if (doubt) scan.skipped.push({ path, reason: doubt });
      }
      return scan;
    },
  };
}
