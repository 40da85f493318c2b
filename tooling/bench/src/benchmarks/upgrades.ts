// The lines that the default preview of an upgrade names, against those that a compiler or the tests reject once it is
// made. Each FOLDER is a project with an `upgrade.json`; fixtures/upgrades holds some.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { scratchFolder, timedDowse } from "../measure.ts";

interface Upgrade {
  target: string;
  from: string;
  to: string;
  /** Commands that install a version, which stands in them as VERSION. */
  install: string[];
  /** A command that passes with the old version, and names each line that fails with the new. */
  check: string;
}

const LEAST_SHARE = 0.9;
const MOST_TOKENS = 1_500;
/** As compilers and Python's tracebacks give a place. */
const FAILING_LINE = /([\w./-]+\.\w+)(?::|\(|", line )(\d+)/g;
const NAMED_LINES = /^ {4}(\S+?):(\d+(?:, \d+)*)/gm;

function measure(folder: string): void {
  const { target, from, to, install, check } = JSON.parse(
    readFileSync(join(folder, "upgrade.json"), "utf8"),
  ) as Upgrade;
  const project = scratchFolder();
  cpSync(folder, project, { recursive: true });
  const execute = (command: string) => {
    const [program = "", ...args] = command.split(" ");
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: project, encoding: "utf8" });
    return { passed: status === 0, said: `${stdout}${stderr}` };
  };
  const mustPass = (command: string): void => {
    const { passed, said } = execute(command);
    if (!passed) throw new Error(`${command} failed in ${folder}: ${said}`);
  };

  for (const command of install) mustPass(command.replaceAll("VERSION", from));
  mustPass(check);
  const env = { DOWSE_CACHE_DIR: scratchFolder() };
  const preview = timedDowse(["diff", `..${to}`, "--target", target], project, env).value.toString();
  for (const command of install) mustPass(command.replaceAll("VERSION", to));

  const broken = new Set(
    [...execute(check).said.matchAll(FAILING_LINE)]
      .map(([, path = "", line]) => ({ path: relative(project, resolve(project, path)), line }))
      .filter(({ path }) => !path.startsWith("..") && existsSync(join(folder, path)))
      .map(({ path, line }) => `${path}:${line}`),
  );
  const named = [...preview.matchAll(NAMED_LINES)].flatMap(
    ([, path, lines = ""]) => lines.match(/\d+/g)?.map((line) => `${path}:${line}`) ?? [],
  );
  const missed = [...broken].filter((place) => !named.includes(place));
  const others = [...new Set(named)].filter((place) => !broken.has(place));
  const tokens = countTokens(preview);
  console.log(
    `${basename(folder)} ${from}..${to}: ${broken.size - missed.length} of ${broken.size} lines, ${others.length} others, ${tokens} tokens`,
  );
  if (process.env.VERBOSE)
    console.log(`${preview}  missed: ${missed.join(" ")}\n  others: ${others.join(" ")}\n`);
  if (!((broken.size - missed.length) / broken.size >= LEAST_SHARE) || tokens >= MOST_TOKENS)
    process.exitCode = 1;
}

for (const folder of process.argv.slice(2)) measure(resolve(folder));
