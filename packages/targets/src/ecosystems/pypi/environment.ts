// What is installed for a Python project. It is found by its folders: a virtualenv's own Python is the project's
// program, and is never run.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { isInside, readableNamesIn } from "@dowse/base";
import { filesOfModule, languageOfPath } from "@dowse/languages";
import { askTool, type Tool } from "../../client.ts";
import { foldersUp, type Project, readText } from "../../project.ts";
import { filesIn, inPlace } from "../../tree-writer.ts";
import { folderAt, gitAt, type Installed, type PackageSource, type StandardLibrary } from "../ecosystem.ts";
import { normalName } from "./requirements.ts";

const VIRTUALENVS = [".venv", "venv", "env"];
const COMPILED = /\.(pyc|pyd|so(\.\d+)*|dll|dylib|a)$/;
const PYTHON: Tool = { names: ["python3", "python"], variable: "DOWSE_PYTHON_PATH", comesWith: "Python" };

export interface Distribution {
  name: string;
  version: string;
  sitePackages: string;
  /** The name of its `.dist-info` folder. */
  info: string;
  /** The folder that holds its virtualenv. Absent if the user's environment names it, rather than the project. */
  owner: string | undefined;
  /** Its environment is active, and may have been made for this project. */
  isActivated?: boolean;
}

/** Those that code in `folder` can import, from the nearest environment first. */
export function distributionsFor(folder: string, { host }: Project): Distribution[] {
  const own = foldersUp(folder).flatMap((owner) =>
    VIRTUALENVS.map((name) => ({ owner, venv: join(owner, name) })),
  );
  const active = [host.env.VIRTUAL_ENV, host.env.CONDA_PREFIX].flatMap((venv) =>
    venv ? { owner: undefined, venv } : [],
  );
  return [...own, ...active].flatMap(({ owner, venv }) =>
    [...readableNamesIn(join(venv, "lib")).map((python) => join("lib", python)), "Lib"].flatMap((library) =>
      distributionsIn(join(venv, library, "site-packages"), owner).map((one) => ({
        ...one,
        isActivated: !owner && !isForOtherWork(venv),
      })),
    ),
  );
}

/** Conda activates its base environment in every shell, and a `.venv` is that of the folder which holds it. */
function isForOtherWork(environment: string): boolean {
  return existsSync(join(environment, "condabin")) || VIRTUALENVS.includes(basename(environment));
}

export function distributionsIn(sitePackages: string, owner?: string): Distribution[] {
  return readableNamesIn(sitePackages).flatMap((info) => {
    const [, name, version = ""] = /^(.+)-([^-]+)\.dist-info$/.exec(info) ?? [];
    return name ? { name: normalName(name), version, sitePackages, info, owner } : [];
  });
}

export function copyOf({ sitePackages, info, owner }: Distribution, project: Project): Installed | undefined {
  const folder = owner ? project.reach(sitePackages) : realpathSync.native(sitePackages);
  const files = folder ? filesOf(folder, info) : undefined;
  return folder && files?.size ? { folder, files } : undefined;
}

/** An installer records where a package came from, unless that was an index. */
export async function directSource(
  { sitePackages, info }: Distribution,
  project: Project,
): Promise<PackageSource | undefined> {
  type DirectUrl = { url: string; dir_info?: { editable?: boolean }; vcs_info?: { commit_id: string } };
  const record = await project.read<DirectUrl>(join(sitePackages, info, "direct_url.json"), JSON.parse);
  if (!record) return undefined;
  if (record.vcs_info) return gitAt(record.url, record.vcs_info.commit_id);
  if (record.dir_info?.editable) return folderAt(fileURLToPath(record.url));
  // Conda builds its packages from a folder too, and they are the public ones.
  const isConda = readText(join(sitePackages, info, "INSTALLER"))?.trim() === "conda";
  return isConda ? undefined : { kind: "registry", at: record.url };
}

