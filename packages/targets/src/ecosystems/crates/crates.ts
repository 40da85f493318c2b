import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix } from "node:path";
import { DowseError, hasCode, readableNamesIn } from "@dowse/base";
import { filesOfModule } from "@dowse/languages";
import { askTool, type Tool } from "../../client.ts";
import { readText } from "../../project.ts";
import { copyFiles, filesIn, inPlace } from "../../tree-writer.ts";
import {
  type Download,
  type DownloadJob,
  type Ecosystem,
  type Fetcher,
  type Provider,
  parseToml,
  type StandardLibrary,
} from "../ecosystem.ts";
import { type CargoManifest, crateDependencies } from "./dependencies.ts";

const EXACT = /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const STUB = "dowse-fetch";
/** `Vec`, `Option` and most else in `std` are defined in the other two. */
const CRATES_OF_STD = ["std", "core", "alloc"];
const RUSTC: Tool = {
  names: ["rustc"],
  variable: "DOWSE_RUSTC_PATH",
  comesWith: "Rust from https://rustup.rs",
};

interface Metadata {
  packages: { id: string; version: string; manifest_path: string }[];
  resolve: { root: string; nodes: { id: string; dependencies: string[] }[] };
}

const cargo: Fetcher = {
  names: ["cargo"],
  variable: "DOWSE_CARGO_PATH",
  comesWith: RUSTC.comesWith,
  missing:
    /no matching package|failed to select a version|candidate versions found|is yanked|version requirement/,
  // It is only ever asked for crates.io, or for the mirror that the user has put in its place.
  registries: async () => [],

  download(name, version, job) {
    const respelled = name.includes("_") ? name.replaceAll("_", "-") : name.replaceAll("-", "_");
    return downloadCrate(name, version, job).catch((error: unknown) => {
      if (respelled === name || !hasCode(error, "bad_input")) throw error;
      return downloadCrate(respelled, version, job).catch(() => Promise.reject(error));
    });
  },
};

async function downloadCrate(
  name: string,
  version: string,
  { scratch, signal, run }: DownloadJob,
): Promise<Download> {
  const isExact = EXACT.test(version);
  const range = version === "latest" ? "*" : isExact ? `=${version}` : version;
  const manifest = [
    `package = { name = "${STUB}", version = "0.0.0", edition = "2021" }`,
    'lib = { path = "lib.rs" }',
    "workspace = {}",
    `dependencies.${name} = { version = "${range}", default-features = false }`,
  ];
  // Cargo takes a yanked version only if a lockfile already has it.
  const lock = [
    `[[package]]\nname = "${STUB}"\nversion = "0.0.0"\ndependencies = ["${name}"]`,
    `[[package]]\nname = "${name}"\nversion = "${version}"`,
    'source = "registry+https://github.com/rust-lang/crates.io-index"',
  ];
  writeFileSync(join(scratch, "Cargo.toml"), manifest.join("\n"));
  writeFileSync(join(scratch, "lib.rs"), "");
  if (isExact) writeFileSync(join(scratch, "Cargo.lock"), ["version = 3", ...lock].join("\n"));
  // It resolves and unpacks, and builds nothing, so no build script or macro runs.
  const { stdout, stderr } = await run(["metadata", "--format-version=1"], {
    CARGO_NET_RETRY: "1",
    CARGO_TERM_COLOR: "never",
    CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: "allow",
  });
  const { packages, resolve } = JSON.parse(stdout) as Metadata;
  const [wanted] = resolve.nodes.find(({ id }) => id === resolve.root)?.dependencies ?? [];
  const crate =
    packages.find(({ id }) => id === wanted) ?? packages.find(({ id }) => id.includes(`#${name}@`));
  if (!crate) {
    const hint = "Use its repository as the target.";
    throw new DowseError("bad_input", `cargo does not unpack ${name}, because it has no library`, hint);
  }
  const newer = new RegExp(`Adding ${name} v\\S+ \\((?:available|latest): v([^,)]+)`).exec(stderr)?.[1];
  const root = dirname(crate.manifest_path);
  return {
    version: crate.version,
    note:
      newer && version === "latest"
        ? `The latest version is ${newer}, but cargo cannot resolve its dependencies.`
        : undefined,
    unpack: async (writer) => copyFiles(root, inPlace(await filesIn(root, "", signal)), writer, signal),
  };
}

