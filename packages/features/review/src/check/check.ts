import { DowseError, listed, tallyBy } from "@dowse/base";
import { excerpt, type Request, withheldFrom } from "@dowse/core";
import { checkSyntax, selectFiles, TypeCheckers } from "@dowse/core/planner";
import type { FileText, SyntaxFault, TypeFault } from "@dowse/engine";
import {
  codeView,
  compareFiles,
  languageOfFile,
  NOT_A_NOTEBOOK,
  type Source,
  type SourceFile,
  sourceFile,
} from "@dowse/sources";
import { contentAt } from "../contents.ts";
import { Committed } from "./committed.ts";
import type { CheckInput, CheckOutput } from "./operation.ts";

const STRING = /"(?:\\.|[^"\\])*"/g;

type Finding = CheckOutput["errors"][number];

type Fault = TypeFault & Partial<Pick<SyntaxFault, "start">>;

const BATCH_FILES = 128;
const EXCERPT_LENGTH = 160;
const OTHERS_NAMED = 10;

export async function runCheck({ path, newOnly }: CheckInput, request: Request): Promise<CheckOutput> {
  const { source, isFile } = request.access.locate(path);
  const found = await Committed.around(request, source, path);
  const git = found instanceof Committed ? found : undefined;
  const selected =
    path === undefined
      ? await changedFiles(request, source, found)
      : (await selectFiles(request, { path })).files;
  const paths = parsable(request, source, selected, isFile);
  const findings: Finding[] = [];
  const add = (file: FileText, faults: readonly Fault[], known: readonly string[], engine?: string): void => {
    for (const finding of findingsIn(file.text, faults, known)) {
      if (!newOnly || !finding.atHead)
        findings.push({ path: source.shown(file.path), ...finding, ...(engine && { engine }) });
    }
  };
  const typeCheck = new TypeCheck(request, source, git);
  const sound: FileText[] = [];
  const typesChecked: Record<string, number> = {};
  let filesChecked = 0;
  await request.report.untilDeadline(async () => {
    for (let done = 0; done < paths.length; done += BATCH_FILES) {
      request.progress("Checking syntax", done, paths.length);
      const texts = paths.slice(done, done + BATCH_FILES).flatMap((one) => read(request, source, one) ?? []);
      const { results, skipped } = await checkSyntax(texts, request);
      request.report.skip(source, skipped);
      const faulty = texts.filter((file) => results.has(file.path));
      const oldTexts = (await git?.textsAtHead(faulty.map((file) => file.path))) ?? [];
      const oldTextOf = new Map(oldTexts.map((old) => [old.path, old.text]));
      const edited = oldTexts.filter(
        (old) => !faulty.some((file) => file.path === old.path && file.text === old.text),
      );
      const { results: oldResults } = await checkSyntax(edited, request);
      for (const file of faulty) {
        const oldText = oldTextOf.get(file.path) ?? "";
        const oldFaults = (oldText === file.text ? results : oldResults).get(file.path) ?? [];
        add(file, results.get(file.path) ?? [], identities(oldFaults, oldText));
      }
      // The type errors of a file that does not parse would only be echoes.
      sound.push(...texts.filter((file) => !results.has(file.path) && typeCheck.covers(file)));
      filesChecked += texts.length - skipped.length;
    }
    for (const { file, engine, faults, atHead } of await typeCheck.errorsIn(sound)) {
      typesChecked[engine] = (typesChecked[engine] ?? 0) + 1;
      add(file, faults, atHead ? identities(atHead.faults, atHead.text) : [], engine);
    }
  });
  const [fresh, old] = [findings.filter(({ atHead }) => !atHead), findings.filter(({ atHead }) => atHead)];
  const errors = request.budget.fit([...fresh, ...old], JSON.stringify);
  return {
    ok: findings.length === 0,
    total: findings.length,
    atHead: old.length,
    filesChecked,
    ...(Object.keys(typesChecked).length > 0 && { typesChecked }),
    errors,
  };
}

async function changedFiles(
  request: Request,
  source: Source,
  git: Committed | DowseError,
): Promise<SourceFile[]> {
  if (git instanceof DowseError) {
    const hint = "Give a path: a file, or `.` for every file.";
    throw new DowseError(git.code, `Cannot tell which files have changed: ${git.message}`, hint);
  }
  const isWithheld = withheldFrom(request, source);
  const paths = (await git.changed()).filter((path) => !isWithheld(path));
  if (paths.length === 0)
    request.report.add("repository", "git reports no changed files. Give a path to check others.");
  return paths.map(sourceFile).sort(compareFiles);
}

