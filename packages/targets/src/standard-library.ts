import { DowseError, readableNamesIn } from "@dowse/base";
import { ECOSYSTEMS } from "./ecosystems/list.ts";
import { openInstalled } from "./installed.ts";
import { Project } from "./project.ts";
import type { StandardSpec } from "./spec.ts";
import type { LocalContext, Target } from "./target.ts";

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
    `Name a module that is not built into the runtime, such as ${scheme}:${example}.`,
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
  if (error instanceof DowseError && error.code === "setup") return undefined;
  throw error;
}
