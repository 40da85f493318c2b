import { writeFileSync } from "node:fs";
import { makeFaultyRipgrep, makeRepository, makeTree, savedForms } from "@dowse/testkit";
import { open, paths, places } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";

describe("matches", () => {
  test("a match is a line, placed by its first occurrence in code points", async () => {
    const { matches } = await open({ "a.txt": "x\n\té😀 kiwi kiwi\n" }).json("search", { query: "kiwi" });
    expect(matches).toEqual([
      { path: "a.txt", line: 2, column: 5, endLine: 2, endColumn: 9, text: "\té😀 kiwi kiwi" },
    ]);
  });

  test.each(Object.entries(savedForms("café = 1\nun café noir\nfin\n")))(
    "a file saved as %s",
    async (_form, bytes) => {
      const { json } = open({ "a.txt": bytes });
      const found = await json("search", { query: "^caf. = 1$|\\bnoir$", after: 1 });
      expect(found.matches).toMatchObject([
        { line: 1, column: 1, endColumn: 9, text: "café = 1", after: ["un café noir"] },
        { line: 2, column: 9, endColumn: 13, text: "un café noir", after: ["fin"] },
      ]);
      expect(await json("count", { query: "CAFÉ", caseSensitive: false })).toMatchObject({
        total: 2,
        complete: true,
      });
      const spanning = await json("search", { query: "noir\\nfin", multiline: true });
      expect(spanning.matches).toMatchObject([
        { line: 2, column: 9, endLine: 3, endColumn: 4, text: "un café noir\nfin" },
      ]);
    },
  );

  test("a carriage return can still be sought by name", async () => {
    const { json } = open({ "dos.txt": "a\r\n", "unix.txt": "a\n" });
    expect((await json("search", { query: "\\r$" })).matches).toMatchObject([{ path: "dos.txt", text: "a" }]);
  });

  test("a 3 MB line gives a short excerpt around the match", async () => {
    const [match] = (await open({ "a.txt": `${"x".repeat(3e6)}kiwi` }).json("search", { query: "kiwi" }))
      .matches;
    expect(match).toMatchObject({ column: 3e6 + 1, text: `…${"x".repeat(496)}kiwi` });
  });

  test("odd names and dashes are data", async () => {
    const names = ["-", "--help", "a b.txt", "new\nline", "x:1:.txt", "é.txt"];
    const { json, text } = open(Object.fromEntries(names.map((name) => [name, "--dry-run\n"])));
    expect(places(await json("search", { query: "--dry-run" }))).toEqual(names.map((name) => `${name}:1`));
    expect(paths(await json("count", { query: "--dry-run", perFile: true }))).toEqual(names);
    expect((await json("search", { query: "dry", path: "e\u0301.txt" })).total).toBe(1);
    expect(await text("listFiles")).toContain("new␊line");
  });

  test.each([
    [{ query: "kiwi" }, [1, 2, 3]],
    [{ query: "Kiwi" }, [2]],
    [{ query: "\\Biwi\\W" }, [1]],
    [{ query: "kiwi", caseSensitive: true }, [1, 3]],
    [{ query: "KIWI", caseSensitive: false, wordMatch: true }, [1, 2]],
    [{ query: "kiwi(", type: "text" }, [1]],
    [{ query: ")\nKiwi", type: "text" }, [1]],
    [{ query: "kiwi(?!\\(|$)" }, [3]],
  ])("%j matches lines %j", async (input, lines) => {
    const { matches } = await open({ "a.txt": "kiwi()\nKiwi\nkiwis\n" }).json("search", input);
    expect(matches.map(({ line }) => line)).toEqual(lines);
  });

  test("count tells occurrences from lines", async () => {
    const { json } = open({ "a.txt": "a a\na\n", "b.txt": "a\n" });
    expect(await json("count", { query: "a" })).toMatchObject({
      total: 4,
      unit: "occurrences",
      fileCount: 2,
    });
    expect(await json("count", { query: "a", countLines: true, perFile: true })).toMatchObject({
      total: 3,
      unit: "lines",
      files: [
        { path: "a.txt", count: 2 },
        { path: "b.txt", count: 1 },
      ],
    });
  });

  test("only an early NUL makes a file binary", async () => {
    const { json } = open({ "early.bin": "kiwi\0", "late.log": `${"x\n".repeat(50_000)}\0\nkiwi\n` });
    expect(places(await json("search", { query: "kiwi" }))).toEqual(["late.log:50002"]);
  });
});

