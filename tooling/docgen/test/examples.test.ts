// The manual's examples. A `console` block must print what it shows (`--update` rewrites it), and a line of an `sh`
// block must succeed. One that needs a network, a person or changes to the machine is only parsed.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProgram } from "@dowse/cli";
import { DOWSE_BIN, git, makeRepository } from "@dowse/testkit";
import { runCommand } from "@dowse/testkit/command";
import { expect, test } from "vitest";

const repository = join(import.meta.dirname, "../../..");
const pages = ["README.md", ...readdirSync(join(repository, "docs")).map((name) => `docs/${name}`)];
const ONLY_PARSED = /^dowse (setup|auth|engines|mcp)\b|--target (?!git:)|--interactive|println\(/;

const GUIDE = "docs/guide.md";
const SHOP = join(import.meta.dirname, "fixtures/shop");
// The guide explores real code: a package that the CLI depends on, so it is already installed and pinned.
const COMMANDER = realpathSync(join(repository, "apps/cli/node_modules/commander"));

const textOf = (page) => readFileSync(join(repository, page), "utf8");
const fenced = (language) => new RegExp(`(?<=^\`\`\`${language}\\n)[\\s\\S]*?(?=^\`\`\`$)`, "gm");
const blocksOf = (page, language) => textOf(page).match(fenced(language)) ?? [];

function makeProjectFor(page) {
  const root = makeRepository({});
  cpSync(page === GUIDE ? COMMANDER : SHOP, root, { recursive: true });
  git(root, "add", "--all");
  git(root, "commit", "--message=Start");
  git(root, "tag", "v1.0");
  return root;
}

/** The command's words, as a shell would pass them. */
function wordsOf(line, cwd) {
  const script = `dowse() { printf '%s\\0' "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script], { cwd, encoding: "utf8" }).split("\0").slice(0, -1);
}

/** A newcomer starts with the README, so its commands go through the built program. The rest save its start-up. */
async function run(page, line, cwd) {
  if (page !== "README.md") return runCommand(wordsOf(line, cwd), cwd);
  const script = `dowse() { "${process.execPath}" "${DOWSE_BIN}" "$@" 2>&1; }; ${line}`;
  const { status, stdout } = spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" });
  return { status, screen: stdout };
}

async function parseOnly(line, cwd) {
  const argv = wordsOf(line, cwd);
  const disarm = (command) => command.action(() => {}).commands.forEach(disarm);
  const program = createProgram(argv);
  program.commands.forEach(disarm);
  await program.parseAsync(argv, { from: "user" });
}

const withoutIds = (text) => text.replace(/--(preview|search)-id \w+/g, "");
const commandsOf = (page) => blocksOf(page, "sh").flatMap((block) => block.match(/^dowse [^[\n]*$/gm) ?? []);

test.each(pages.filter((page) => commandsOf(page).length > 0))("the commands in %s work", async (page) => {
  const cwd = makeProjectFor(page);
  for (const line of commandsOf(page)) {
    if (ONLY_PARSED.test(line)) await expect(parseOnly(line, cwd), line).resolves.toBeUndefined();
    else {
      const { status, screen } = await run(page, line, cwd);
      expect(status, `${line}\n${screen}`).toBe(0);
    }
  }
});

test.each(pages.filter((page) => blocksOf(page, "console").length > 0))(
  "%s shows real output",
  async (page) => {
    const cwd = makeProjectFor(page);
    const blocks = [];
    for (const shown of blocksOf(page, "console")) {
      const outputs = [];
      for (const line of shown.match(/^\$ .*/gm))
        outputs.push(`${line}\n${(await run(page, line.slice(2), cwd)).screen}`);
      const printed = outputs.join("\n");
      blocks.push(withoutIds(printed) === withoutIds(shown) ? shown : printed);
    }
    const refreshed = textOf(page).replace(fenced("console"), () => blocks.shift());
    await expect(refreshed).toMatchFileSnapshot(join(repository, page));
  },
);

test("the guide names the version that its output comes from", () => {
  const { version } = JSON.parse(readFileSync(join(COMMANDER, "package.json"), "utf8"));
  expect(textOf(GUIDE)).toContain(`commander@${version}`);
});

test("the library's example finds its match", () => {
  const [example] = blocksOf("docs/library.md", "ts");
  const script = example
    .replace('"dowse"', JSON.stringify(pathToFileURL(join(repository, "dist/library.js"))))
    .replace('"path/to/project"', JSON.stringify(makeProjectFor("docs/library.md")));
  const args = ["--input-type=module", "--eval", `${script}; console.log(matches.length, complete);`];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe("1 true\n");
});

test.each([...pages, "CONTRIBUTING.md"])("the links in %s lead somewhere", (page) => {
  const text = textOf(page).replace(/^```[\s\S]*?^```$|`[^`\n]*`/gm, "");
  const broken = Array.from(text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).filter(
    ([, path, anchor]) => {
      const linked = readFileSync(path ? join(repository, page, "..", path) : join(repository, page), "utf8");
      const slugOf = (heading) =>
        heading
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-");
      return anchor && !(linked.match(/^#+ .*/gm) ?? []).map(slugOf).includes(anchor);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
