import { DowseError, messageOf } from "@dowse/base";
import picomatch from "picomatch";

/** One regex for whole strings that match any of the globs. */
export function globsToRegex(globs: readonly string[]): RegExp {
  const sources = globs.map((glob) => {
    // picomatch would read these as regex syntax, but they are ordinary in names: `app/(shop)/+page.ts`.
    const escaped = glob.replace(/\\.|[()|+"]/g, (found) => (found.length === 1 ? `\\${found}` : found));
    try {
      const options = {
        dot: true,
        noextglob: true,
        nonegate: true,
        strictBrackets: true,
        posix: true,
        debug: true,
      };
      return picomatch.makeRe(escaped, { ...options, strictSlashes: true, windows: false }).source;
    } catch (error) {
      const hint = "A glob looks like *.ts, src/**/*.{js,jsx} or !*.test.ts.";
      throw new DowseError("bad_input", `Invalid glob ${glob}: ${messageOf(error)}`, hint);
    }
  });
  return new RegExp(sources.join("|") || "(?!)", "s");
}
