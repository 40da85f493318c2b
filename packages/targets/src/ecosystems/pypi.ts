import { lstatSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { isInside } from "@dowse/base";
import { unpackZip } from "../archives.ts";
import { namesIn, newest, type Project, readText } from "../project.ts";
import { type Ecosystem, parseToml, versioned } from "./ecosystem.ts";

const COMPILED = /\.(pyc|pyd|so(\.\d+)*|dll|dylib|a)$/;

interface Distribution {
  sitePackages: string;
  /** The name of its `.dist-info` folder. */
  info: string;
  version: string;
  /** The user's environment names it, rather than the project. */
  isActive: boolean;
}

export const pypi: Ecosystem = {
  names: /^[a-z\d]([\w.-]*[a-z\d])?$/i,
  // pip would take a requirement that ends like an archive for a file.
  versions:
    /^(?!.*\.(whl|zip|t?[gbxl]z2?|tar|lzma)$)(([<>]=?|[~!=]=)?\d[\w.!+*-]*)(,([<>]=?|[~!=]=)\d[\w.!+*-]*)*$/i,
  exact: /^\d[\w.!+-]*$/,
  example: "requests@2.32.3",
  normalName,
  importName: (_name, path) => path.replace(/[/.].*/s, ""),
  client: {
    names: ["pip", "pip3"],
    variable: "DOWSE_PIP_PATH",
    comesWith: "Python with pip",
    missing: /Could not find a version|No matching distribution/,
    missingMeans:
      "If both are right, it has no wheel for this machine. dowse takes only wheels, because pip runs a source release's setup.py; install it in the project's virtualenv, or use its repository as the target.",
  },

  async used(name, project) {
    const [copy] = distributionsOf(name, project);
    if (copy) return { version: copy.version, origin: "the virtualenv" };
    const inLock = async (text: string) => {
      type Locked = { name: string; version: string }[];
      const lock = await parseToml<{ package?: Locked; packages?: Locked }>(text);
      const entries = (lock.package ?? lock.packages ?? []).filter(
        (entry) => normalName(entry.name) === name,
      );
      return versioned(newest(entries.map(({ version }) => version)));
    };
    const inRequirements = (text: string) => required(text.split("\n"), name);
    return project.find({
      "uv.lock": inLock,
      "poetry.lock": inLock,
      "pdm.lock": inLock,
      "pylock.toml": inLock,
      "Pipfile.lock": (text) => {
        const lock = JSON.parse(text);
        const entries = Object.entries<{ version?: string }>({ ...lock.develop, ...lock.default });
        return required(
          entries.map(([key, { version = "" }]) => key + version),
          name,
        );
      },
      "requirements.txt": inRequirements,
      "requirements-dev.txt": inRequirements,
      "pyproject.toml": async (text) => {
        type Groups = Record<string, unknown[]>;
        const { project: about, "dependency-groups": groups } = await parseToml<{
          project?: { dependencies?: string[]; "optional-dependencies"?: Groups };
          "dependency-groups"?: Groups;
        }>(text);
        const optional = Object.values({ ...about?.["optional-dependencies"], ...groups }).flat();
        return required([...(about?.dependencies ?? []), ...optional].map(String), name);
      },
    });
  },

  async installed(name, version, project) {
    const copy = distributionsOf(name, project).find((one) => one.version === version);
    const folder =
      copy && (copy.isActive ? realpathSync.native(copy.sitePackages) : project.reach(copy.sitePackages));
    if (!copy || !folder) return undefined;
    const editable = editableSource(join(folder, copy.info));
    if (!editable) {
      const files = filesOf(folder, copy.info);
      return files.size > 0 ? { folder, files } : undefined;
    }
    const source = project.reach(editable);
    return source ? { folder: source, excluded: ["venv", ".venv", "build"] } : undefined;
  },

  async download(name, version, { scratch, signal, run }) {
    const requirement = version === "latest" ? name : name + version.replace(/^(?=\d)/, "==");
    const flags = [
      "--only-binary=:all:",
      "--no-deps",
      "--ignore-requires-python",
      "--no-input",
      "--retries=1",
    ];
    await run(
      ["download", ...flags, "--quiet", "--disable-pip-version-check", "--dest=.", "--", requirement],
      {
        PIP_REQUIRE_VIRTUALENV: "0",
      },
    );
    const wheel = namesIn(scratch).find((file) => file.endsWith(".whl")) ?? "";
    return {
      version: wheel.split("-")[1] ?? version,
      unpack: (writer) => unpackZip(join(scratch, wheel), placeOf, writer, signal),
    };
  },
};

function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** Paths are the same for a wheel and an installed copy, and from one version to the next. */
function placeOf(path: string): string | undefined {
  if (/^[^/]+\.dist-info\//.test(path)) return /^[^/]+\/(METADATA)$/.exec(path)?.[1];
  return COMPILED.test(path) ? undefined : path.replace(/^[^/]+\.data\/(pure|plat)lib\//, "");
}

function required(requirements: string[], name: string): { version: string } | undefined {
  for (const requirement of requirements) {
    const [, written = "", range = ""] =
      /^\s*([\w.-]+)\s*(?:\[.*?\])?\s*\(?([<>=!~][^;#\\)]*)/.exec(requirement) ?? [];
    if (normalName(written) === name)
      return versioned(range.replace(/\s--.*|\s/g, "").replace(/^===?(?=[^,*]+$)/, ""));
  }
  return undefined;
}

/** Found by their folders: the virtualenv's own Python is the project's program, and is never run. */
function distributionsOf(name: string, { folders, env }: Project): Distribution[] {
  const active = [env.VIRTUAL_ENV, env.CONDA_PREFIX].filter(
    (folder) => folder !== undefined && folder !== "",
  );
  const own = folders.flatMap((folder) => [".venv", "venv", "env"].map((venv) => join(folder, venv)));
  return [...own, ...active].flatMap((venv = "") =>
    [...namesIn(join(venv, "lib")).map((python) => join("lib", python)), "Lib"].flatMap((library) => {
      const sitePackages = join(venv, library, "site-packages");
      return namesIn(sitePackages).flatMap((info) => {
        const [, written = "", version = ""] = /^(.+)-([^-]+)\.dist-info$/.exec(info) ?? [];
        return normalName(written) === name
          ? [{ sitePackages, info, version, isActive: !own.includes(venv) }]
          : [];
      });
    }),
  );
}

function editableSource(info: string): string | undefined {
  try {
    const { url, dir_info } = JSON.parse(readText(join(info, "direct_url.json")) ?? "");
    return dir_info.editable ? fileURLToPath(url) : undefined;
  } catch {
    return undefined;
  }
}

/** Those that it installed, and any put beside them in its own packages since. */
function filesOf(sitePackages: string, info: string): Map<string, string> {
  const recorded = (readText(join(sitePackages, info, "RECORD")) ?? "")
    .split("\n")
    .map((line) => posix.normalize(line.replace(/,[^,]*,[^,]*$/, "").replace(/^"|"$/g, "")))
    .filter((path) => !/^(\.\.|\/)/.test(path));
  const beside = recorded
    .filter((path) => path.endsWith("/__init__.py"))
    .map(posix.dirname)
    .flatMap((folder) => namesIn(join(sitePackages, folder)).map((file) => `${folder}/${file}`));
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
