// Several servers and the CLI on one changing repository, with every answer checked against a plain scan.
import { execFile } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Daemons } from "./daemons.ts";
import { DOWSE_BIN, type Server, startServer } from "./front-ends.ts";
import { type Footprint, footprintOf } from "./processes.ts";
import { type Files, git, makeRepository, writeFiles } from "./tree.ts";

export interface SoakPlan {
  servers: number;
  files: number;
  burstFiles: number;
  /** A burst comes in this round, and again after each so many; its files go two rounds later. */
  burstEvery: number;
  /** The background process is killed in about one round of so many, at any moment. Without it, none is used. */
  killEvery?: number | undefined;
  goesOn(round: number): boolean;
}

export interface SoakResult {
  rounds: number;
  answers: number;
  kills: number;
  faults: string[];
  /** For each round with no burst on disk, one for each server. */
  footprints: Footprint[][];
}

interface Reply {
  complete: boolean;
  warnings: string[];
  [list: string]: unknown;
}

/** One question, as a tool call and as a command, and the lines that answer it. */
interface Question {
  tool: string;
  input: Record<string, unknown>;
  command: string[];
  list: string;
  holds(line: string): boolean;
}

const NAMES = 200;
const nameOf = (number: number): string => `step${number % NAMES}x`;
const definition = (name: string, callee: string): string =>
  `function ${name}(input) {\n  return ${callee}(input);\n}\n`;

function questionsAbout(name: string): Question[] {
  const pattern = `return ${name}($A)`;
  return [
    {
      tool: "search",
      input: { query: name },
      command: ["search", name],
      list: "matches",
      holds: (line) => line.includes(name),
    },
    {
      tool: "search",
      input: { query: pattern, type: "ast" },
      command: ["search", "--type=ast", pattern],
      list: "matches",
      holds: (line) => line.includes(`return ${name}(`),
    },
    {
      tool: "find_symbols",
      input: { name, exactMatch: true },
      command: ["symbols", "--exact-match", name],
      list: "symbols",
      holds: (line) => line.startsWith(`function ${name}(`),
    },
  ];
}