/** The file of the deepest module in a path such as `serde::de::Error`, whose last name is looked up in that file. */
function providerOf(specifier: string, crateFolder: string = "."): Provider {
  const [name = "", ...names] = specifier.replace(/^::/, "").split("::");
  const modules = names.slice(0, -1);
  const depths = new Map<string, number>();
  const paths = async (folder: string): Promise<string[]> => {
    const { lib } = await parseToml<CargoManifest>(readText(join(folder, crateFolder, "Cargo.toml")) ?? "");
    const root = posix.join(crateFolder, lib?.path ?? "src/lib.rs");
    for (let depth = modules.length; depth > 0; depth--) {
      const stem = posix.join(posix.dirname(root), ...modules.slice(0, depth));
      for (const path of filesOfModule("rust", stem)) depths.set(path, depth);
    }
    return [...depths.keys(), root];
  };
  return { name, paths, modulesBelow: (path) => modules.slice(depths.get(path) ?? 0) };
}

const standardLibrary: StandardLibrary = {
  scheme: "rust",
  modules: /^(std|core|alloc|proc_macro|test)$/,
  example: "std",
  reservesNames: true,
  providerOf: (specifier) => providerOf(specifier, /^(::)?std\b/.test(specifier) ? "std" : "."),

  async find(module, project) {
    const sysroot = (await askTool(RUSTC, ["--print", "sysroot"], project)).split("\n")[0]?.trim() ?? "";
    const library = project.host.env.RUST_SRC_PATH || join(sysroot, "lib/rustlib/src/rust/library");
    const folder = join(library, module);
    if (!existsSync(folder))
      throw new DowseError(
        "setup",
        "This Rust toolchain lacks its sources",
        "Run `rustup component add rust-src`.",
      );
    const toolchain = (await askTool(RUSTC, ["--version"], project)).split(" ", 2).join(" ");
    if (module !== "std") return { toolchain, copy: { folder } };
    const excluded = readableNamesIn(library).filter((crate) => !CRATES_OF_STD.includes(crate));
    return { toolchain, copy: { folder: library, excluded } };
  },
};

export const crates: Ecosystem = {
  names: /^[a-z][\w-]*$/i,
  versions: /^[\d^~<>=*][\w^~<>=*.+, -]*$/,
  exact: EXACT,
  example: "itoa@1.0.11",
  languages: ["rust"],
  marker: /^Cargo\.(toml|lock)$/,
  dependencies: crateDependencies,
  fetchers: [cargo],
  providers: async (specifier) => [providerOf(specifier)],
  standardLibrary,

  cached(name, version, { host }, source) {
    const home = host.env.CARGO_HOME || join(homedir(), ".cargo");
    const foldersIn = (folder: string, start = ""): string[] =>
      readableNamesIn(folder).flatMap((one) => (one.startsWith(start) ? join(folder, one) : []));
    // A registry's folder starts with its host, and a checkout's is the start of its commit.
    const candidates =
      source?.kind === "git"
        ? foldersIn(join(home, "git/checkouts")).flatMap((one) =>
            foldersIn(one, source.at.split("#")[1]?.slice(0, 7) ?? "#"),
          )
        : foldersIn(join(home, "registry/src"), source ? `${URL.parse(source.at)?.hostname}-` : "").map(
            (one) => join(one, `${name}-${version}`),
          );
    // Cargo writes it when it has finished unpacking.
    const folder = candidates.find((one) => existsSync(join(one, ".cargo-ok")));
    return folder ? { folder } : undefined;
  },
};
