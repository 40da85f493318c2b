// Commits two versions of a package, then weighs `dowse diff` against `git diff` and checks that it names every
// changed function. Python's `ast` and the TypeScript compiler say which those are.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import ts from "typescript-5";
import { percent, required, scratchFolder, timedDowse, timedProcess } from "../measure.ts";
import { commitReleases } from "../releases.ts";

type Functions = [qualifiedName: string, source: string][];

interface ReportedFile {
  path: string;
  oldPath?: string;
  status: string;
  note?: string;
  symbols?: { name: string; container?: string }[];
}

const PYTHON_FUNCTIONS = `
import ast, json, sys
def walk(node, prefix):
    for child in ast.iter_child_nodes(node):
        named = isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        if named and not isinstance(child, ast.ClassDef):
            yield prefix + child.name, ast.dump(child)
        yield from walk(child, prefix + child.name + "." if named else prefix)
print(json.dumps([list(walk(ast.parse(open(path, "rb").read()), "")) for path in json.load(sys.stdin)]))`;

const { values } = parseArgs({ options: { before: { type: "string" }, after: { type: "string" } } });
const [before, after] = [required(values.before, "--before"), required(values.after, "--after")];
const root = commitReleases([before, after]);

const env = { DOWSE_CACHE_DIR: scratchFolder() };
const dowse = (...flags: string[]) => timedDowse(["diff", "HEAD~1..HEAD", ...flags], root, env);
const report = JSON.parse(String(dowse("--json").value)) as {
  files: ReportedFile[];
  added: number;
  removed: number;
};
const tokens = (text: Buffer): number => countTokens(String(text), { disallowedSpecial: new Set() });
const ours = tokens(dowse().value);
const theirs = tokens(timedProcess("git", ["diff", "HEAD~1..HEAD"], root).value);

const sources = report.files.filter(
  ({ path, note }) => /\.(py|[cm]?[jt]sx?)$/.test(path) && !/generated|vendored|build/.test(note ?? ""),
);
const olds = functionsOf(
  sources.map((file) => file.status !== "added" && join(before, file.oldPath ?? file.path)),
);
const news = functionsOf(sources.map((file) => file.status !== "deleted" && join(after, file.path)));
const changed = sources.flatMap((file, index) => {
  const [old, now] = [olds[index], news[index]].map(
    (functions = []) => new Set(functions.map((one) => one.join("\0"))),
  ) as [Set<string>, Set<string>];
  const names = [...old, ...now]
    .filter((one) => !old.has(one) || !now.has(one))
    .map((one) => one.split("\0")[0]);
  const reported = new Set(
    file.symbols?.map(({ container, name }) => (container ? `${container}.${name}` : name)),
  );
  return [...new Set(names)].map((name = "") => ({
    id: `${file.path}#${name}`,
    isReported: reported.has(name),
  }));
});
const missed = changed.filter(({ isReported }) => !isReported);

console.log(`${report.files.length} files, ${report.added + report.removed} lines`);
console.log(`${ours} tokens against ${theirs} for git diff: ${percent(ours, theirs)}`);
console.log(`${changed.length - missed.length} of ${changed.length} changed functions reported`);
for (const { id } of missed) console.log(`  MISSED ${id}`);
if (missed.length > 0) process.exitCode = 1;

function functionsOf(paths: (string | false)[]): Functions[] {
  const python = paths.filter((path) => String(path).endsWith(".py"));
  const options = { input: JSON.stringify(python), maxBuffer: 2 ** 30 };
  const parsed: Functions[] = JSON.parse(String(execFileSync("python3", ["-c", PYTHON_FUNCTIONS], options)));
  return paths.map((path) =>
    !path ? [] : path.endsWith(".py") ? (parsed[python.indexOf(path)] ?? []) : scriptFunctions(path),
  );
}

/** Declared functions, the members of classes, and variables and fields that hold a function. */
function scriptFunctions(path: string): Functions {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const found: Functions = [];
  const visit = (node: ts.Node, prefix: string): void => {
    const name = ts.isConstructorDeclaration(node)
      ? "constructor"
      : (node as ts.NamedDeclaration).name?.getText();
    const holder =
      ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) ? node.initializer : undefined;
    const isFunction =
      ts.isFunctionDeclaration(node) ||
      (ts.isFunctionLike(node) && ts.isClassLike(node.parent)) ||
      ts.isFunctionLike(holder);
    if (name && isFunction) found.push([prefix + name, node.getText()]);
    const isScope = ts.isClassDeclaration(node) || ts.isModuleDeclaration(node);
    if (!ts.isFunctionLike(node) && !ts.isClassExpression(node))
      ts.forEachChild(node, (child) => visit(child, isScope ? `${prefix}${name}.` : prefix));
  };
  visit(file, "");
  return found;
}
