import { appendFileSync, chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { makeProgram, makeTree } from "@dowse/testkit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { run } from "../src/process.ts";
import { findProgram, programsOnPath } from "../src/program.ts";

const hostWith = (env, roots = []) => ({ env, roots, cacheDir: makeTree(), dataDir: "" });
const specOf = (examine = async () => ({ version: "1" })) => ({
  variable: "TOOL_PATH",
  names: ["tool"],
  examine: vi.fn(examine),
});

function treeWithTools(...folders) {
  const root = makeTree(Object.fromEntries(folders.map((folder) => [`${folder}/tool`, ""])));
  for (const folder of folders) chmodSync(join(root, folder, "tool"), 0o755);
  return { root, PATH: folders.map((folder) => join(root, folder)).join(delimiter) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("findProgram", () => {
  test("passes over a candidate that fails, and says why when all do", async () => {
    const { root, PATH } = treeWithTools("bad", "good");
    const spec = specOf(async (path) =>
      path.includes("/bad/") ? Promise.reject(new Error("it crashed")) : { version: "2" },
    );
    expect(await findProgram(spec, hostWith({ PATH }))).toMatchObject({
      path: join(root, "good/tool"),
      version: "2",
    });
    const TOOL_PATH = join(root, "bad/tool");
    expect(await findProgram(spec, hostWith({ PATH, TOOL_PATH }))).toEqual({
      available: false,
      reason: `${TOOL_PATH}: it crashed`,
    });
  });

  test("examines a binary again only when it changes, or the memory is damaged", async () => {
    const { root, PATH } = treeWithTools("bin");
    const [spec, host] = [specOf(), hostWith({ PATH })];
    const examinations = async () =>
      (await findProgram(spec, host)).available && spec.examine.mock.calls.length;
    expect([await examinations(), await examinations()]).toEqual([1, 1]);
    appendFileSync(join(root, "bin/tool"), "new");
    expect([await examinations(), await examinations()]).toEqual([2, 2]);
    writeFileSync(join(host.cacheDir, "probes/programs-1.json"), '[["a",null]]');
    expect([await examinations(), await examinations()]).toEqual([3, 3]);
  });

  test("forgets a refusal after a while", async () => {
    const [spec, host] = [specOf(), hostWith(treeWithTools("bin"))];
    spec.examine.mockRejectedValueOnce(new Error("a library is missing"));
    expect((await findProgram(spec, host)).available).toBe(false);
    expect((await findProgram(spec, host)).available).toBe(false);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 120_000 });
    expect((await findProgram(spec, host)).available).toBe(true);
  });

  test("never leaves a relative name for the project's folder to resolve", async () => {
    const { root, PATH } = treeWithTools("bin");
    const path = join(root, "bin/tool");
    expect(await findProgram(specOf(), hostWith({ TOOL_PATH: relative(".", path) }))).toMatchObject({ path });
    expect(await findProgram(specOf(), hostWith({ PATH, TOOL_PATH: "tool" }))).toMatchObject({ path });
    expect(programsOnPath("tool", hostWith({ PATH: relative(".", dirname(path)) }))).toEqual([]);
  });
});

describe("programs of the project being searched", () => {
  test("are passed over, with the reason", async () => {
    const { root, PATH } = treeWithTools("node_modules/.bin");
    const { reason } = await findProgram(specOf(), hostWith({ PATH }, [root]));
    expect(reason).toMatch(/is inside the project being searched; set TOOL_PATH/);
  });

  test("include those of the repository around the root, and links in either direction", () => {
    const [project, elsewhere] = [treeWithTools("bin", "src"), treeWithTools("bin")];
    mkdirSync(join(project.root, ".git"));
    symlinkSync(join(elsewhere.root, "bin/tool"), join(project.root, "tool"));
    symlinkSync(join(project.root, "bin/tool"), join(elsewhere.root, "tool"));
    const PATH = [project.PATH, project.root, elsewhere.root, elsewhere.PATH].join(delimiter);
    expect(programsOnPath("tool", hostWith({ PATH }, [join(project.root, "src")]))).toEqual([
      join(elsewhere.root, "bin/tool"),
    ]);
  });

  test("do not include the user's own tools when the root is the home folder or above it", () => {
    const { root, PATH } = treeWithTools("bin", ".nvm/bin", "app/bin", "lib/node_modules/.bin");
    for (const repository of ["", ".nvm", "app"]) mkdirSync(join(root, repository, ".git"));
    vi.stubEnv("HOME", root);
    for (const broad of [root, "/"])
      expect(programsOnPath("tool", hostWith({ PATH }, [broad]))).toEqual([
        join(root, "bin/tool"),
        join(root, ".nvm/bin/tool"),
      ]);
  });

  test.for(["/", "/usr", "/usr/bin"])("do not include the system's when the root is %s", (root) => {
    expect(programsOnPath("env", hostWith({ PATH: "/usr/bin" }, [root]))).toEqual(["/usr/bin/env"]);
  });
});

describe("run", () => {
  test("gives a child no stdin, and its arguments unchanged", async () => {
    const echo = makeProgram("echo", 'console.log(require("fs").readFileSync(0).length, process.argv[2])');
    expect((await run(echo, ['$A && log("x y")'])).stdout.toString()).toBe('0 $A && log("x y")\n');
  });

  test("ends a child that hangs, on a timeout or a cancellation", async () => {
    const hang = makeProgram("hang", "setInterval(() => {}, 1000)");
    await expect(run(hang, [], { timeoutMs: 30 })).rejects.toThrow("gave no answer");
    await expect(run(hang, [], { signal: AbortSignal.timeout(30) })).rejects.toThrow(/timeout/);
  });

  test("names the cause when a child cannot start", async () => {
    await expect(run(process.execPath, [], { cwd: join(makeTree(), "gone") })).rejects.toThrow(
      /folder .*gone does not exist/,
    );
    await expect(run(process.execPath, ["a\0"])).rejects.toMatchObject({ code: "engine_failed" });
    await expect(run(process.execPath, ["a".repeat(3e6)])).rejects.toMatchObject({ code: "engine_failed" });
  });
});