describe("the file set", () => {
  const project = {
    ".gitignore": "out.js\n",
    ".github/ci.yml": "kiwi",
    "README.md": "kiwi",
    "app/(shop)/[id].js": "kiwi",
    "out.js": "kiwi",
    "src/a.ts": "kiwi",
    "src/a.test.ts": "kiwi",
    "src/deep/b.py": "kiwi",
    "vendor/c.js": "kiwi",
  };

  test("source comes first, then what supports it, then what was not written here", async () => {
    const expected = [
      "app/(shop)/[id].js",
      "src/a.ts",
      "src/deep/b.py",
      "README.md",
      "src/a.test.ts",
      "vendor/c.js",
    ];
    expect(paths(await open(project).json("listFiles"))).toEqual(expected);
  });

  test.each([
    [{ filePattern: "*.{py,md}" }, ["src/deep/b.py", "README.md"]],
    [{ filePattern: "*.py,*.md" }, ["src/deep/b.py", "README.md"]],
    [{ filePattern: "src/*" }, ["src/a.ts", "src/a.test.ts"]],
    [{ filePattern: "deep/*", path: "src" }, ["src/deep/b.py"]],
    [{ filePattern: "app/(shop)/**" }, ["app/(shop)/[id].js"]],
    [{ filePattern: ["*.ts", "!*.test.ts"] }, ["src/a.ts"]],
    [{ excludePattern: ["src", "*.js"] }, ["README.md"]],
    [{ fileType: "py" }, ["src/deep/b.py"]],
    [{ language: "typescript", intent: "test" }, ["src/a.test.ts"]],
    [{ filePattern: "out.js", noIgnore: true }, ["out.js"]],
    [{ filePattern: "*.yml", includeHidden: true }, [".github/ci.yml"]],
    [{ path: ".github" }, [".github/ci.yml"]],
    [{ path: "out.js" }, ["out.js"]],
  ])("%j selects %j", async (filters, expected) => {
    const { json } = open(project);
    expect(paths(await json("listFiles", filters))).toEqual(expected);
    expect(paths(await json("count", { query: "kiwi", perFile: true, ...filters }))).toEqual(expected);
  });

  test("recursive false lists one folder", async () => {
    expect(paths(await open(project).json("listFiles", { path: "src", recursive: false }))).toEqual([
      "src/a.ts",
      "src/a.test.ts",
    ]);
  });

  test.each([makeTree, makeRepository])("a glob never brings back an ignored file (%#)", async (make) => {
    const found = await open(make(project)).json("search", { query: "kiwi", filePattern: "*.js" });
    expect(places(found)).toEqual(["app/(shop)/[id].js:1", "vendor/c.js:1"]);
  });

  test("a hidden file that an ignore file re-includes is searched, as by ripgrep", async () => {
    const { json } = open({ ".gitignore": ".*\n!.mailmap\n", ".mailmap": "kiwi", ".other": "kiwi" });
    expect(places(await json("search", { query: "kiwi" }))).toEqual([".mailmap:1"]);
  });

  test("git's folder and our own pages are never searched", async () => {
    const { json } = open(makeRepository({ "a.txt": "main\nmain\n" }));
    expect((await json("search", { query: "main", limit: 1 })).searchId).toBeDefined();
    expect(paths(await json("listFiles", { includeHidden: true, noIgnore: true }))).toEqual(["a.txt"]);
    await expect(json("search", { query: "main", path: ".git" })).rejects.toMatchObject({ code: "bad_path" });
  });

  test.runIf(process.platform === "linux")("a name that is not UTF-8 is reported, not dropped", async () => {
    const root = makeTree({ "a.txt": "kiwi" });
    writeFileSync(Buffer.concat([Buffer.from(`${root}/b`), Buffer.from([0xff])]), "kiwi");
    expect(await open(root).json("search", { query: "kiwi" })).toMatchObject({
      total: 1,
      complete: false,
      warnings: ["Skipped b\ufffd: its name is not valid UTF-8."],
    });
  });
});

