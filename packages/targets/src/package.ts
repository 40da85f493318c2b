import { createHash } from "node:crypto";
import { join } from "node:path";
import { DowseError } from "@dowse/base";
import { currentStamp } from "@dowse/sources";
import type { Job, Resolved } from "./cache.ts";
import { openClient } from "./client.ts";
import type { Installed } from "./ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems/list.ts";
import { copyFiles } from "./folder-copy.ts";
import { Project } from "./project.ts";
import type { PackageSpec } from "./spec.ts";
import { type Context, mayUseHost, type Target } from "./target.ts";

/** With no version: the installed copy, then what the project's files ask for, then the latest. */
export async function preparePackage(spec: PackageSpec, context: Context): Promise<Target> {
  const { scheme, name } = spec;
  const ecosystem = ECOSYSTEMS[scheme];
  const project = new Project(context.roots, context.host.env);
  const nameAt = (version: string): string => `${scheme}:${name}@${version}`;
  const isValid = (version: string): boolean => ecosystem.versions.test(version);

  const used = spec.version === undefined ? await ecosystem.used(name, project) : undefined;
  if (used && !isValid(used.version)) {
    const problem = `${used.origin} gives ${name} as "${used.version.slice(0, 80)}", which is no version in a registry`;
    throw new DowseError("bad_input", problem, `Install it, or give a version: ${nameAt("VERSION")}.`);
  }
  const version = spec.version ?? used?.version ?? "latest";
  const installed = context.published ? undefined : await ecosystem.installed?.(name, version, project);
  if (installed) {
    const folder = await folderOf(installed, nameAt(version), context);
    const { excluded } = installed;
    return {
      name: nameAt(version),
      folder,
      origin: "installed",
      isPackage: true,
      excluded,
      notes: project.notes,
    };
  }

  const resolve = async (job: Job): Promise<Resolved> => {
    const run = await openClient(ecosystem.client, nameAt(version), context.host, job);
    const mayUse = (host: string): boolean => mayUseHost(context, host);
    const download = await ecosystem.download(name, version, { ...job, run, mayUseHost: mayUse });
    const pinned = nameAt(download.version);
    return {
      key: download.build ? `${pinned} ${download.build}` : pinned,
      name: pinned,
      fill: download.unpack,
    };
  };
  const key = nameAt(version);
  const entry = await context.cache.obtain(
    { key, name: key, moving: !ecosystem.exact.test(version), resolve },
    context,
  );
  const origin = version === "latest" ? version : used?.origin;
  return {
    name: entry.name,
    folder: entry.folder,
    origin,
    isPackage: true,
    notes: [...project.notes, ...entry.notes],
    gaps: entry.gaps,
  };
}

/** A package that shares its folder with others is copied, under a key that any edit to it changes. */
async function folderOf({ folder, files }: Installed, name: string, context: Context): Promise<string> {
  if (!files) return folder;
  const hash = createHash("sha256");
  for (const path of files.values()) hash.update(`${path}\0${currentStamp(join(folder, path))}\0`);
  const key = `installed ${folder} ${hash.digest("hex")}`;
  const resolve = async ({ signal }: Job): Promise<Resolved> => ({
    key,
    name: `${name} (installed)`,
    fill: (writer) => copyFiles(folder, files, writer, signal),
  });
  return (await context.cache.obtain({ key, name, local: true, resolve }, context)).folder;
}
