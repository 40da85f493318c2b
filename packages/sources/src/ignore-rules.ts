import { existsSync, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathsUpFrom, withSlashes } from "@dowse/base";
import ignore, { type Ignore } from "ignore";
import { gitFoldersOf, readSmallFile } from "./git-folders.ts";

/** Strongest first: a rule in a `.ignore` at any depth beats every `.gitignore`, as in ripgrep. */
export const IGNORE_FILES: readonly string[] = [".rgignore", ".ignore", ".gitignore"];
/** What marks the top of a repository, of git or of Jujutsu. The .gitignore files above it do not reach in. */
export const REPOSITORY_MARKS: readonly string[] = [".git", ".jj"];
const GITIGNORE = 2;
const REPOSITORY_EXCLUDES = 3;
const GLOBAL_EXCLUDES = 4;
/** The most patterns that one line's braces may stand for. */
const MAX_EXPANSIONS = 1_024;

interface RuleFile {
  strength: number;
  /** The length of the path prefix that its patterns are relative to. */
  baseLength: number;
  patterns: Ignore;
  /** Passes every path that a pattern matches. One test of it is far quicker than one of each pattern. */
  prefilter: RegExp;
  /** git reads this file too, and takes it to mean the same. */
  likeGit: boolean;
}

/** The ignore rules in force inside one folder. */
export class IgnoreRules {
  private constructor(
    /** Absolute, with `/` separators and a final one. */
    private readonly prefix: string,
    /** Strongest first, then deepest first. */
    private readonly files: readonly RuleFile[],
    private readonly inRepository: boolean,
    private readonly onOutsideInput: (path: string) => void,
  ) {}

  /**
   * The rules that `root` inherits, before its own files are read by `enter`. `onOutsideInput` hears of each path,
   * present or not, that the rules depend on and that watching the folders under `root` would not cover.
   */
  static above(root: string, onOutsideInput: (path: string) => void = () => {}): IgnoreRules {
    let rules = new IgnoreRules("", [], isInRepository(root), onOutsideInput);
    for (const folder of pathsUpFrom(root).slice(1).reverse()) {
      for (const name of IGNORE_FILES) onOutsideInput(join(folder, name));
      onOutsideInput(join(folder, ".git", "info", "exclude"));
      rules = rules.enter(folder);
    }
    const global = globalIgnoreFile();
    for (const path of [global, ...gitConfigFiles()]) onOutsideInput(path);
    const files = [...rules.files, ...readRuleFile(global, GLOBAL_EXCLUDES, root)];
    return new IgnoreRules(rules.prefix, files, rules.inRepository, onOutsideInput);
  }

  /** The rules inside a child folder, even one that these rules ignore. `has` spares looking for absent files. */
  enter(
    folder: string,
    has: (name: string) => boolean = (name) => existsSync(join(folder, name)),
  ): IgnoreRules {
    const prefix = prefixOf(folder);
    const own = IGNORE_FILES.flatMap((name, strength) => {
      if (!has(name)) return [];
      const path = join(folder, name);
      if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) this.onOutsideInput(path);
      return readRuleFile(path, strength, folder);
    });
    let inherited = this.files.map((file) => readmit(file, prefix));
    if (REPOSITORY_MARKS.some((mark) => has(mark))) {
      const excludes = join(gitFoldersOf(folder).common, "info", "exclude");
      this.onOutsideInput(excludes);
      own.push(...readRuleFile(excludes, REPOSITORY_EXCLUDES, folder));
      if (this.inRepository) {
        inherited = inherited.filter(
          ({ strength }) => strength !== GITIGNORE && strength !== REPOSITORY_EXCLUDES,
        );
      }
    }
    const files = [...own, ...inherited].sort((a, b) => a.strength - b.strength);
    return new IgnoreRules(prefix, files, this.inRepository, this.onOutsideInput);
  }

  /** Whether git, run in a repository, ignores just the same entries of this folder. */
  get likeGit(): boolean {
    return this.files.every(({ likeGit }) => likeGit);
  }

  /** "included" means that a `!` rule names it, which also stops it counting as hidden. */
  judge(name: string, isFolder: boolean): "ignored" | "included" | undefined {
    const path = this.prefix + asBytes(name) + (isFolder ? "/" : "");
    for (const { baseLength, patterns, prefilter } of this.files) {
      const relative = path.slice(baseLength);
      if (!prefilter.test(relative)) continue;
      const { ignored, unignored } = patterns.test(relative);
      if (ignored || unignored) return ignored ? "ignored" : "included";
    }
    return undefined;
  }
}

export function isInRepository(folder: string): boolean {
  return pathsUpFrom(folder).some((one) => REPOSITORY_MARKS.some((mark) => existsSync(join(one, mark))));
}

