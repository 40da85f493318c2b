// Runs before each test file: no test reads or writes the user's own caches, settings or git config.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "dowse-")));

for (const name of Object.keys(process.env)) {
  if (/^(DOWSE_(?!TEST_)|GIT_|CLAUDE_PROJECT_DIR$|FORCE_COLOR$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  DOWSE_TEST_SCRATCH: scratch,
  DOWSE_DAEMON: "off",
  // An answer would depend on which of them this machine has.
  DOWSE_LANGUAGE_SERVERS: "off",
  // A test that turns it on leaves none running, since one ends when this folder goes.
  DOWSE_RUNTIME_DIR: join(scratch, "run"),
  XDG_CACHE_HOME: join(scratch, "user-cache"),
  XDG_CONFIG_HOME: join(scratch, "user-config"),
  XDG_DATA_HOME: join(scratch, "user-data"),
  GIT_CONFIG_GLOBAL: join(scratch, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
});

// Elsewhere than on Linux, the user's folders do not follow the XDG variables.
if (process.platform === "darwin") process.env.HOME = scratch;
if (process.platform === "win32")
  Object.assign(process.env, { APPDATA: join(scratch, "roaming"), LOCALAPPDATA: join(scratch, "local") });
fc.configureGlobal({ seed: Number(process.env.DOWSE_TEST_SEED ?? 1) });

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
