import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { unpackZip } from "../../archives.ts";
import { askTool } from "../../client.ts";
import type { DownloadJob, Ecosystem, Fetcher, StandardLibrary } from "../ecosystem.ts";
import { goDependencies, modulesNamedAbove } from "./dependencies.ts";

const SETTINGS = {
  GOTOOLCHAIN: "local",
  GOWORK: "off",
  GO111MODULE: "on",
  GIT_TERMINAL_PROMPT: "0",
};

const client: Fetcher = {
  names: ["go"],
  variable: "DOWSE_GO_PATH",
  comesWith: "Go from https://go.dev/dl",
  missing:
    /\b(404|410)\b|not found|no such file|unknown revision|no matching versions|invalid version|malformed module/i,
  missingMeans:
    "Name the module, not a package in it. The server asks only the proxy, unless --allow-host names the module's host.",
  // A project names no registry. The user's GOPRIVATE keeps a name from the proxy.
  registries: async () => [],

  async download(name, version, job) {
    // It ends go's search for a module in the folders above.
    writeFileSync(join(job.scratch, "go.mod"), "module dowse.invalid/fetch\n");
    const env = { ...SETTINGS, ...(job.mayUseHost(name.split("/")[0] ?? "") ? {} : await proxiesOnly(job)) };
    const { stdout } = await job.run(["mod", "download", "-json", `${name}@${tagOf(version)}`], env);
    const { Version, Zip } = JSON.parse(stdout) as { Version: string; Zip: string };
    const top = `${name}@${Version}/`;
    return {
      version: Version,
      unpack: (writer) => unpackZip(Zip, (path) => path.slice(top.length), writer, job.signal),
    };
  },
};

const standardLibrary: StandardLibrary = {
  scheme: "go",
  // Any other path has a dot in its first part.
  modules: /^[a-z]\w*(\/\w+)*$/,
  example: "net/http",
  providerOf: (specifier) => ({ name: specifier, paths: () => ["."] }),

  async find(module, project) {
    const [root = "", toolchain = ""] = (
      await askTool(client, ["env", "GOROOT", "GOVERSION"], project, SETTINGS)
    ).split(/\r?\n/);
    const folder = join(root, "src", module);
    return existsSync(folder) ? { toolchain, copy: { folder } } : undefined;
  },
};

export const go: Ecosystem = {
  names: /^(?!.*\.\.)[a-z\d][a-z\d-]*(\.[a-z\d-]+)+(\/[\w~][\w.~-]*)*$/,
  versions: /^(?!.*\.\.)\w[\w.+-]*$/,
  exact: /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
  example: "github.com/google/uuid@v1.6.0",
  importNames: /\//,
  languages: ["go"],
  marker: /^go\.mod$/,
  dependencies: goDependencies,
  fetchers: [client],
  standardLibrary,

  cached(name, version, { host: { env } }) {
    const cache = env.GOMODCACHE || join(env.GOPATH?.split(delimiter)[0] || join(homedir(), "go"), "pkg/mod");
    const [path, at] = [name, tagOf(version)].map((part) =>
      part.replace(/[A-Z]/g, (capital) => `!${capital.toLowerCase()}`),
    );
    const folder = join(cache, `${path}@${at}`);
    const isPartial = existsSync(join(cache, `cache/download/${path}/@v/${at}.partial`));
    return existsSync(folder) && !isPartial ? { folder } : undefined;
  },

  async providers(specifier, folder, project) {
    return (await modulesNamedAbove(folder, project))
      .filter((name) => `${specifier}/`.startsWith(`${name}/`))
      .sort((a, b) => b.length - a.length)
      .map((name) => ({ name, paths: () => [specifier.slice(name.length + 1) || "."] }));
  },
};

function tagOf(version: string): string {
  return version.replace(/^(?=\d+\.)/, "v");
}

/** Left alone, go falls back to whatever host a module's name gives, with the user's git credentials. */
async function proxiesOnly({ run }: DownloadJob): Promise<Record<string, string>> {
  const proxies = (await run(["env", "GOPROXY"], SETTINGS)).stdout.trim().replace(/(^|[,|])direct\b.*/, "");
  return { GOPROXY: proxies || "off", GOVCS: "*:off" };
}
