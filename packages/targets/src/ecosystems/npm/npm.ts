import { writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { DowseError, readableNamesIn } from "@dowse/base";
import { unpackTar } from "../../archives.ts";
import { moduleFiles } from "../../package-files.ts";
import { foldersUp } from "../../project.ts";
import { filesIn, inPlace } from "../../tree-writer.ts";
import type { Ecosystem, Fetcher, StandardLibrary } from "../ecosystem.ts";
import { copiesIn, installedAt, npmDependencies } from "./dependencies.ts";

const client: Fetcher = {
  names: ["npm"],
  variable: "DOWSE_NPM_PATH",
  comesWith: "Node.js with npm",
  missing: /404 Not Found|No matching version|is not in this registry|E404|ETARGET/,

  async registries(name, { scratch, run }) {
    const { stdout } = await run(["config", "list", "--json", `--prefix=${scratch}`]);
    const settings = JSON.parse(stdout) as Record<string, string>;
    return [settings[`${name.split("/")[0]}:registry`] ?? settings.registry ?? []].flat();
  },

  async download(name, version, { scratch, signal, run }) {
    // It ends npm's search for a project, and that project's .npmrc, in the folders above.
    writeFileSync(join(scratch, "package.json"), "{}");
    const quiet = ["--no-update-notifier", "--fetch-retries=1", "--fetch-retry-mintimeout=500"];
    await run([
      "pack",
      "--ignore-scripts",
      "--loglevel=error",
      `--pack-destination=${scratch}`,
      `--prefix=${scratch}`,
      ...quiet,
      // npm trusts its own cache for a while, and for ever under `prefer-offline`.
      ...(version === "latest" ? ["--prefer-online", "--no-prefer-offline"] : []),
      "--",
      `${name}@${version}`,
    ]);
    const archive = readableNamesIn(scratch).find((file) => file.endsWith(".tgz")) ?? "";
    return {
      version: archive.slice(`${name.replace("@", "")}-`.length, -".tgz".length),
      // The top folder is usually, but not always, `package`.
      unpack: (writer) =>
        unpackTar(join(scratch, archive), (path) => /^(?:\.\/)?[^/]+\/(.+)/s.exec(path)?.[1], writer, signal),
    };
  },
};

/** Node's modules are compiled into it, so their type declarations stand for them. */
const standardLibrary: StandardLibrary = {
  scheme: "node",
  modules: /^\w+(\/\w+)*$/,
  example: "fs",

  providerOf(specifier) {
    const module = specifier.replace(/^node:/, "");
    const [name = ""] = module.split("/");
    return isBuiltin(specifier) ? { name, paths: () => [`${module}.d.ts`, `${name}.d.ts`] } : undefined;
  },

  async find(module, project) {
    const members = [...foldersUp(project.base), ...(await project.members(npm.marker))];
    const [types] = await copiesIn(
      members.map((member) => join(member, "node_modules/@types/node")),
      project,
    );
    const folder = types && installedAt(types.folder, project)?.folder;
    if (!folder) {
      const hint = "Install it, or use npm:@types/node as the target.";
      throw new DowseError(
        "setup",
        "Node's modules are read from @types/node, which the project has not installed",
        hint,
      );
    }
    const isInModule = (path: string): boolean => path === `${module}.d.ts` || path.startsWith(`${module}/`);
    const files = inPlace((await filesIn(folder, "", project.signal)).filter(isInModule));
    return { toolchain: `@types/node@${types.version}`, copy: { folder, files } };
  },
};

export const npm: Ecosystem = {
  names: /^(@\w[\w.-]*\/[\w-]|[a-z\d])[\w.-]*$/i,
  // npm would take a name that ends like an archive for a file.
  versions: /^(?!.*\.(tgz|tar|gz)$)[\w^~<>=*][\w^~<>=*.+| -]*$/i,
  exact: /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
  example: "express@4.21.2",
  languages: ["typescript", "tsx", "javascript", "vue", "svelte", "astro"],
  marker: /^(package(-lock)?\.json|pnpm-lock\.yaml|(yarn|bun)\.lock|node_modules)$/,
  dependencies: npmDependencies,
  fetchers: [client],
  standardLibrary,

  async providers(specifier, _folder, project) {
    const [, name, rest = ""] = /^((?:@[^/]+\/)?\w[^/]*)(.*)$/.exec(specifier) ?? [];
    if (!name) return [];
    const paths = async (folder: string): Promise<string[]> => {
      // Under an alias, or in @types, it has another name than the import gives.
      const own = (await project.read<{ name?: string }>(join(folder, "package.json"), JSON.parse))?.name;
      const files = (await filesIn(folder, "", project.signal)).filter(
        (path) => !path.includes("node_modules/"),
      );
      return moduleFiles(folder, files, "typescript", `${own}${rest}`);
    };
    return [name, `@types/${name.replace("@", "").replace("/", "__")}`].map((one) => ({ name: one, paths }));
  },
};
