import { spawnSync } from "node:child_process";
import { makeRepository, RIPGREP, runCli, writeFiles } from "@dowse/testkit";
import { runCommand } from "@dowse/testkit/command";
import { open, operations, paths, places } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { createProgram } from "../src/index.ts";

const root = makeRepository({
  ".gitignore": "ignored.txt\n",
  "a.txt": "plum\nfig plum fig\n\nkiwi\nPlum\nplums (a)\n",
  "sub/b.py": "plum plum\nfig\n",
  "sub/with space.js": `${"x".repeat(700)} plum\n`,
  "other/c.txt": "plum\n",
  "other/none.txt": "pear\n",
  ".hidden.txt": "plum\n",
});
writeFiles(root, { "ignored.txt": "plum\n" });

const sorted = (text) => text.split(/(?<=\n|\0)/).sort();

test.each([
  "-n plum a.txt sub",
  "-n plum a.txt",
  "-H kiwi a.txt",
  "-n plum a.txt missing",
  "-c plum missing a.txt",
  "-c ''",
  "-nxF -e kiwi -e ''",
  "--no-heading -n -e fig -e kiwi",
  "--no-heading -F -e (a) -e fig a.txt",
  "--no-heading -n -v plum a.txt sub",
  "--no-heading -vwn plum a.txt",
  "--no-heading -x -s plum",
  "--no-heading -m1 -n fig",
  "--no-heading -u plum -T py",
  "--no-heading -uu -S Plum",
  "--no-heading -P plum(?=s)",
  "-on pl\\w+",
  "-oI f.g",
  "--vimgrep -s plum",
  "-c -s plum",
  "-c -s -m1 plum a.txt",
  "--count-matches --type py plum",
  "-l -uu plum",
  "-l0 plum",
  "--files sub other",
  "--files -0",
  "--files-without-match fig",
  "-oc fig",
  "-co fig",
  "-n fig -",
  "-c fig -",
])("search %s prints what ripgrep does", async (line) => {
  const words = line.split(" ").map((word) => word.replace("''", ""));
  const input = words.includes("-") ? "fig\nplum\na fig\n" : undefined;
  const stdio = [input ? "pipe" : "ignore", "pipe", "pipe"];
  const expected = spawnSync(RIPGREP, ["--no-config", "-S", "-g", "!.git", ...words], {
    cwd: root,
    input,
    stdio,
    encoding: "utf8",
  });
  expect(expected.stdout).not.toBe("");
  const { stdout, status } = await runCommand(["search", ...words], root, input);
  expect([sorted(stdout), status]).toEqual([sorted(expected.stdout), expected.status]);
});

test("a missing path is named, and fails a replacement, which takes several too", async () => {
  const cwd = makeRepository({ "a/x.txt": "plum\n", "b/x.txt": "plum\n", "c/x.txt": "plum\n" });
  const { json } = open(cwd, { confined: true });
  expect(await json("count", { query: "plum", paths: ["a", "z"] })).toMatchObject({
    total: 1,
    complete: false,
    warnings: ["z does not exist."],
  });
  const replace = (...words) => runCommand(["replace", "-F", "plum", "fig", "--write", ...words], cwd);
  expect(await replace("a", "z")).toMatchObject({ status: 2, stdout: "" });
  expect((await replace("a", "b/x.txt", "a/x.txt")).status).toBe(0);
  expect(places(await json("search", { query: "plum" }))).toEqual(["c/x.txt:1"]);
});

test("each of ripgrep's flags either works or has advice", async () => {
  const help = spawnSync(RIPGREP, ["-h"], { encoding: "utf8" }).stdout;
  const flags = [...help.matchAll(/^ {2}(?:(-.), )?(--[\w-]+)/gm)].flatMap(([, short, long]) =>
    [short ?? [], long].flat(),
  );
  expect(flags.length).toBeGreaterThan(100);
  const program = createProgram();
  const search = program.commands.find((command) => command.name() === "search");
  const taken = [...program.options, ...search.options]
    .flatMap(({ short, long }) => [short, long])
    .concat("-h", "--help");
  const advised = Object.keys(await operations.search.cli[0].foreignFlags());
  expect(flags.filter((flag) => taken.includes(flag) === advised.includes(flag))).toEqual([]);
});

test.each([
  ["-nr", "has no -r\nFolders are always searched"],
  ["--color=never", "has no --color\nSet NO_COLOR=1"],
])("%s is an error that names the nearest thing", (flag, message) => {
  const { stderr, status } = runCli(["search", "plum", flag], { cwd: root });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a list of paths on a pipe is every path and nothing else", async () => {
  const names = Array.from({ length: 220 }, (_, index) => `f${index}.txt`);
  const cwd = makeRepository(Object.fromEntries(names.map((name) => [name, "plum\n"])));
  for (const words of [["search", "-l", "plum"], ["files"]]) {
    const { stdout, stderr } = await runCommand(words, cwd);
    expect([stdout.trimEnd().split("\n").sort(), stderr]).toEqual([names.toSorted(), "220 files\n"]);
  }
  const { stdout, stderr } = await runCommand(["files", "--limit", "2"], cwd);
  expect(stdout).toBe("f0.txt\nf1.txt\n");
  expect(stderr).toMatch(/^220 files\nShowing 1-2 of 220\. Next: /);
  expect(await runCommand(["search", "-l", "pear"], cwd)).toMatchObject({ stdout: "", status: 1 });
});

test("a possible call is marked in lines too, and a heading counts only direct calls", async () => {
  const cwd = makeRepository({
    "a.py":
      "class T:\n    def drain(self):\n        pass\ndef go(x):\n    x.drain()\ndef a():\n    T().drain()\ndef b():\n    a(); a()\n",
  });
  expect((await runCommand(["callers", "T.drain", "--all"], cwd)).stdout).toBe(
    "a.py:7:9:    T().drain()\na.py:5:7:    x.drain()  [possible]\n",
  );
  expect((await runCommand(["callers", "T.drain", "--depth", "2"], cwd)).stdout.split("\n")[0]).toBe(
    "2 calls to a.py#T.drain 2-3 in 1 file: 1 resolved, 1 possible; 2 more, to depth 2",
  );
});

test("a server takes several paths in either argument, each file once, and pages through them", async () => {
  const { json } = open(root, { confined: true });
  const expected = ["other/c.txt:1", "sub/b.py:1", "sub/with space.js:1"];
  for (const given of [{ path: ["sub", "other"] }, { path: "sub/b.py", paths: ["other", "sub"] }])
    expect(places(await json("search", { query: "plum", ...given })).sort()).toEqual(expected);
  const first = await json("search", { query: "plum", paths: ["sub", "other"], limit: 2 });
  const second = await json("search", { searchId: first.searchId, offset: 3 });
  expect([...places(first), ...places(second)].sort()).toEqual(expected);
  expect(paths(await json("listFiles", { paths: ["a.txt", "other/c.txt"] })).sort()).toEqual([
    "a.txt",
    "other/c.txt",
  ]);
  await expect(json("count", { query: "plum", paths: ["sub", ".."] })).rejects.toMatchObject({
    code: "outside_roots",
  });
});
