// How a file was saved or named changes no answer, and nothing in a repository can drive the reader's terminal.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { git, makeRepository, savedForms, writeFiles } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { present, Style } from "../src/index.ts";

const SOURCE = '/** Un café. */\nexport function serve(crème) {\n  return pour("é", crème);\n}\nserve(1);\n';
const [COMPOSED, DECOMPOSED] = ["NFC", "NFD"].map((form) => "thé/café.js".normalize(form));

async function repliesAbout(path, { text }) {
  const calls = [
    ["search", { query: "crème", context: 1, path }],
    ["search", { query: "pour($$$A)", type: "ast", filePattern: path }],
    ["read", { locators: [`${path}#serve`, `${path}:5`] }],
    ["outline", { path }],
    ["findReferences", { symbol: `${path}#serve` }],
    ["check", { path }],
  ];
  const replies = [];
  for (const [method, input] of calls) replies.push((await text(method, input)).normalize());
  return replies;
}

test("search, read, outline and replace agree on a file however it was saved", async () => {
  const right = await repliesAbout(COMPOSED, open({ [COMPOSED]: SOURCE }));
  expect(right[2]).toContain('pour("é", crème)');
  const rewritten = savedForms(SOURCE.replace('pour("é", crème)', 'mix(\n    crème,\n    "é")'));
  for (const [form, bytes] of Object.entries(savedForms(SOURCE))) {
    const project = open({ [COMPOSED]: bytes });
    expect(await repliesAbout(COMPOSED, project), form).toEqual(right);
    const rewrite = { type: "ast", query: "pour($A, $B)", replacement: "mix(\n  $B,\n  $A)", dryRun: false };
    await project.json("replace", rewrite);
    expect(readFileSync(join(project.root, COMPOSED)), form).toEqual(rewritten[form]);
  }
});

test.each([
  [COMPOSED, DECOMPOSED],
  [DECOMPOSED, COMPOSED],
])("a name is found whether its accents are composed or not (%#)", async (saved, typed) => {
  const project = open({ [saved]: SOURCE });
  expect(await repliesAbout(typed, project)).toEqual(await repliesAbout(saved, project));
  await project.json("replace", { query: "pour", replacement: "mix", path: typed, dryRun: false });
  expect(readFileSync(join(project.root, saved), "utf8")).toContain("mix(");
});

test.skipIf(process.platform === "win32")(
  "escapes in files, names and commits stay harmless text",
  async () => {
    const escapes = "\x1b[2J\x1b]0;title\x07\x9b1m\rover\b\u202e";
    const path = `a|b${escapes}\nforged.js`;
    const code = (extra) =>
      `/** Kiwi ${escapes} */\nfunction kiwi(a = "|${escapes.replace("\r", "")}"${extra}) {}\nkiwi();\n`;
    const root = makeRepository({ "old.js": code(""), "notes.md": `# Kiwi | ${escapes}\n` });
    renameSync(join(root, "old.js"), join(root, path));
    git(root, "add", "--all");
    git(root, "commit", `--message=Move ${escapes}`, `--author=A ${escapes} <a@example.invalid>`);
    writeFiles(root, { [path]: `${code(", b")}) ${escapes}` });

    const { answer } = open(root);
    const calls = [
      ["search", { query: "kiwi", context: 1 }],
      ["search", { query: "kiwi", outputFormat: "compact" }],
      ["search", { query: "kiwi", type: "ranked" }],
      ["count", { query: "kiwi", perFile: true }],
      ["listFiles", {}],
      ["findSymbols", { name: "kiwi" }],
      ["findReferences", { symbol: `${path}#kiwi` }],
      ["outline", { path: "." }],
      ["outline", { path }],
      ["read", { locators: [path, "notes.md"] }],
      ["check", { path }],
      ["ask", { question: "what is kiwi?" }],
      ["dumpTree", { code: code(""), language: "js" }],
      ["replace", { query: "Kiwi", replacement: "Pear" }],
      ["diff", {}],
      ["diff", { view: "patch" }],
      ["history", { locator: path }],
      ["history", { locator: path, blame: true }],
      ["gitLog", {}],
      ["gitShow", { revision: "HEAD" }],
      ["gitStatus", {}],
      ["gitDiffUnstaged", {}],
    ];
    const harmful = new Map();
    for (const [method, input] of calls) {
      const answered = await answer(method, input);
      const asJson = { ...answered, input: { outputFormat: "json" } };
      for (const style of [new Style("model"), new Style("terminal", false, true)]) {
        for (const shown of [answered, asJson].map((one) => Object.values(present(one, style)).join("\n"))) {
          if (/(?![\n\t])[\p{Cc}\u202e]|^forged/mu.test(shown))
            harmful.set(JSON.stringify([method, input]), shown);
        }
      }
    }
    expect(harmful).toEqual(new Map());
  },
);
