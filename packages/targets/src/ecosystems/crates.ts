import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { DowseError } from "@dowse/base";
import { walk } from "@dowse/sources";
import { copyFiles } from "../folder-copy.ts";
import { namesIn, newest } from "../project.ts";
import { type Ecosystem, parseToml, versioned } from "./ecosystem.ts";

const EXACT = /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const STUB = "dowse-fetch";

type Dependencies = Record<string, string | { version?: string; package?: string }>;
type Sections = Partial<Record<"dependencies" | "dev-dependencies" | "build-dependencies", Dependencies>>;

interface Locked {
  name: string;
  version: string;
  source?: string;
  dependencies?: string[];
}

interface Metadata {
  packages: { id: string; version: string; manifest_path: string }[];
  resolve: { root: string; nodes: { id: string; dependencies: string[] }[] };
}

export const crates: Ecosystem = {
  names: /^[a-z][\w-]*$/i,
  versions: /^[\d^~<>=*][\w^~<>=*.+, -]*$/,
  exact: EXACT,
  example: "itoa@1.0.11",
  importName: (name) => name.replaceAll("-", "_"),
  client: {
    names: ["cargo"],
    variable: "DOWSE_CARGO_PATH",
    comesWith: "Rust from https://rustup.rs",
    missing:
      /no matching package|failed to select a version|candidate versions found|is yanked|version requirement/,
  },

  async used(name, project) {
    const locked = await project.find({
      "Cargo.lock": async (text) => {
        const all = (await parseToml<{ package?: Locked[] }>(text)).package ?? [];
        const copies = all.filter((one) => one.name === name);
        // Where it holds several versions, each dependency on one names it.
        const direct = all.filter(({ source }) => !source).flatMap(({ dependencies = [] }) => dependencies);
        const isDirect = ({ version }: Locked): boolean => direct.includes(`${name} ${version}`);
        const version = copies.find(isDirect)?.version ?? newest(copies.map((one) => one.version));
        if (copies.some((one) => one.version === version && !/^(registry|sparse)\+/.test(one.source ?? "")))
          project.notes.push(
            `The project takes ${name} from a path or from git, and this is the registry's copy.`,
          );
        return versioned(version);
      },
    });
    return (
      locked ??
      project.find({
        "Cargo.toml": async (text) => {
          const manifest = await parseToml<Sections & { workspace?: Sections }>(text);
          const range = [
            manifest.dependencies,
            manifest["dev-dependencies"],
            manifest["build-dependencies"],
            manifest.workspace?.dependencies,
          ]
            .flatMap((section) => Object.entries(section ?? {}))
            .map(([key, value]) => ({
              package: key,
              ...(typeof value === "string" ? { version: value } : value),
            }))
            .find((one) => one.package === name && one.version)?.version;
          // In a manifest, a bare version is a range.
          return versioned(range?.replace(/^(?=\d[^*]*$)/, "^"));
        },
      })
    );
  },

  async installed(name, version, { env }) {
    const sources = join(env.CARGO_HOME || join(homedir(), ".cargo"), "registry/src");
    const folder = namesIn(sources)
      .map((registry) => join(sources, registry, `${name}-${version}`))
      // Cargo writes it when it has finished unpacking.
      .find((one) => existsSync(join(one, ".cargo-ok")));
    return folder ? { folder } : undefined;
  },

  async download(name, version, { scratch, signal, run }) {
    const range = version === "latest" ? "*" : EXACT.test(version) ? `=${version}` : version;
    const manifest = [
      `package = { name = "${STUB}", version = "0.0.0", edition = "2021" }`,
      'lib = { path = "lib.rs" }',
      "workspace = {}",
      `dependencies.${name} = { version = "${range}", default-features = false }`,
    ];
    writeFileSync(join(scratch, "Cargo.toml"), manifest.join("\n"));
    writeFileSync(join(scratch, "lib.rs"), "");
    // It resolves and unpacks, and builds nothing, so no build script or macro runs.
    const said = await run(["metadata", "--format-version=1", "--quiet"], { CARGO_NET_RETRY: "1" });
    const { packages, resolve } = JSON.parse(said) as Metadata;
    const [wanted] = resolve.nodes.find(({ id }) => id === resolve.root)?.dependencies ?? [];
    const crate =
      packages.find(({ id }) => id === wanted) ?? packages.find(({ id }) => id.includes(`#${name}@`));
    if (!crate) {
      const hint = "Use its repository as the target.";
      throw new DowseError("bad_input", `cargo does not unpack ${name}, because it has no library`, hint);
    }
    const root = dirname(crate.manifest_path);
    return {
      version: crate.version,
      async unpack(writer) {
        const { paths } = await walk({ root, folder: "", includeHidden: true, noIgnore: true, signal });
        await copyFiles(root, new Map(paths.map((path) => [path, path])), writer, signal);
      },
    };
  },
};
