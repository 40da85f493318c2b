// The version that dowse chooses for every direct dependency of each FOLDER, asked from the member that has it,
// against the one that the ecosystem's own tool reports. Those tools must be on PATH.
import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { createDowse } from "@dowse/library";
import { scratchFolder } from "../measure.ts";
import { LOCAL, PACKAGE_MANAGERS, type Resolved } from "../oracles/package-managers.ts";

const env = { ...process.env, DOWSE_CACHE_DIR: scratchFolder(), DOWSE_INDEX: "off" };

/** Offline, a package that is not installed fails, with an error that names the version. */
async function chosenFor({ member, target }: Resolved): Promise<string> {
  const dowse = createDowse({ root: member, env, offline: true });
  const input = { target, limit: 1 };
  const said = await dowse.listFiles(input).then(
    (found) => {
      const { target: pinned, targetOrigin } = found as { target?: string; targetOrigin?: string };
      return targetOrigin?.startsWith("the folder") ? LOCAL : String(pinned);
    },
    (error: Error) => error.message,
  );
  await dowse.close();
  return /^\S+@(\S+)/.exec(said)?.[1] ?? said;
}

for (const folder of process.argv.slice(2).map((path) => realpathSync(path))) {
  for (const [file, resolve] of Object.entries(PACKAGE_MANAGERS)) {
    if (!existsSync(join(folder, file))) continue;
    const expected = resolve(folder);
    let equal = 0;
    for (const one of expected) {
      const chosen = await chosenFor(one);
      if (chosen === one.version) equal++;
      else
        console.log(
          `  MISMATCH ${one.target} in ${relative(folder, one.member) || "."}: ${chosen}, not ${one.version}`,
        );
    }
    const members = new Set(expected.map(({ member }) => member)).size;
    console.log(`${folder} (${file}): ${equal} of ${expected.length} equal, in ${members} members`);
    if (equal < expected.length || equal === 0) process.exitCode = 1;
  }
}