/** Paths are the same for a wheel and an installed copy, and from one version to the next. */
export function placeOf(path: string): string | undefined {
  if (/^[^/]+\.dist-info\//.test(path)) return /^[^/]+\/(METADATA)$/.exec(path)?.[1];
  return COMPILED.test(path) ? undefined : path.replace(/^[^/]+\.data\/(pure|plat)lib\//, "");
}

export function recordedFiles(sitePackages: string, info: string): string[] {
  return (readText(join(sitePackages, info, "RECORD")) ?? "")
    .split("\n")
    .map((line) => posix.normalize(line.replace(/,[^,]*,[^,]*$/, "").replace(/^"|"$/g, "")))
    .filter((path) => !/^(\.\.|\/)/.test(path));
}

/** Those that it installed, and any put beside them in its own packages since. */
export function filesOf(sitePackages: string, info: string): Map<string, string> {
  const recorded = recordedFiles(sitePackages, info);
  const beside = recorded
    .filter((path) => path.endsWith("/__init__.py"))
    .map(posix.dirname)
    .flatMap((folder) => readableNamesIn(join(sitePackages, folder)).map((file) => `${folder}/${file}`));
  const files = new Map<string, string>();
  for (const path of [...new Set([...recorded, ...beside])].sort()) {
    const [place, file] = [placeOf(path), join(sitePackages, path)];
    if (
      place &&
      lstatSync(file, { throwIfNoEntry: false })?.isFile() &&
      isInside(sitePackages, realpathSync.native(file))
    )
      files.set(place, path);
  }
  return files;
}

/** Where a module, or else the one that holds it, may lie. */
export function modulePaths(specifier: string): string[] {
  const parts = specifier.split(".");
  const stems = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("/"));
  return stems.flatMap((stem) => filesOfModule("python", stem));
}

/** The Python from which a virtualenv of the project was made, or else the user's own. */
export async function pythonFor(
  folders: readonly string[],
  project: Project,
): Promise<{ version: string; library: string }> {
  for (const venv of folders.flatMap((folder) => VIRTUALENVS.map((name) => join(folder, name)))) {
    const settings = readText(join(venv, "pyvenv.cfg")) ?? "";
    const home = /^home *= *(.+)/m.exec(settings)?.[1];
    const [, version, minor] = /^version(?:_info)? *= *((\d+\.\d+)(?:\.\d+)?)/m.exec(settings) ?? [];
    if (!home || !version) continue;
    const library = [`../lib/python${minor}`, `../lib64/python${minor}`, "Lib"]
      .map((way) => join(home, way))
      .find((one) => existsSync(join(one, "os.py")));
    if (library) return { version, library };
  }
  const script =
    "import os, sys; print('%d.%d.%d' % sys.version_info[:3]); print(os.path.dirname(os.__file__))";
  const [version = "", library = ""] = (await askTool(PYTHON, ["-I", "-S", "-c", script], project)).split(
    /\r?\n/,
  );
  return { version, library };
}

export const standardLibrary: StandardLibrary = {
  scheme: "python",
  modules: /^(?!\d)\w+(\.\w+)*$/,
  example: "asyncio",
  reservesNames: true,
  providerOf: (specifier) => ({ name: specifier.split(".")[0] ?? "", paths: () => modulePaths(specifier) }),

  async find(module, project) {
    const members = [...foldersUp(project.base), ...(await project.members(/^\.?venv$|^env$/))];
    const { version, library } = await pythonFor(members, project);
    const [top = ""] = module.split(".");
    const inPackage = await filesIn(library, top, project.signal);
    const paths = [...filesOfModule("python", top), ...inPackage].filter(
      (path) => languageOfPath(path)?.id === "python" && existsSync(join(library, path)),
    );
    if (paths.length === 0) return undefined;
    return { toolchain: `Python ${version}`, copy: { folder: library, files: inPlace(paths) } };
  },
};
