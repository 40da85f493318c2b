import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  findProgram,
  getOrInsert,
  type Host,
  inScratchFolder,
  type Program,
  type RunOptions,
  type RunResult,
  run,
  runFailure,
} from "@dowse/base";

const PROBE_TIMEOUT_MS = 10_000;

export function findAstGrepProgram(host: Host): Promise<Program> {
  return new AstGrepProgram(host).find();
}

/** The `ast-grep` command, looked for when it is first needed. */
export class AstGrepProgram {
  private found: Promise<Program> | undefined;
  private readonly known = new Map<string, Promise<boolean>>();

  constructor(private readonly host: Host) {}

  find(): Promise<Program> {
    this.found ??= findProgram(
      { variable: "DOWSE_AST_GREP_PATH", names: ["ast-grep", "sg"], examine },
      this.host,
    );
    return this.found;
  }

  async knows(language: string): Promise<boolean> {
    if (!(await this.find()).available) return false;
    const args = ["run", `--lang=${language}`, "--pattern=a", "--stdin"];
    return getOrInsert(this.known, language, async () => {
      const result = await this.run(args, { timeoutMs: PROBE_TIMEOUT_MS }).catch(() => undefined);
      // 2 is a usage error. Any complaint about the pattern shows that the language was accepted.
      return (result?.exitCode ?? 2) !== 2;
    });
  }

  async run(args: string[], options: RunOptions, files: Record<string, string> = {}): Promise<RunResult> {
    return runApart(((await this.find()) as { path: string }).path, args, options, files);
  }
}

/** Runs in a folder that holds only `files`, so that no project's `sgconfig.yml` or ignore file has a say. */
async function runApart(
  path: string,
  args: string[],
  options: RunOptions,
  files: Record<string, string>,
): Promise<RunResult> {
  return inScratchFolder("ast-grep", async (cwd) => {
    for (const [name, text] of Object.entries({ ...files, "sgconfig.yml": "ruleDirs: []\n" })) {
      writeFileSync(join(cwd, name), text);
    }
    return run(path, args, { ...options, cwd, env: { NO_COLOR: "1" } });
  });
}

async function examine(path: string): Promise<{ version: string }> {
  // On Linux `sg` is usually the program that switches groups.
  const banner = await run(path, ["--version"], { timeoutMs: PROBE_TIMEOUT_MS });
  const version = /^ast-grep (\S+)/.exec(banner.stdout.toString())?.[1];
  if (!version) throw banner.signal ? runFailure("it", banner) : new Error("it is not ast-grep");
  const rule = JSON.stringify({ id: "probe", language: "javascript", rule: { pattern: "f($A)" } });
  const args = ["scan", "--rule=rule.yml", "--json=stream", "a.js"];
  const files = { "rule.yml": rule, "a.js": "f(1)" };
  const trial = await runApart(path, args, { timeoutMs: PROBE_TIMEOUT_MS }, files);
  if (!trial.stdout.includes('"text":"f(1)"')) throw runFailure("it missed a trial match, and", trial);
  return { version };
}
