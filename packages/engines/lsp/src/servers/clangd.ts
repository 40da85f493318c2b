import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findUpward, type ServerSpec } from "../server.ts";

interface CompileCommand {
  directory: string;
  file: string;
  arguments?: string[];
  command?: string;
}

const DATABASES = ["compile_commands.json", "build/compile_commands.json"];
/** The flags that bear on what code means. Others can load a plug-in, or write a file such as a module cache. */
const FLAG_WITH_VALUE =
  /^(-[IDUFx]|\/[ID]|-i(system|quote|dirafter|sysroot|nclude|macros)|--sysroot|-target|-arch)$/;
const WHOLE_FLAG =
  /^(-[IDUFx].|\/[ID].|-i(system|quote|dirafter|sysroot).|--(sysroot|target|driver-mode)=|[-/]-?std(lib)?[=:]|-m(32|64|arch=|cpu=|avx|sse)|-O\w?$|-(nostdinc(\+\+)?|pthread|ansi)$|-f(no-)?(exceptions|rtti|ms-extensions|(un)?signed-char|short-wchar|freestanding|char8_t|blocks|openmp)$)/;
const SHELL_WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/g;

export const clangd: ServerSpec = {
  program: "clangd",
  variable: "DOWSE_CLANGD_PATH",
  version: { args: ["--version"], banner: /clangd version (\d[\d.]*)/, leastMajor: 14 },
  // It could hold `--query-driver`, which runs the compiler that a project names.
  env: { CLANGD_FLAGS: undefined },
  launch(root, scratch) {
    copyDatabase(root, scratch);
    return {
      args: [
        `--compile-commands-dir=${scratch}`,
        // The index is written into the project, and a .clangd file can add any flag.
        "--background-index=false",
        "--enable-config=false",
        "--clang-tidy=false",
        "--use-dirty-headers",
        "--log=error",
      ],
    };
  },
  settingsFiles: /\/compile_commands\.json$/,
  isConfigured: (root) => findUpward(root, DATABASES) !== undefined,
  definitionMethod: "textDocument/definition",
  pushesDiagnostics: true,
  guessesAfterErrors: true,
  // In a template, or in a branch that the preprocessor left out, it offers whatever has the same name.
  confirmation: { method: "textDocument/symbolInfo", accepts: (symbols) => symbols.length > 0 },
  includeLine: /^\s*#\s*(include|import)/,
  maxOpenFiles: 8,
};

function copyDatabase(root: string, scratch: string): void {
  const original = findUpward(root, DATABASES);
  if (!original) return;
  const commands = (JSON.parse(readFileSync(original, "utf8")) as CompileCommand[]).map(
    (one): CompileCommand => {
      const [compiler = "cc", ...words] = one.arguments ?? splitCommand(one.command ?? "");
      const directory = resolve(dirname(original), one.directory);
      const file = resolve(directory, one.file);
      return { directory, file, arguments: [compiler, ...harmlessFlags(words), file] };
    },
  );
  writeFileSync(join(scratch, "compile_commands.json"), JSON.stringify(commands));
}

function harmlessFlags(words: readonly string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (FLAG_WITH_VALUE.test(word)) {
      const value = words[++index];
      // `@file` stands for the flags in that file.
      if (value && !value.startsWith("@")) kept.push(word, value);
    } else if (word.startsWith("-X")) index++;
    else if (WHOLE_FLAG.test(word)) kept.push(word);
  }
  return kept;
}

/** A backslash before anything but a quote, a space or another backslash is part of a Windows path. */
function splitCommand(command: string): string[] {
  return (command.match(SHELL_WORD) ?? []).map((word) =>
    word.replace(/\\(["'\\ ])|'([^']*)'|"/g, (_, escaped, quoted) => escaped ?? quoted ?? ""),
  );
}
