import { join } from "node:path";
import { DowseError, hasCode, readableNamesIn, sha256 } from "@dowse/base";
import { currentStamp } from "@dowse/sources";
import { unpackZip } from "./archives.ts";
import type { FetchJob, ResolvedTarget } from "./cache.ts";
import type { Installed } from "./ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems/list.ts";
import { Project } from "./project.ts";
import type { StandardSpec } from "./spec.ts";
import type { LocalContext, Target } from "./target.ts";
import { copyFiles } from "./tree-writer.ts";

/** What shares its folder with others, or lies in an archive, is copied under a key that any edit to it changes. */
export async function openInstalled(copy: Installed, name: string, context: LocalContext): Promise<Target> {
  const target = { name, origin: "installed", isPackage: true, notes: [] };
  const cache = async (paths: string[], fill: (job: FetchJob) => ResolvedTarget["fill"]): Promise<Target> => {
    const stamps = paths.map((path) => `${path}\0${currentStamp(path)}\0`);
    const key = `installed ${name} ${sha256(stamps.join(""))}`;
    const resolve = async (job: FetchJob): Promise<ResolvedTarget> => ({
      key,
      name: `${name} (installed)`,
      fill: fill(job),
    });
    const { folder, gaps } = await context.cache.obtain({ key, name, local: true, resolve }, context);
    return { ...target, folder, gaps };
  };
  if ("zip" in copy)
    return cache([copy.zip], (job) => (writer) => unpackZip(copy.zip, copy.place, writer, job.signal));
  const { folder, files, excluded } = copy;
  if (!files) return { ...target, folder, excluded };
  const paths = [...files.values()].map((path) => join(folder, path));
  return cache(paths, (job) => (writer) => copyFiles(folder, files, writer, job.signal));
}

export async function prepareStandardLibrary(spec: StandardSpec, context: LocalContext): Promise<Target> {
  const target = await openStandardLibrary(
    spec,
    new Project(context.roots, context.host, context.signal),
    context,
  );
  if (target) return target;
  const { scheme, example } = ECOSYSTEMS[spec.scheme].standardLibrary;
  throw new DowseError(
    "bad_input",
    `The installed standard library has no source for ${spec.module}`,
    `Name a module that is not built into the runtime, such as ${scheme}:${example}. Write a dependency like ${spec.scheme}:${ECOSYSTEMS[spec.scheme].example}.`,
  );
}

export async function openStandardLibrary(
  { scheme, module }: Omit<StandardSpec, "kind">,
  project: Project,
  context: LocalContext,
): Promise<Target | undefined> {
  const library = ECOSYSTEMS[scheme].standardLibrary;
  const found = library.modules.test(module) ? await library.find(module, project) : undefined;
  if (!found) return undefined;
  const target = await openInstalled(found.copy, `${library.scheme}:${module}`, context);
  return readableNamesIn(target.folder).length > 0 ? { ...target, origin: found.toolchain } : undefined;
}

/** For a caller to whom a toolchain that is not installed is no error. */
export function unlessNotInstalled(error: unknown): undefined {
  if (hasCode(error, "setup")) return undefined;
  throw error;
}
