import { excerpt, type Request } from "@dowse/core";
import { anyOf, type ImportFact, MAX_PARSED_BYTES, type ReferenceFact, readReferences } from "@dowse/engine";
import { readListedText } from "@dowse/sources";
import { eachFacts, selectCode } from "@dowse/symbols";
import { importNamesOf, parseTarget, type Target } from "@dowse/targets";
import type { DiffExport } from "../diff/operation.ts";
import { rulesFor } from "./surface.ts";

const MAX_USES = 5;

type Use = NonNullable<DiffExport["callers"]>[number];

/** Adds the project's uses of each export, from the files that import the package. */
export async function addUses(
  request: Request,
  target: Target,
  exports: readonly DiffExport[],
): Promise<void> {
  const spec = parseTarget(target.name);
  if (spec.kind !== "package" || exports.length === 0) return;
  const modules = importNamesOf(
    spec,
    exports.map(({ path }) => path),
  );
  const isPackage = (module: string): boolean =>
    modules.some((one) => module.startsWith(one) && /^($|[/.:])/.test(module.slice(one.length)));
  const { source, files } = await selectCode(request, {}, anyOf(modules.map((text) => ({ text }))));
  const uses = new Map(exports.map((one): [DiffExport, Use[]] => [one, []]));
  for await (const batch of eachFacts(request, source, files)) {
    for (const { file, value: facts } of batch) {
      const imports = facts.imports?.filter(({ module }) => isPackage(module)) ?? [];
      // A path such as `itoa::write` may need no import.
      const isNamed =
        imports.length > 0 ||
        (rulesFor(file.path).qualifiedNames === "relative" && facts.references?.names.some(isPackage));
      const lines =
        isNamed &&
        readListedText(source.absolute(file.path), MAX_PARSED_BYTES, request.encoding)?.split("\n");
      if (!lines) continue;
      for (const [symbol, found] of uses) {
        const aliases = imports.flatMap(({ name, as }) => (name === symbol.name && as ? as : []));
        for (const reference of [...new Set([symbol.name, ...aliases])].flatMap((name) =>
          readReferences(facts.references, name),
        )) {
          const confidence = confidenceOf(reference, symbol, imports, isPackage);
          const [path, { line }] = [source.shown(file.path), reference];
          if (confidence && !found.some((use) => use.line === line && use.path === path))
            found.push({ path, line, text: excerpt(lines[line - 1]?.trim() ?? "", 100, 1), confidence });
        }
      }
    }
  }
  const placeOf = (name: string, { path, line }: Use): string => `${name} ${path}:${line}`;
  const certain = new Set(
    [...uses].flatMap(([{ name }, found]) =>
      found.filter(({ confidence }) => confidence === "resolved").map((use) => placeOf(name, use)),
    ),
  );
  for (const [symbol, all] of uses) {
    // `itoa::write` is that function, and so no possible use of a method of the same name.
    const found = all.filter(
      (use) => use.confidence === "resolved" || !certain.has(placeOf(symbol.name, use)),
    );
    const sorted = found.toSorted((a, b) => b.confidence.localeCompare(a.confidence));
    if (found.length > 0)
      Object.assign(symbol, { callers: sorted.slice(0, MAX_USES), callerCount: found.length });
  }
}

/** A member's owner is a type of the package, which the project's facts do not hold, so its uses are only possible. */
function confidenceOf(
  { name, receiver, kind, line }: ReferenceFact,
  { container }: DiffExport,
  imports: readonly ImportFact[],
  isPackage: (module: string) => boolean,
): Use["confidence"] | undefined {
  const isBound = (local: string): boolean =>
    imports.some((one) => (one.as ?? one.name ?? one.module.split(/[/.:]/).at(-1)) === local);
  if (kind === "import")
    return !container && imports.some((one) => one.line <= line && one.name === name)
      ? "resolved"
      : undefined;
  if (receiver === undefined) {
    if (isBound(name)) return container ? "possible" : "resolved";
    return !container && imports.some((one) => one.name === "*") ? "possible" : undefined;
  }
  if (receiver.startsWith("#")) return undefined;
  if (container) return "possible";
  const [head = "", ...steps] = receiver.split(" ");
  if (!isBound(head) && !isPackage(decodeURIComponent(head.replace(/^"/, "")))) return undefined;
  return steps.every((step) => step.startsWith(".")) ? "resolved" : "possible";
}
