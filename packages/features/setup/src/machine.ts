import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { parse, resolve, sep } from "node:path";
import { DowseError, type Host, isInside, quoteForSh, realPath } from "@dowse/base";
import { type UserFolders, userFolders } from "@dowse/core";

/** The computer as the set-up commands see it. `roots` holds the project, or nothing outside one. */
export interface Machine extends Host, UserFolders {
  home: string;
  platform: NodeJS.Platform;
  isSuperuser: boolean;
}

export function thisMachine(root: string = process.cwd(), env: Host["env"] = process.env): Machine {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new DowseError("bad_path", `The root ${root} is not a folder`, "Give an existing folder.");
  const folder = realpathSync.native(root);
  const home = resolve((process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir());
  const isProject = folder !== parse(folder).root && !(existsSync(home) && isInside(folder, realPath(home)));
  return {
    env,
    roots: isProject ? [folder] : [],
    ...userFolders(env),
    home,
    platform: process.platform,
    isSuperuser: process.getuid?.() === 0,
  };
}

export function projectRoot({ roots: [root] }: Machine): string {
  if (root) return root;
  throw new DowseError(
    "no_root",
    "This entry needs a project, and this folder is not one",
    "Run it in the project's folder, or add --root DIR.",
  );
}

export function shortPath({ home }: Machine, path: string): string {
  return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

/** For the user to read or paste. dowse itself passes the words to no shell. */
export function commandLine(words: readonly string[]): string {
  const quote = (word: string): string => (process.platform === "win32" ? `"${word}"` : quoteForSh(word));
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote(word))).join(" ");
}
