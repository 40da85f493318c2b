// What a package's manifest says of it, for an overview of a repository.

import { posix } from "node:path";
import { filesOfModule } from "@dowse/languages";
import { parseToml } from "./ecosystems/ecosystem.ts";
import { parseXml, textsAt } from "./xml.ts";

export interface Manifest {
  /** Absent for a file that only joins others into a workspace. */
  name?: string | undefined;
  purpose?: string | undefined;
  /** Files at which it may start, relative to its folder. Some may be build output, or may not exist. */
  entries: string[];
  dependencies: string[];
}

type Table = Partial<Record<string, unknown>>;
type ManifestReader = (text: string, folderName: string) => Manifest | Promise<Manifest>;

/** Each string in a value, however deep. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function readNpm(text: string, folderName: string): Manifest {
  const { name, description, bin, main, exports, dependencies, peerDependencies, devDependencies } =
    JSON.parse(text) as Table;
  return {
    name: stringsIn(name)[0] ?? folderName,
    purpose: stringsIn(description)[0],
    entries: [
      ...stringsIn([bin, (exports as Table | undefined)?.["."] ?? exports, main]),
      "index.js",
      "src/index.js",
    ],
    dependencies: Object.keys(Object.assign({}, dependencies, peerDependencies, devDependencies)),
  };
}

async function readPython(text: string, folderName: string): Promise<Manifest> {
  const { project, tool } = await parseToml<{ project?: Table; tool?: { poetry?: Table } }>(text);
  const { name, description, scripts, dependencies = [] } = project ?? tool?.poetry ?? {};
  const own = stringsIn(name)[0] ?? folderName;
  const modules = [
    ...stringsIn(scripts).map((script) => script.replace(/:.*/, "")),
    own.toLowerCase().replaceAll("-", "_"),
  ];
  const required = Array.isArray(dependencies) ? stringsIn(dependencies) : Object.keys(dependencies as Table);
  return {
    name: own,
    purpose: stringsIn(description)[0],
    entries: modules
      .flatMap((module) => filesOfModule("python", module.replaceAll(".", "/")))
      .flatMap((path) => [path, `src/${path}`]),
    dependencies: required.map((one) => one.replace(/[^\w.-].*/s, "")),
  };
}

async function readCargo(text: string): Promise<Manifest> {
  const {
    package: about,
    dependencies = {},
    bin = [],
    lib,
  } = await parseToml<{ package?: Table; dependencies?: Table; bin?: Table[]; lib?: Table }>(text);
  return {
    name: stringsIn(about?.name)[0],
    purpose: stringsIn(about?.description)[0],
    entries: [...stringsIn([...bin, lib].map((target) => target?.path)), "src/main.rs", "src/lib.rs"],
    dependencies: Object.keys(dependencies),
  };
}

function readGo(text: string, folderName: string): Manifest {
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  return {
    name,
    entries: ["main.go", `cmd/${posix.basename(name ?? folderName)}/main.go`],
    dependencies: [...text.matchAll(/^\s*(?:require\s+)?(\S+)\s+v\d/gm)].map(
      ([, module]) => module as string,
    ),
  };
}

async function readMaven(text: string): Promise<Manifest> {
  const pom = await parseXml(text);
  return {
    name: textsAt(pom, "project/artifactId")[0],
    purpose: textsAt(pom, "project/description")[0],
    entries: [],
    dependencies: textsAt(pom, "project/dependencies/dependency/artifactId"),
  };
}

/** A build script is a program, so only what it states in the usual way is found. */
function readGradle(text: string, name: string): Manifest {
  return {
    name,
    purpose: /^description\s*=\s*["'](.+)["']/m.exec(text)?.[1],
    entries: [],
    dependencies: [...text.matchAll(/\bproject\(["'](?:[\w:-]*:)([\w-]+)["']\)/g)].map(
      ([, other]) => other as string,
    ),
  };
}

/** By file name. Of several in one folder, the first describes it. */
export const MANIFEST_READERS: Readonly<Record<string, ManifestReader>> = {
  "Cargo.toml": readCargo,
  "go.mod": readGo,
  "pyproject.toml": readPython,
  "pom.xml": readMaven,
  "build.gradle.kts": readGradle,
  "build.gradle": readGradle,
  "package.json": readNpm,
};
