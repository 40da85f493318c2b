// A copy that is already on this machine, as a target's folder.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { currentStamp } from "@dowse/sources";
import { unpackZip } from "./archives.ts";
import type { FetchJob, Resolved } from "./cache.ts";
import type { Installed } from "./ecosystems/ecosystem.ts";
import { copyFiles } from "./folder-copy.ts";
import type { LocalContext, Target } from "./target.ts";

/** What shares its folder with others, or lies in an archive, is copied under a key that any edit to it changes. */
export async function openInstalled(copy: Installed, name: string, context: LocalContext): Promise<Target> {
  const target = { name, origin: "installed", isPackage: true, notes: [] };
  const cache = async (paths: string[], fill: (job: FetchJob) => Resolved["fill"]): Promise<Target> => {
    const hash = createHash("sha256");
    for (const path of paths) hash.update(`${path}\0${currentStamp(path)}\0`);
    const key = `installed ${name} ${hash.digest("hex")}`;
    const resolve = async (job: FetchJob): Promise<Resolved> => ({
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
