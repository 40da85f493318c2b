// ripgrep's flags that `dowse search` does not take, and the nearest thing to each.

const ADVICE: readonly [flags: string, advice: string][] = [
  ["-f --file", "Give each pattern with its own -e."],
  [
    "--pre --pre-glob -z --search-zip",
    "dowse runs no other program on files. Pipe its output to `dowse search QUERY -`.",
  ],
  ["--crlf", "Leave it out: CRLF line ends always work."],
  ["-E", "For an encoding, write --encoding. Extended regexes need no flag."],
  ["--engine --auto-hybrid-regex", "Leave it out: look-around and back-references always work."],
  ["--multiline-dotall", "Start the regex with (?s)."],
  ["--no-unicode --no-pcre2-unicode", "Use ASCII classes, such as [[:alnum:]]."],
  ["--null-data", "Use -U to match across lines."],
  ["--stop-on-nonmatch", "Use -m to limit the matches of each file."],
  [
    "-a --text --binary",
    "dowse never searches binary files. For UTF-16 with no byte-order mark, write --encoding utf-16le.",
  ],
  ["-L --follow", "Name the link as a path. For files with no match, write --files-without-match."],
  ["--iglob --glob-case-insensitive", "Use -g with both cases, as in '*.[jJ][sS]'."],
  ["-.", "Write --hidden."],
  ["--ignore-file --ignore-file-case-insensitive", "Use -g '!GLOB', or a .ignore file."],
  ["-d --max-depth", "Use -g with the depth spelled out, as in '/*/*'."],
  ["--max-filesize --one-file-system", "Leave files out with -g '!GLOB'."],
  [
    "--no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global --no-ignore-parent --no-ignore-vcs",
    "Use --no-ignore, which turns off every ignore rule.",
  ],
  ["--type-add --type-clear", "Use -g."],
  ["--type-list", "-t takes ripgrep's built-in names, and suggests close ones."],
  ["-b --byte-offset", "Use --column."],
  ["--color --colors -p --pretty", "Set NO_COLOR=1 or FORCE_COLOR=1."],
  [
    "--context-separator --field-context-separator --field-match-separator --path-separator --trim",
    "Use --json to lay out the results yourself.",
  ],
  ["--hostname-bin --hyperlink-format", "Use --vimgrep, whose places terminals and editors can open."],
  ["--include-zero", "Use --files-without-match."],
  ["--passthru", "Add -e '^', which matches every line."],
  ["-r --replace", "Folders are always searched to any depth. To replace, use `dowse replace --mode regex`."],
  [
    "--sort --sortr --sort-files",
    "Leave it out: results are always sorted by path, with source before tests.",
  ],
  ["--debug --trace --stats", "Use --explain."],
  ["--no-messages --no-ignore-messages", "Use -q."],
  ["--generate", "Use `dowse completions`."],
  ["--pcre2-version", "Use `dowse engines list`."],
  ["--max-columns-preview", "Use -M, which always shows the part around the match."],
  [
    "--dfa-size-limit --regex-size-limit --mmap -j --threads --block-buffered --line-buffered --no-config --no-require-git",
    "Leave it out: dowse needs no such setting.",
  ],
];

export const RIPGREP_FLAGS: Record<string, string> = Object.fromEntries(
  ADVICE.flatMap(([flags, advice]) => flags.split(" ").map((flag) => [flag, advice])),
);