describe("an empty result names its likely cause", () => {
  test.each([
    [{ query: "kiwi\\|pear" }, "a|b"],
    [{ query: "eat(kiwi)" }, 'type "text"'],
    [{ query: "eat($A)" }, 'type "ast"'],
    [{ query: "eat.*kiwi", type: "text" }, 'type "regex"'],
    [{ query: "Kiwi" }, "caseSensitive"],
    [{ query: "kiwi", filePattern: "*.rs" }, "No file passes filePattern *.rs"],
    [{ query: "kiwi", filePattern: "*.log" }, "noIgnore"],
    [{ query: "plum" }, "1 hidden file would match, such as .config/b.txt"],
  ])("%j", async (input, hint) => {
    const files = { "a.txt": "eat(kiwi)", ".config/b.txt": "plum", ".gitignore": "*.log", "c.log": "kiwi" };
    expect(await open(files).json("search", input)).toMatchObject({
      total: 0,
      complete: true,
      warnings: [expect.stringContaining(hint)],
    });
  });
});

describe("failure never looks like no matches", () => {
  test("a personal ripgrep config changes nothing", async () => {
    const config = `${makeTree({ rc: "--invert-match\n" })}/rc`;
    process.env.RIPGREP_CONFIG_PATH = config;
    const found = await open({ "a.txt": "kiwi\npear\n" }).json("search", { query: "kiwi" });
    delete process.env.RIPGREP_CONFIG_PATH;
    expect(found).toMatchObject({ engine: "ripgrep", matches: [{ line: 1 }] });
  });

  test("an engine that dies mid-query hands over, with a warning", async () => {
    const env = {
      DOWSE_RG_PATH: makeFaultyRipgrep(`require("fs").readFileSync(0); process.exit(134)`),
      DOWSE_ENGINES: "ripgrep,builtin",
    };
    const found = await open({ "a.txt": "kiwi" }, { env }).json("search", { query: "kiwi" });
    expect(found).toMatchObject({ total: 1, engine: "builtin", complete: true });
    expect(found.warnings[0]).toContain("ripgrep failed");
  });

  test("with no engine it is a set-up error", async () => {
    const { json } = open(
      { "a.txt": "kiwi" },
      { env: { DOWSE_RG_PATH: "/missing/rg", DOWSE_ENGINES: "ripgrep" } },
    );
    await expect(json("search", { query: "kiwi" })).rejects.toMatchObject({ code: "no_engine", exitCode: 3 });
  });

  test("a search reports its progress", async () => {
    const seen = [];
    await open({ "a.txt": "kiwi" }).json(
      "count",
      { query: "kiwi" },
      { onProgress: (step) => seen.push(step) },
    );
    expect(seen).toMatchObject([{ message: "Searching", done: expect.any(Number) }]);
  });

  test("the deadline gives a partial answer that says so", async () => {
    const { json } = open(
      { "a.txt": "kiwi" },
      { env: { DOWSE_RG_PATH: makeFaultyRipgrep("setTimeout(() => {}, 1e6)") } },
    );
    for (const method of ["search", "count"]) {
      const found = await json(method, { query: "kiwi" }, { timeoutMs: 200 });
      expect(found).toMatchObject({
        complete: false,
        warnings: [expect.stringContaining("ran out of time")],
      });
    }
  });
});

