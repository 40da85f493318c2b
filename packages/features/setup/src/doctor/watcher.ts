import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { errnoOf, messageOf } from "@dowse/base";
import { chosenWatchMode } from "@dowse/core";
import { defaultWatchMode, testEvents } from "@dowse/index";
import { walk } from "@dowse/sources";
import type { Machine } from "../machine.ts";
import { type Check, ok, warning } from "./check.ts";

const WATCH_LIMIT = "/proc/sys/fs/inotify/max_user_watches";
const COUNTING_MS = 3_000;
const SLOWER = "Answers stay fresh but are slower";

export async function checkWatcher({ env, platform, roots: [root] }: Machine): Promise<Check[]> {
  if (env.DOWSE_INDEX === "off") return [ok("watcher", "off, as DOWSE_INDEX asks")];
  const mode = chosenWatchMode(env) ?? defaultWatchMode(platform);
  if (mode === "stamps") return [ok("watcher", "not used: each query checks the files' stamps")];
  if (platform !== "linux")
    return [ok("watcher", "used at the top of a git repository; elsewhere each query checks stamps")];
  try {
    await testEvents(root ?? tmpdir());
  } catch (error) {
    const setting = { EMFILE: "max_user_instances=1024", ENOSPC: "max_user_watches=1048576" }[
      errnoOf(error) ?? ""
    ];
    const fix = setting ? raise(setting) : "Set DOWSE_WATCH=stamps to stop trying.";
    return [
      warning("watcher", `No folder can be watched (${errnoOf(error) ?? messageOf(error)}). ${SLOWER}`, fix),
    ];
  }
  if (!existsSync(WATCH_LIMIT)) return [ok("watcher", "works")];
  return [
    judgeWatchLimit(Number(readFileSync(WATCH_LIMIT, "utf8")), root ? await countFolders(root) : undefined),
  ];
}

/** The limit is shared with the user's editor, which watches the same folders. */
export function judgeWatchLimit(limit: number, folders: number | undefined): Check {
  const summary = `inotify allows ${limit} watches${folders === undefined ? "" : `; this project needs about ${folders}`}`;
  if (folders === undefined || folders * 2 <= limit) return ok("watcher", summary);
  return warning(
    "watcher",
    `${summary}. ${SLOWER} if they run out`,
    raise(`max_user_watches=${Math.max(524_288, folders * 4)}`),
  );
}

async function countFolders(root: string): Promise<number | undefined> {
  const request = {
    root,
    folder: "",
    includeHidden: true,
    noIgnore: false,
    signal: AbortSignal.timeout(COUNTING_MS),
  };
  return walk(request).then(
    ({ paths }) => new Set([".", ...paths.map(dirname)]).size,
    () => undefined,
  );
}

function raise(setting: string): string {
  return `Run \`sudo sysctl fs.inotify.${setting}\`, and put that setting in /etc/sysctl.d to keep it.`;
}
