import { resolve } from "node:path";
import type { Host } from "@dowse/base";
import envPaths from "env-paths";

export interface UserFolders {
  cacheDir: string;
  configDir: string;
  dataDir: string;
}

export function userFolders(env: Host["env"] = process.env): UserFolders {
  const { cache, config, data } = envPaths("dowse", { suffix: "" });
  return {
    cacheDir: resolve(env.DOWSE_CACHE_DIR || cache),
    configDir: resolve(env.DOWSE_CONFIG_DIR || config),
    dataDir: resolve(env.DOWSE_DATA_DIR || data),
  };
}
