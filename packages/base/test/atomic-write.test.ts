import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DOWSE_BIN, makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { writeAtomically } from "../src/index.ts";

test("a file keeps its link, mode and owner", () => {
  const root = makeTree({ real: "old" });
  const [real, link] = [join(root, "real"), join(root, "link")];
  symlinkSync("real", link);
  chmodSync(real, 0o664);
  if (process.getuid?.() === 0) chownSync(real, 1234, 5678);
  const { mode, uid, gid } = statSync(real);
  writeAtomically(link, ["n", Buffer.from("ew")], { ownerOnly: true });
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, "utf8")]).toEqual([true, "new"]);
  expect(statSync(real)).toMatchObject({ mode, uid, gid });
  expect(readdirSync(root)).toEqual(["link", "real"]);
});

test("a link to a file that does not exist yet is followed, and what is made can be private", () => {
  const root = makeTree();
  symlinkSync("folder/real", join(root, "link"));
  writeAtomically(join(root, "link"), "new", { ownerOnly: true });
  const modes = ["folder", "folder/real"].map((path) => statSync(join(root, path)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});

test("a write that the system cuts short leaves the old file whole", () => {
  const old = JSON.stringify({ note: "x".repeat(5_000) });
  const folder = makeTree({ "config.json": old });
  const words = [process.execPath, DOWSE_BIN, "engines", "use", "builtin"];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 2; exec "$@"', "sh", ...words], {
    env: { ...process.env, DOWSE_CONFIG_DIR: folder },
    encoding: "utf8",
  });
  expect(stderr).toContain("EFBIG");
  expect([readdirSync(folder), readFileSync(join(folder, "config.json"), "utf8")]).toEqual([
    ["config.json"],
    old,
  ]);
});
