// Which background process a caller may use, and where its record is.

// Importing a built-in module evaluates all its lazy exports, which costs each command several milliseconds.
const { lstatSync, readFileSync, readlinkSync, statSync } = process.getBuiltinModule("node:fs");
const { basename, join, parse, resolve } = process.getBuiltinModule("node:path");
const { fileURLToPath } = process.getBuiltinModule("node:url");

/** Callers share a process only if they would get the same answers without one. */
export interface Identity {
  /** Absolute, with no symlink in them. */
  roots: readonly [string, ...string[]];
  settings: Record<string, string>;
  /** All that must be equal. */
  text: string;
  recordPath: string;
}

/** What a running process publishes, in a file that only its user can read. */
export interface DaemonRecord {
  identity: string;
  roots: readonly string[];
  pid: number;
  /** `pid` means something only to a process that has the same. */
  sandbox: string;
  socket: string;
  /** Anyone can see a Windows pipe, and take its name once it is free, so each side proves that it has read this. */
  callerToken: string;
  daemonToken: string;
}

/** Variables that hold for a whole process, because they shape its index or the programs that it runs read them. */
const PROCESS_SETTINGS =
  /^(DOWSE_(?!DAEMON$|JEV_|\w*TOKEN$)\w+|GIT_(CONFIG_|CEILING_|DISCOVERY_|EXEC_)\w+|XDG_(CACHE|CONFIG|DATA)_HOME|HOME|USERPROFILE|(LOCAL)?APPDATA|TZ)$/;
export const SCRIPT = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../../dist/daemon.js" : "daemon.js", import.meta.url),
);
/** macOS allows 104 bytes for a socket's path, and Node would cut a longer one short. */
const MAX_FOLDER_BYTES = 80;

let build: string | undefined;

/** Why no background process is used with these settings, if none is. */
export function reasonOff(
  { DOWSE_DAEMON, DOWSE_INDEX, CI }: NodeJS.ProcessEnv = process.env,
): string | undefined {
  if (DOWSE_DAEMON === "off") return "DOWSE_DAEMON is off";
  if (DOWSE_INDEX === "off") return "DOWSE_INDEX is off";
  if (DOWSE_DAEMON !== "on" && CI && CI !== "false" && CI !== "0") return "CI is set";
  return runtimeFolderFault();
}

/** Not under `XDG_RUNTIME_DIR` or `TMPDIR`, which MCP clients keep from their servers, nor the home, which may be read-only. */
export function runtimeFolder(): string {
  const { DOWSE_RUNTIME_DIR, LOCALAPPDATA = "" } = process.env;
  if (DOWSE_RUNTIME_DIR) return resolve(DOWSE_RUNTIME_DIR);
  return process.getuid ? `/tmp/dowse-${process.getuid()}` : join(LOCALAPPDATA, "dowse", "Run");
}

/** Whoever could write there could pass their own process off as ours. A folder that is not there yet has no fault. */
export function runtimeFolderFault(): string | undefined {
  const folder = runtimeFolder();
  if (!process.getuid) return parse(folder).root ? undefined : "LOCALAPPDATA is not set";
  if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) return `${folder} is too long a path to hold a socket`;
  try {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) return `${folder} is not a folder`;
    if (stats.uid !== process.getuid()) return `${folder} belongs to another user`;
    return stats.mode & 0o077 ? `${folder} is open to other users` : undefined;
  } catch {
    return `${folder} cannot be reached`;
  }
}

/** `undefined` if the caller must answer by itself. */
export function identityOf(roots: readonly [string, ...string[]]): Identity | undefined {
  if (reasonOff()) return undefined;
  try {
    // A server goes on running the build that it started with.
    build ??= currentBuild();
    const settings = processSettings();
    const text = JSON.stringify([roots, inodesOf(roots), build, settings, sandbox(), process.getgroups?.()]);
    return { roots, settings, text, recordPath: join(runtimeFolder(), `${hashOf(text)}.json`) };
  } catch {
    return undefined;
  }
}

/** False once a root or the build has been removed or replaced. */
export function stillHolds({ roots, text }: Identity): boolean {
  try {
    return build === currentBuild() && identityOf(roots)?.text === text;
  } catch {
    return false;
  }
}

export function readRecord(path: string): DaemonRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(path, "utf8")) as DaemonRecord;
    return typeof record.socket === "string" ? record : undefined;
  } catch {
    return undefined;
  }
}

/** On Linux, a process in a sandbox sees other files and other process ids. */
export function sandbox(): string {
  try {
    return process.platform === "linux"
      ? readlinkSync("/proc/self/ns/mnt") + readlinkSync("/proc/self/ns/pid")
      : "";
  } catch {
    return "";
  }
}

function processSettings(): Record<string, string> {
  const names = Object.keys(process.env).filter((name) => PROCESS_SETTINGS.test(name) && process.env[name]);
  return Object.fromEntries(
    names.sort().map((name) => {
      const value = process.env[name] as string;
      // The background process has another working folder.
      const isPath =
        /^(DOWSE_\w+_DIR|GIT_CONFIG_GLOBAL)$/.test(name) ||
        (/^DOWSE_\w+_PATH$/.test(name) && basename(value) !== value);
      return [name, isPath ? resolve(value) : value];
    }),
  );
}

function currentBuild(): string {
  const { ino, ctimeMs } = statSync(SCRIPT);
  return `${SCRIPT} ${ino} ${ctimeMs}`;
}

export function inodesOf(paths: readonly string[]): (string | undefined)[] {
  return paths.map((path) => {
    try {
      const { dev, ino } = statSync(path, { bigint: true });
      return `${dev}:${ino}`;
    } catch {
      return undefined;
    }
  });
}

/** FNV-1a, since `node:crypto` is slow to load. The record holds the whole text, so a collision misleads nobody. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
