import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathsUpFrom } from "@dowse/base";

/** All that is particular to one language server. */
export interface ServerSpec {
  program: string;
  /** The variable with which the user names the binary. */
  variable: string;
  version: {
    args: readonly string[];
    /** Its group is the version. */
    banner: RegExp;
    leastMajor?: number;
  };
  /** Set whenever the program runs. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Another program, without which it cannot work. */
  needs?: string;
  /** How to start it so that it runs, writes and fetches nothing for a project. `scratch` is an empty folder of its own. */
  launch(root: string, scratch: string): Launch;
  /** Matches the paths of files that shape a whole project. A change to one starts the server anew. */
  settingsFiles: RegExp;
  /** Whether the project says how this file is built. Where it does not, the errors would be guesswork. */
  isConfigured(root: string, path: string): boolean;
  definitionMethod: "textDocument/definition" | "textDocument/declaration";
  /** It sends a file's errors when it has read it, and cannot be asked for them. */
  pushesDiagnostics?: boolean;
  /** It recovers from an error by guessing, so definitions count only in a configured file that has none. */
  guessesAfterErrors?: boolean;
  /** A second request at the same place, whose answer shows whether the definitions are the whole truth. */
  confirmation?: { method: string; accepts(items: readonly { uri?: string }[]): boolean };
  /** It reports another file's error, quoting that file, on the line that this matches. */
  includeLine?: RegExp;
  /** How many files it can be asked to hold open. */
  maxOpenFiles: number;
}

export interface Launch {
  args: readonly string[];
  env?: Record<string, string>;
  initializationOptions?: object;
  /** The answers to `workspace/configuration`, by section. */
  settings?: Record<string, object>;
}

/** The nearest file with one of these names, in `folder` or above it. */
export function findUpward(folder: string, names: readonly string[]): string | undefined {
  return pathsUpFrom(folder)
    .flatMap((above) => names.map((name) => join(above, name)))
    .find(existsSync);
}
