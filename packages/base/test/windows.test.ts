// Windows' rules, as far as they can be tried on any system.
import { existsSync, symlinkSync } from "node:fs";
import { join, posix, win32 } from "node:path";
import { makeTree } from "@dowse/testkit";
import { describe, expect, test } from "vitest";
import { startOf } from "../src/batch-file.ts";
import { renameWhenFree } from "../src/file-changes.ts";
import { isInside, isUnfitForWindows, realPath, wayTo } from "../src/paths.ts";
import { run } from "../src/process.ts";
import { placesOnPath, programsOnPath } from "../src/program.ts";
import { pathArguments } from "../src/records.ts";

test.each([
  ["C:\\work", "c:\\WORK\\src\\a.ts", true, "src/a.ts"],
  ["C:\\work", "C:\\work\\..a", true, "..a"],
  ["C:\\", "C:\\a.ts", true, "a.ts"],
  ["C:\\work", "C:\\work-2\\a.ts", false, "../work-2/a.ts"],
  ["C:\\work", "D:\\work\\a.ts", false, "D:/work/a.ts"],
  ["C:\\work", "\\\\host\\share\\a.ts", false, "//host/share/a.ts"],
])("from %s to %s", (folder, path, inside, way) => {
  expect(isInside(folder, path, win32)).toBe(inside);
  expect(wayTo(folder, path, win32)).toBe(way);
});

test("elsewhere a backslash is part of a name", () => {
  expect(wayTo("/work", "/work/a\\b", posix)).toBe("a\\b");
});

test("a path that does not exist yet is spelled as its real folder is", () => {
  const [real, other] = [makeTree(), makeTree()];
  symlinkSync(real, join(other, "link"), "junction");
  expect(realPath(join(other, "link/new/cache"))).toBe(join(real, "new/cache"));
});

test("names that Windows cannot hold are known", () => {
  const unfit = [
    "a:b",
    "src/aux.c",
    "NUL",
    "com1/a",
    "a?.md",
    "a\\b",
    "a./b",
    "a ",
    ".git./config",
    "GIT~1/x",
  ];
  const fit = ["src/auxiliary.c", "./a.b/c d.ts", ".github/ci.yml", "console.ts", "é/[id].tsx", "[...a]/b"];
  expect([...unfit, ...fit].filter(isUnfitForWindows)).toEqual(unfit);
});

test("programs come before batch files, and never from a relative folder", () => {
  expect(placesOnPath("npm", { Path: 'C:\\a;.;bin;"D:\\b c"' }, win32)).toEqual(
    ["exe", "cmd", "bat"].flatMap((ending) => [`C:\\a\\npm.${ending}`, `D:\\b c\\npm.${ending}`]),
  );
  expect(placesOnPath("rg.EXE", { PATH: "C:\\a" }, win32)).toEqual(["C:\\a\\rg.EXE"]);
});

test.each([
  ["win32", 32_767],
  ["darwin", 262_144],
])("paths fit a command line on %s", (platform, limit) => {
  const paths = Array.from({ length: 30_000 }, (_, index) => `some folder/${index}.ts`);
  const batches = pathArguments(paths, platform);
  expect(batches.flat()).toEqual(paths.map((path) => `./${path}`));
  for (const batch of batches) expect(`"${batch.join('" "')}"`.length).toBeLessThan(limit * 0.9);
});

test("a rename is tried again only if the file may be held open", () => {
  const root = makeTree({ a: "" });
  renameWhenFree(join(root, "a"), join(root, "b"), "win32");
  expect(existsSync(join(root, "b"))).toBe(true);
  expect(() => renameWhenFree(join(root, "a"), join(root, "c"), "win32")).toThrow(/ENOENT/);
});

test("npm starts, be it a script or a batch file", async () => {
  const [npm] = programsOnPath("npm", { env: process.env, roots: [], cacheDir: "", dataDir: "" });
  expect(String((await run(npm, ["--version"])).stdout)).toMatch(/^\d+\.\d+/);
});

describe("a batch file", () => {
  const root = makeTree({
    "npm.cmd":
      'SET "NODE_EXE=%~dp0\\node.exe"\r\nSET "NPM_CLI_JS=%~dp0\\lib\\npm-cli.js"\r\n"%NODE_EXE%" "%NPM_CLI_JS%" %*',
    "script.cmd": 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\lib\\script.js" %*\r\n',
    "native.cmd": '"%dp0%\\lib\\native"   %*\r\n',
    "lib/native.exe": "",
    "mvn.cmd": "java %*",
  });
  const start = (name, ...args) => startOf(join(root, name), args, "win32");
  const range = 'a@>=1 <2 || "3"';

  test("from npm is passed over for what it starts, with any arguments", () => {
    const byNode = (script) => ({ command: process.execPath, args: [join(root, "lib", script), range] });
    expect(start("npm.cmd", range)).toEqual(byNode("npm-cli.js"));
    expect(start("script.cmd", range)).toEqual(byNode("script.js"));
    expect(start("native.cmd", range)).toEqual({ command: join(root, "lib/native.exe"), args: [range] });
  });

  test("of another kind goes to cmd.exe, with every word quoted", () => {
    expect(start("mvn.cmd", "-Dto=C:\\My Files (2)")).toEqual({
      command: expect.stringMatching(/^[a-z]:\\.*\\System32\\cmd\.exe$/i),
      args: ["/d", "/s", "/c", `""${join(root, "mvn.cmd")}" "-Dto=C:\\My Files (2)""`],
      windowsVerbatimArguments: true,
    });
  });

  test.each(["a&b", "a|b", 'a"b', "%PATH%", "!a!", "a^b", "a>b", "a\nb", "a\\"])(
    "is never given %j",
    (word) => {
      expect(() => start("mvn.cmd", word)).toThrow(/cannot safely be given/);
    },
  );

  test("is an ordinary program elsewhere", () => {
    expect(startOf("/bin/a.cmd", [range], "linux")).toEqual({ command: "/bin/a.cmd", args: [range] });
  });
});