export async function soak(plan: SoakPlan, seed: number): Promise<SoakResult> {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 50_000 });
  let drawn = 0;
  const draw = (below: number): number => (numbers[drawn++ % numbers.length] as number) % below;
  const pathOf = (number: number): string => `src/part${number % 40}/file${number}.js`;
  const someCode = (): string => definition(nameOf(draw(NAMES)), nameOf(draw(NAMES)));
  const filesOf = (count: number, make: (number: number) => [string, string]): Files =>
    Object.fromEntries(Array.from({ length: count }, (_, number) => make(number)));

  const root = makeRepository(filesOf(plan.files, (number) => [pathOf(number), someCode()]));
  git(root, "branch", "other");
  const daemons = new Daemons();
  const env = { ...daemons.env, DOWSE_DAEMON: plan.killEvery ? "on" : "off" };
  let roundMs = 1;
  const servers = await Promise.all(Array.from({ length: plan.servers }, () => startServer([root], { env })));
  const result: SoakResult = { rounds: 0, answers: 0, kills: 0, faults: [], footprints: [] };

  const edit = (name: string): void => {
    const path = pathOf(draw(plan.files));
    const absolute = join(root, path);
    const kind = existsSync(absolute) ? draw(5) : 0;
    if (kind === 0) writeFiles(root, { [path]: definition(name, name) });
    if (kind === 1) appendFileSync(absolute, definition(nameOf(draw(NAMES)), name));
    if (kind === 2) rmSync(absolute);
    if (kind === 3) renameSync(absolute, absolute.replace(/\d+\.js$/, `${draw(plan.files)}.js`));
    if (kind === 4) {
      // As editors save.
      writeFiles(root, { [`${path}~`]: someCode() + definition(name, nameOf(draw(NAMES))) });
      renameSync(`${absolute}~`, absolute);
    }
  };

  try {
    for (let round = 1; plan.goesOn(round); result.rounds = round++) {
      const name = nameOf(draw(NAMES));
      if (round % plan.burstEvery === 0) {
        const code = (number: number): string =>
          number % 500 === 0 ? definition(name, name) : `const filler${number} = ${round};\n`;
        writeFiles(
          root,
          filesOf(plan.burstFiles, (number) => [`burst/part${number % 30}/file${number}.js`, code(number)]),
        );
      } else if (round % plan.burstEvery === 2) rmSync(join(root, "burst"), { recursive: true, force: true });
      if (round % 4 === 0) {
        git(root, "add", "--all", "src");
        git(root, "commit", "--quiet", "--allow-empty", `--message=Round ${round}`);
        git(root, "checkout", "--quiet", round % 8 === 0 ? "main" : "other");
      }
      for (let edits = 1 + draw(6); edits > 0; edits--) edit(name);

      const victim = plan.killEvery && round > 1 && draw(plan.killEvery) === 0 && (await daemons.of(root));
      const killing = victim && sleep(draw(roundMs)).then(() => daemons.kill(victim));
      const began = performance.now();
      const questions = questionsAbout(name);
      const byCommand = questions[round % questions.length] as Question;
      const asked = [
        ...servers.flatMap((server) => questions.map((one) => ({ one, reply: askServer(server, one) }))),
        { one: byCommand, reply: askCommand(root, env, byCommand) },
      ];
      const replies = await Promise.all(asked.map(({ reply }) => reply));
      if (killing) {
        await killing;
        result.kills++;
        // The kill may have come after the last call, and the next round may want another process to kill.
        await askCommand(root, env, byCommand);
      } else roundMs = Math.ceil(performance.now() - began);
      const lines = linesHolding(root, name);
      for (const [index, { one }] of asked.entries()) {
        const fault = faultIn(replies[index] as Reply, one, lines);
        if (fault) result.faults.push(`Round ${round}, ${one.command.join(" ")}: ${fault}`);
      }
      result.answers += asked.length;
      if (process.platform === "linux" && !existsSync(join(root, "burst")))
        result.footprints.push(servers.map(({ pid }) => footprintOf(pid)));
    }
    return result;
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    const left = await daemons.stop();
    if (left.length > 0) result.faults.push(`Left running: ${left.join(", ")}`);
  }
}

function askServer(server: Server, { tool, input }: Question): Promise<Reply> {
  return server.json(tool, { ...input, limit: 1000 }) as Promise<Reply>;
}

function askCommand(cwd: string, env: Record<string, string>, { command }: Question): Promise<Reply> {
  const args = [DOWSE_BIN, ...command, "--json", "--limit=1000"];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, env: { ...process.env, ...env } }, (_error, stdout, stderr) =>
      resolve(stdout ? JSON.parse(stdout) : { complete: false, warnings: [stderr] }),
    );
  });
}

/** The plain scan: by `path:line`, each line that holds the name. */
function linesHolding(root: string, name: string): Map<string, string> {
  const lines = new Map<string, string>();
  for (const folder of ["src", "burst"].filter((one) => existsSync(join(root, one)))) {
    for (const file of readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })) {
      if (!file.endsWith(".js")) continue;
      for (const [index, line] of readFileSync(join(root, folder, file), "utf8")
        .split("\n")
        .entries())
        if (line.includes(name)) lines.set(`${folder}/${file.replaceAll("\\", "/")}:${index + 1}`, line);
    }
  }
  return lines;
}

function faultIn(reply: Reply, { list, holds }: Question, lines: Map<string, string>): string | undefined {
  if (!reply.complete) return `not complete: ${JSON.stringify(reply.warnings ?? reply)}`;
  const expected = [...lines].flatMap(([place, line]) => (holds(line) ? place : []));
  const given = (reply[list] as { path: string; line: number }[]).map(({ path, line }) => `${path}:${line}`);
  const [missing, extra] = [
    expected.filter((place) => !given.includes(place)),
    given.filter((place) => !expected.includes(place)),
  ];
  const isRight = missing.length + extra.length === 0 && given.length === expected.length;
  return isRight ? undefined : `missing [${missing}], extra [${extra}]`;
}
