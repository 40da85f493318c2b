import { posix } from "node:path";
import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { selectFiles } from "@dowse/core/planner";
import { filesMentioning, hasWord, idOf, type Unit, type Use } from "@dowse/references";
import { compileFilters, sourceFile } from "@dowse/sources";
import { inBatches } from "../batches.ts";
import type { Plan } from "../plan.ts";
import type { ReplaceInput } from "../replace-operation.ts";
import { refuseCollisions, refuseElementName, refuseInvalidName } from "./collisions.ts";
import { type Family, findFamily } from "./family.ts";
import { Leftovers } from "./leftovers.ts";
import { type Site, sitesIn } from "./sites.ts";
import { findWords, keyOf, type Word } from "./words.ts";

/** `path` says where the definition is, and the rename follows it anywhere. The other filters keep files out of it. */
export async function planRename(
  input: ReplaceInput,
  fresh: string,
  plan: Plan,
  request: Request,
): Promise<void> {
  const family = await findFamily(request, input.query, input.path);
  const { project, name, declarations } = family;
  const { source } = project;
  if (fresh === name)
    throw new DowseError("bad_input", `It is already called ${name}`, "Give a different name.");
  refuseInvalidName(family, fresh);
  refuseElementName(family, fresh);
  await refuseFileModule(family);
  await refuseCollisions(request, family, fresh);

  const passesFilters = compileFilters(input, "") ?? (() => true);
  const usesByPath = new Map<string, Use[]>();
  for (const use of family.uses)
    if (!usesByPath.get(use.unit.path)?.push(use)) usesByPath.set(use.unit.path, [use]);
  const known = [
    ...(await filesMentioning(project, [family])),
    ...[...declarations, ...family.uses].map(({ unit }) => unit),
  ];
  const units = new Map<string, Unit>(known.map((unit) => [unit.path, unit]));
  const { files } = await selectFiles(
    request,
    { path: source.shown("") || ".", includeHidden: true },
    { containing: { text: name } },
  );
  const listed = files.filter(
    ({ path, intent, tier }) =>
      intent !== "vendor" && !(intent === "build" && tier === 2) && !units.has(path),
  );
  const leftovers = new Leftovers(family);

  for (const batch of inBatches([...units.keys(), ...listed.map(({ path }) => path)], (path) =>
    plan.open(source, path),
  )) {
    const texts = batch
      .map(([path, file]) => ({ path, file, text: file.saved.text }))
      .filter(({ text }) => hasWord(text, name));
    const wordsByPath = await findWords(request, texts, name);
    for (const { path, file, text } of texts) {
      const words = wordsByPath.get(path) as Word[];
      const unit = units.get(path);
      const [sites = new Map<string, Site>()] = await project.settle(
        unit && passesFilters(sourceFile(path)) ? [unit] : [],
        (one) => sitesIn(family, one, usesByPath.get(path) ?? [], text, words),
      );
      const renamed = words.filter((word) => sites.has(keyOf(word)));
      if (sites.size > 0 && text !== project.read(path))
        throw new DowseError(
          "conflict",
          `${source.shown(path)} changed during the call, so nothing was written`,
          "Run it again.",
        );
      const edits = renamed.map((word) => {
        const { keeps } = sites.get(keyOf(word)) as Site;
        const text = keeps === "key" ? `${name}: ${fresh}` : keeps === "value" ? `${fresh}: ${name}` : fresh;
        return { start: word.offset, end: word.offset + name.length, text };
      });
      plan.add(file, file.saved.place(edits));
      leftovers.add(
        path,
        text,
        words.filter((word) => !sites.has(keyOf(word))),
        unit?.facts.references && unit,
        edits.length > 0,
      );
    }
  }
  plan.leftovers = leftovers.list();
  noteWhatStays(family, request);
}

/** Rust's `mod name;` finds its file by that name. */
async function refuseFileModule({ project, declarations: [first], name }: Family): Promise<void> {
  const [file] = await project.settle(first.kind === "module" ? [first.unit] : [], (unit) =>
    project.finderFor(unit)?.child?.({ files: [unit.path], inside: [] }, name),
  );
  if (file && !file.files.includes(first.unit.path))
    throw new DowseError(
      "refused",
      `${idOf(project, first)} takes its name from ${file.files[0]}, and dowse does not rename files`,
      "Move the file, then use type text with wordMatch.",
    );
}

function noteWhatStays({ project, declarations, name }: Family, request: Request): void {
  const eponym = declarations.find(
    ({ unit, parent }) => parent === undefined && posix.parse(unit.path).name === name,
  );
  if (eponym)
    request.report.add("not_changed", `The file ${project.source.shown(eponym.unit.path)} keeps its name.`);
  const [example] = [...project.passedOver].filter((path) => hasWord(project.read(path) ?? "", name));
  if (example)
    request.report.add(
      "left_out",
      `Dependency and build files were not looked into, such as ${project.source.shown(example)}.`,
    );
}
