import { homedir } from "node:os";
import { join } from "node:path";
import { readableNamesIn } from "@dowse/base";
import { unpackZip } from "../../archives.ts";
import { readText } from "../../project.ts";
import { copyFiles } from "../../tree-writer.ts";
import { addressesIn, type Ecosystem, type Fetcher } from "../ecosystem.ts";
import { pypiDependencies } from "./dependencies.ts";
import {
  distributionsFor,
  distributionsIn,
  filesOf,
  modulePaths,
  placeOf,
  recordedFiles,
  standardLibrary,
} from "./environment.ts";
import { normalName } from "./requirements.ts";

const ONLY_WHEELS =
  "If both are right, it has no wheel for this machine. dowse takes only wheels, because building a source release runs its setup.py; install it in the project's virtualenv, or use its repository as the target.";

const pip: Fetcher = {
  names: ["pip", "pip3"],
  variable: "DOWSE_PIP_PATH",
  comesWith: "Python with pip, or uv",
  missing: /Could not find a version|No matching distribution/,
  missingMeans: ONLY_WHEELS,

  async registries(_name, { run }) {
    const { stdout } = await run(["config", "list"]);
    return addressesIn(stdout.match(/^.*index-url=.*/gm)?.join("\n") ?? "");
  },

  async download(name, version, { scratch, signal, run }) {
    const flags = ["--ignore-requires-python", "--no-input", "--retries=1", "--disable-pip-version-check"];
    const settings = { PIP_REQUIRE_VIRTUALENV: "0" };
    const download = ["download", "--only-binary=:all:", "--no-deps", "--quiet", "--dest=."];
    await run([...download, ...flags, "--", requirementOf(name, version)], settings);
    const wheel = readableNamesIn(scratch).find((file) => file.endsWith(".whl")) ?? "";
    const fetched = wheel.split("-")[1] ?? version;
    // pip passes over a release that has no wheel, and says nothing. An old pip cannot list the releases.
    const listing =
      version === "latest"
        ? await run(["index", "versions", ...flags, "--", name], settings).catch(() => {})
        : undefined;
    const latest = /^\S+ \((\S+)\)/.exec(listing?.stdout ?? "")?.[1] ?? fetched;
    return {
      version: fetched,
      note:
        latest === fetched
          ? undefined
          : `The latest version is ${latest}, but it has no wheel for this machine.`,
      unpack: (writer) => unpackZip(join(scratch, wheel), placeOf, writer, signal),
    };
  },
};

const uv: Fetcher = {
  names: ["uv"],
  variable: "DOWSE_UV_PATH",
  comesWith: "uv",
  missing: /No solution found|was not found in/,
  missingMeans: ONLY_WHEELS,

  async registries(_name, { env }) {
    const folder = env.XDG_CONFIG_HOME ?? env.APPDATA ?? join(homedir(), ".config");
    const variables = [env.UV_DEFAULT_INDEX, env.UV_INDEX, env.UV_INDEX_URL, env.UV_EXTRA_INDEX_URL];
    const settings = readText(env.UV_CONFIG_FILE ?? join(folder, "uv/uv.toml"))?.replace(/^\s*#.*/gm, "");
    return addressesIn([...variables, settings].join(" "));
  },

  // uv cannot download a wheel, but installing one in an empty folder only unpacks it.
  async download(name, version, { scratch, signal, run }) {
    const folder = join(scratch, "unpacked");
    const flags = ["--only-binary=:all:", "--no-deps", "--quiet", "--link-mode=copy", `--target=${folder}`];
    await run(["pip", "install", ...flags, "--", requirementOf(name, version)], {
      UV_PYTHON_DOWNLOADS: "never",
      UV_COMPILE_BYTECODE: "0",
      // uv starts the Python that it finds, and an active virtualenv's is the project's program.
      UV_SYSTEM_PYTHON: "1",
    });
    const [{ version: fetched, info } = { version, info: "" }] = distributionsIn(folder);
    const files = new Map([...filesOf(folder, info)].filter(([path]) => !path.startsWith("bin/")));
    return {
      version: fetched,
      note:
        version === "latest"
          ? "uv takes the newest release that has a wheel for this machine's Python."
          : undefined,
      unpack: (writer) => copyFiles(folder, files, writer, signal),
    };
  },
};

export const pypi: Ecosystem = {
  names: /^[a-z\d]([\w.-]*[a-z\d])?$/i,
  // pip would take a requirement that ends like an archive for a file.
  versions:
    /^(?!.*\.(whl|zip|t?[gbxl]z2?|tar|lzma)$)(([<>]=?|[~!=]=)?\d[\w.!+*-]*)(,([<>]=?|[~!=]=)\d[\w.!+*-]*)*$/i,
  exact: /^\d[\w.!+-]*$/,
  example: "requests@2.32.3",
  normalName,
  // Many packages may share the first part of a dotted name.
  importNames: /^\w+$/,
  languages: ["python"],
  marker:
    /^(pyproject\.toml|setup\.(py|cfg)|pylock\.toml|Pipfile|(uv|poetry|pdm|Pipfile)\.lock|\.?venv|env|requirements|.*requirements.*\.(txt|in))$/,
  dependencies: pypiDependencies,
  fetchers: [pip, uv],
  standardLibrary,

  async providers(specifier, folder, project) {
    const paths = modulePaths(specifier);
    const holders = distributionsFor(folder, project).filter(({ sitePackages, info }) =>
      recordedFiles(sitePackages, info).some((path) => paths.includes(path)),
    );
    // One that is installed as editable records none of its files.
    const names = [...holders.map(({ name }) => name), normalName(specifier.split(".")[0] ?? "")];
    return names.map((name) => ({ name, paths: () => paths.flatMap((path) => [path, `src/${path}`]) }));
  },
};

function requirementOf(name: string, version: string): string {
  return version === "latest" ? name : name + version.replace(/^(?=\d)/, "==");
}
