// The one regex dialect, which is ripgrep's with look-around and back-references. It parses a pattern, translates it
// for each engine, finds the text that any match must hold, and matches in process. Every engine then gives the same
// result, and no pattern can run without bound.

export { isBacktrackSafe } from "./analysis.ts";
export { toPcre2, toRipgrep } from "./for-programs.ts";
export { invalidBytesMatter } from "./invalid-bytes.ts";
export { textJobsOf } from "./line-finder.ts";
export { collectLeads, countInFiles, type Leads, matchFiles } from "./match-files.ts";
export { Matcher } from "./matcher.ts";
export { compileRegex, escapeRegex, type QueryOptions, type Regex, regexOf } from "./regex.ts";
export type { CharSet, RegexNode } from "./syntax.ts";
export { RegexTooSlow } from "./watchdog.ts";