/** The user's `core.excludesFile`, or git's default for it. It may not exist. */
export function globalIgnoreFile(): string {
  for (const config of gitConfigFiles()) {
    const path = /^\s*excludesfile\s*=\s*"?([^"\r\n]*[^"\s])/im.exec(readSmallFile(config))?.[1];
    if (path) return resolve(homedir(), path.replace(/^~\/?/, ""));
  }
  return join(gitConfigFolder(), "ignore");
}

function gitConfigFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
}

function gitConfigFiles(): string[] {
  const chosen = process.env.GIT_CONFIG_GLOBAL;
  return chosen ? [chosen] : [join(homedir(), ".gitconfig"), join(gitConfigFolder(), "config")];
}

function readRuleFile(path: string, strength: number, base: string): RuleFile[] {
  const text = readSmallFile(path);
  const written = text.split(/\r?\n/).filter((line) => line !== "" && line[0] !== "#");
  if (written.length === 0) return [];
  const lines = written.flatMap(inGitSyntax);
  // git anchors global rules at the top of the repository, and ripgrep at the root.
  const anchorsDiffer =
    strength === GLOBAL_EXCLUDES &&
    written.some((line) => /\/./.test(line.replace(/^!?\*\*\//, ""))) &&
    !existsSync(join(base, ".git"));
  const likeGit =
    strength >= GITIGNORE &&
    !anchorsDiffer &&
    lines.join("\n") === written.map((line) => line.replace(/(?<!\\) +$/, "")).join("\n") &&
    !(strength === GITIGNORE && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  return [
    {
      strength,
      baseLength: prefixOf(base).length,
      patterns: newPatterns().add(lines.map(asBytes)),
      prefilter: new RegExp(lines.map((line) => looseRegex(asBytes(line))).join("|")),
      likeGit,
    },
  ];
}

/** Matches the end of any path that the pattern does. For a pattern with unusual syntax, it matches everything. */
function looseRegex(pattern: string): string {
  const glob = pattern.replace(/^!?\/?(\*\*\/)*|\/$/g, "");
  if (/[\\[\]]|\s$/.test(glob.replace(/\[\w+\]|\[(0-9|a-z|A-Z)+\]/g, "_"))) return "";
  const loose = glob
    .replace(/[$^.+(){}|]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\/?\*{2,}\/?|\*/g, ".*");
  return `${loose.startsWith(".*") ? loose.slice(2) : `(?:^|/)${loose}`}/?$`;
}

/** The patterns, in git's syntax, that mean what ripgrep takes a line to mean. Nearly always the line itself. */
function inGitSyntax(line: string): string[] {
  // To ripgrep any final white space is padding, an unclosed [ is literal, and so are \ and [ between brackets.
  const trimmed = line.endsWith("\\ ") ? line : line.trimEnd();
  const plain = trimmed.replace(/\\.|\[([!^]?.[^\]]*)\]|\[/g, (whole, members?: string) => {
    if (members !== undefined) return `[${members.replace(/[\\[]/g, "\\$&")}]`;
    return whole === "[" ? "\\[" : whole;
  });
  return expandBraces(plain, MAX_EXPANSIONS);
}

/** ripgrep reads `*.{a,b}` as two patterns, and drops a line whose braces do not pair. */
function expandBraces(line: string, room: number): string[] {
  const masked = line.replace(/\\.|\[[!^]?.[^\]]*\]/g, (literal) => "_".repeat(literal.length));
  const innermost = /\{[^{}]*\}/.exec(masked);
  if (!innermost) return /[{}]/.test(masked) ? [] : [line];
  const [start, end] = [innermost.index, innermost.index + innermost[0].length];
  const choices = (line.slice(start + 1, end - 1).match(/(?:\\.|\[[^\]]*\]|[^,])+/g) ?? [""]).slice(0, room);
  return choices.flatMap((choice) =>
    expandBraces(line.slice(0, start) + choice + line.slice(end), Math.floor(room / choices.length)),
  );
}

/** `ignore` condemns all that lies below an ignored folder. Once we are inside one, only direct matches count. */
function readmit(file: RuleFile, prefix: string): RuleFile {
  const path = prefix.slice(file.baseLength);
  if (path === "" || !file.patterns.ignores(path)) return file;
  const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
  return { ...file, patterns: newPatterns().add(file.patterns).add(exception), likeGit: false };
}

/**
 * In git and ripgrep `?` matches one byte. This gives each byte outside ASCII, and each line end, a private-use
 * character of its own, which no JavaScript regex takes for a space or the end of a line.
 */
function asBytes(text: string): string {
  return text.replace(/[^\t -~]+/g, (run) =>
    Array.from(Buffer.from(run), (byte) => String.fromCharCode(0xe000 + byte)).join(""),
  );
}

function newPatterns(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function prefixOf(folder: string): string {
  const path = asBytes(withSlashes(folder));
  return path.endsWith("/") ? path : `${path}/`;
}
