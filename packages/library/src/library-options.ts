import type { Engine } from "@dowse/engine";

export interface DowseOptions {
  /** The folder that paths are relative to. Default: the working directory. */
  root?: string;
  /** Engines of your own, tried before dowse's. */
  engines?: readonly Engine[];
  /** Fetch nothing: targets come only from this machine and the cache. */
  offline?: boolean;
  /** Read in place of `process.env` for dowse's settings and PATH. */
  env?: Readonly<Record<string, string | undefined>>;
}