describe("arguments", () => {
  test("blanks are unset, strings are read as their types, and aliases work", async () => {
    const input = {
      pattern: "[1]",
      type: "text",
      glob: '["*.txt"]',
      head_limit: "1",
      wordMatch: "false",
      path: "",
      offset: 0,
      fileType: [],
      context: null,
    };
    expect(await open({ "a.txt": "[1]\n[1]\n1\n", "b.md": "[1]" }).json("search", input)).toMatchObject({
      total: 2,
      nextOffset: 2,
      warnings: [],
    });
  });

  test("an unknown one is named in a warning", async () => {
    const { warnings } = await open({ "a.txt": "kiwi" }).json("search", { query: "kiwi", colour: true });
    expect(warnings).toEqual([expect.stringContaining("Unknown argument colour")]);
  });

  test.each([
    [{}, "bad_input", "query is required"],
    [{ query: "a(" }, "bad_pattern", "( is never closed"],
    [{ query: "a\\nb" }, "bad_pattern", "line end"],
    [{ query: "a", limit: 1001 }, "over_limit", "limit must be at most 1,000"],
    [{ query: "a", context: 101 }, "over_limit", "context must be at most 100"],
    [{ query: "é".repeat(32_769) }, "over_limit", "query must be at most 65,536"],
    [{ query: "a", limit: "many" }, "bad_input", "limit must be a"],
    [{ query: "a", type: "fuzzy" }, "bad_input", "type must be one of regex, text"],
    [{ query: "a", path: "nowhere" }, "bad_path", "nowhere does not exist"],
    [{ query: "a", fileType: "tsx" }, "bad_input", 'Unknown fileType "tsx"'],
    [{ query: "a", filePattern: "*.{ts" }, "bad_input", "Invalid glob"],
  ])("bad input %# is refused with its cause", async (input, code, message) => {
    await expect(open({}).json("search", input)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
      hint: expect.any(String),
      exitCode: 2,
    });
  });
});

describe("text for a model", () => {
  test("gives the total, then each line once under its file", async () => {
    const { text } = open({ "a.txt": "one\nkiwi\nkiwi\nfour\nfive\n", "b.txt": "kiwi \x1b[2J\n" });
    expect(await text("search", { query: "kiwi", context: 1 })).toBe(
      [
        "3 matches in 2 files",
        "a.txt",
        "  1- one",
        "  2: kiwi",
        "  3: kiwi",
        "  4- four",
        "b.txt",
        "  1: kiwi ␛[2J",
      ].join("\n"),
    );
    expect(await text("search", { query: "kiwi", outputFormat: "compact" })).toBe(
      "3 matches in 2 files\na.txt:2\na.txt:3\nb.txt:1",
    );
    expect(await text("search", { query: "kiwi", outputFormat: "files_only" })).toBe("2 files\na.txt\nb.txt");
  });

  test("over budget, it loses detail before it loses results", async () => {
    const { text } = open({ "a.txt": `${"x".repeat(400)} kiwi\n`.repeat(400) });
    const lean = await text("search", { query: "kiwi", limit: 100, context: 5 });
    expect(lean.match(/kiwi$/gm)).toHaveLength(100);
    expect(lean).toContain("context lines were left out and long matches were shortened");
    const cut = await text("search", { query: "kiwi", limit: 1000 });
    expect(cut.length).toBeLessThan(30_000);
    expect(cut).toMatch(/Showing 1-(\d+) of 400\. Next: searchId=\w+ offset=\d+$/);
    const json = await text("search", { query: "kiwi", limit: 1000, context: 100, outputFormat: "json" });
    expect(json.length).toBeLessThan(36_000);
    expect(JSON.parse(json).nextOffset).toBe(JSON.parse(json).matches.length + 1);
  });
});
