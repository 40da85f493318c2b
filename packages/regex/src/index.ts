export { toPcre2, toRipgrep } from "./for-programs.ts";
export { invalidBytesMatter } from "./invalid-bytes.ts";
export { textJobsOf } from "./line-finder.ts";
export { collectLeads, countInFiles, type Leads, matchFiles } from "./match-files.ts";
export { Matcher } from "./matcher.ts";
export { compileRegex, escapeRegex, type QueryOptions, type Regex, regexOf } from "./regex.ts";
export type { CharSet, RegexNode } from "./syntax.ts";
export { isTame } from "./tame.ts";
export { RegexTooSlow } from "./watchdog.ts";