/** Code that has no grammar makes the answer incomplete. Other files are only named, unless one was asked for. */
function parsable(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  isAskedFor: boolean,
): string[] {
  const others: string[] = [];
  const kept = files.filter(({ path }) => {
    const language = languageOfFile(source.root, { path });
    if (language?.grammar || language?.embeds) return true;
    const reason = language
      ? `dowse has no ${language.title} grammar`
      : "it is in no language that dowse knows";
    if (isAskedFor || (language && !language.prose)) request.report.skip(source, [{ path, reason }]);
    else others.push(source.shown(path));
    return false;
  });
  if (others.length > 0)
    request.report.add("left_out", `Not code, so not checked: ${listed(others, OTHERS_NAMED)}.`);
  return kept.map(({ path }) => path);
}

function read(request: Request, source: Source, path: string): FileText | undefined {
  const content = contentAt(source.absolute(path), request);
  if (!content) return undefined;
  const { text, problem = text ? NOT_A_NOTEBOOK : "it is binary" } = content;
  const code = text && codeView(path, text);
  if (code !== undefined) return { path, text: code };
  request.report.skip(source, [{ path, reason: problem }]);
  return undefined;
}

/** An error is the same one, wherever it has moved, if it says the same of the same code. */
function identities(faults: readonly Fault[], text: string): string[] {
  const lines = text.split("\n");
  return faults.map(({ line, column, message }) => `${message}\n${codeAt(lines, line, column)}`);
}

function codeAt(lines: readonly string[], line: number, column: number): string {
  return excerpt(lines[line - 1] ?? "", EXCERPT_LENGTH, column - 1).trim();
}

function findingsIn(
  text: string,
  faults: readonly Fault[],
  known: readonly string[],
): Omit<Finding, "path">[] {
  const lines = text.split("\n");
  const left = tallyBy(known, (identity) => identity);
  const wasThere = identities(faults, text).map((identity) => {
    const count = left.get(identity) ?? 0;
    left.set(identity, count - 1);
    return count > 0;
  });
  return faults.flatMap(({ line, column, message, start }, index) => {
    const atHead = wasThere[index] as boolean;
    // Errors nest, and two that start together are one to a reader.
    if (start !== undefined && faults[index + 1]?.start === start && wasThere[index + 1] === atHead)
      return [];
    return { line, column, message, excerpt: codeAt(lines, line, column), atHead };
  });
}

interface TypeErrors {
  file: FileText;
  engine: string;
  faults: TypeFault[];
  /** Absent if the file is new, or its errors at HEAD are not known. */
  atHead?: { text: string; faults: TypeFault[] } | undefined;
}

/** The part of a check that needs a language server. */
class TypeCheck {
  private readonly checkers: TypeCheckers;

  constructor(
    private readonly request: Request,
    source: Source,
    private readonly git: Committed | undefined,
  ) {
    this.checkers = new TypeCheckers(request, source, "some types were not checked");
  }

  covers({ path }: FileText): boolean {
    return this.checkers.mayRead(path);
  }

  /** An entry for each file that a language server got to. */
  async errorsIn(files: readonly FileText[]): Promise<TypeErrors[]> {
    const now = await this.check(files, []);
    const old = await this.atHead(now.filter(({ faults }) => faults.length > 0).map(({ file }) => file.path));
    return now.map((one) => ({ ...one, atHead: old.get(one.file.path) }));
  }

  /** An edit to one file can break another, so every changed file is put back. */
  private async atHead(paths: readonly string[]): Promise<Map<string, TypeErrors["atHead"]>> {
    const { git, checkers } = this;
    if (paths.length === 0 || !git) return new Map();
    // Not every server can import a file that is not on disk, and the error that follows would pass for an old one.
    if ((await git.vacated()).some((path) => checkers.mayRead(path))) return new Map();
    const changed = (await git.changed()).filter((path) => checkers.mayRead(path));
    const texts = await git.textsAtHead([...new Set([...paths, ...changed])]);
    const checked = await this.check(
      texts.filter(({ path }) => paths.includes(path)),
      texts.filter(({ path }) => changed.includes(path)),
    );
    return new Map(checked.map(({ file: { path, text }, faults }) => [path, { text, faults }]));
  }

  private async check(files: readonly FileText[], unsaved: readonly FileText[]): Promise<TypeErrors[]> {
    const answers = await this.checkers.ask(
      files,
      () => unsaved,
      (engine, job) => engine.checkTypes?.(job),
    );
    return files.flatMap((file) => {
      const found = answers.get(file.path);
      if (!found) return [];
      const faults = found.answer.map((fault) => ({ ...fault, message: this.shown(fault.message, file) }));
      return { file, engine: found.engine, faults };
    });
  }

  /** A type can be a string from any file that this one imports, secret or not. */
  private shown(message: string, { text }: FileText): string {
    const [firstLine = ""] = message.split("\n");
    if (this.request.access.allowSecrets) return firstLine;
    return firstLine.replace(STRING, (quoted) => (text.includes(quoted.slice(1, -1)) ? quoted : '"…"'));
  }
}
