// `npm run bench -- NAME [options]` runs benchmarks/NAME.ts.
import { readdirSync } from "node:fs";
import { scratchFolder } from "./measure.ts";

// Most benchmarks measure one process, so only those of the background process turn it on. It ends with this folder.
process.env.DOWSE_DAEMON ??= "off";
process.env.DOWSE_LANGUAGE_SERVERS ??= "off";
process.env.DOWSE_TEST_SCRATCH = scratchFolder();
process.env.DOWSE_RUNTIME_DIR = scratchFolder();

const names = readdirSync(new URL("benchmarks", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const [name = ""] = process.argv.splice(2, 1);
if (names.includes(name)) await import(`./benchmarks/${name}.ts`);
else {
  console.error(`Usage: npm run bench -- NAME [options], where NAME is one of: ${names.join(", ")}`);
  process.exitCode = 2;
}
