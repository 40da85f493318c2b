import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export type Files = Record<string, string | Uint8Array>;

/** A real folder holding these files, removed after the test file has run. */
export function makeTree(files: Files = {}): string {
  const root = mkdtempSync(join(process.env.DOWSE_TEST_SCRATCH ?? tmpdir(), "tree-"));
  writeFiles(root, files);
  return root;
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A real repository on `main`, with these files in its first commit. */
export function makeRepository(files: Files): string {
  const root = makeTree(files);
  git(root, "init", "--quiet", "--initial-branch=main");
  appendFileSync(join(root, ".git/config"), "[user]\n\tname = Test\n\temail = test@example.invalid\n");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--allow-empty", "--message=First commit");
  return root;
}

export function git(root: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
}

/** An executable Node script, to stand for a wrong or broken program. Returns its path. */
export function makeProgram(name: string, source: string): string {
  const path = join(makeTree(), name);
  writeFileSync(path, `#!${process.execPath}\n${source}\n`, { mode: 0o755 });
  return path;
}

/** The same text as different editors would save it. */
export function savedForms(text: string): Record<string, Buffer> {
  const crlf = text.replaceAll("\n", "\r\n");
  return {
    utf8: Buffer.from(text),
    bom: Buffer.from(`\ufeff${text}`),
    crlf: Buffer.from(crlf),
    utf16le: Buffer.from(`\ufeff${crlf}`, "utf16le"),
    utf16be: Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    cr: Buffer.from(text.replaceAll("\n", "\r")),
  };
}

export function commit(root: string, message: string, files: Files = {}, date?: string): string {
  writeFiles(root, files);
  git(root, "add", "--all");
  const env = { ...process.env, ...(date && { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }) };
  execFileSync("git", ["commit", "--quiet", "--allow-empty", "--message", message], { cwd: root, env });
  return git(root, "rev-parse", "HEAD");
}

export function numbered(count: number, word: string): string {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}
