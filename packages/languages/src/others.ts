// Languages that are known only well enough to outline them.
import type { Language } from "./language.ts";

function outlined(ctags: string, extensions: string, more: Partial<Language> = {}): Language {
  return {
    id: ctags.toLowerCase(),
    title: ctags,
    extensions: extensions.split(" "),
    ctags,
    outlineOnly: true,
    ...more,
  };
}

export const others: readonly Language[] = [
  outlined("Ada", "adb ads"),
  outlined("Awk", "awk", { interpreters: ["awk", "gawk"] }),
  outlined("Clojure", "clj cljs cljc"),
  outlined("CMake", "cmake", { fileNames: ["CMakeLists.txt"] }),
  outlined("Cobol", "cbl cob", { title: "COBOL" }),
  outlined("Elm", "elm"),
  outlined("EmacsLisp", "el", { id: "elisp", title: "Emacs Lisp" }),
  outlined("Fortran", "f for f77 f90 f95 f03 f08"),
  outlined("Haxe", "hx"),
  outlined("Julia", "jl", { interpreters: ["julia"] }),
  outlined("Lisp", "lisp lsp"),
  outlined("Make", "mk mak", { interpreters: ["make"], fileNames: ["Makefile", "makefile", "GNUmakefile"] }),
  outlined("ObjectiveC", "m mm", { id: "objc", title: "Objective-C" }),
  outlined("OCaml", "ml mli"),
  outlined("Pascal", "pas"),
  outlined("PowerShell", "ps1 psm1", { interpreters: ["pwsh"] }),
  outlined("Scheme", "scm rkt"),
  outlined("SystemVerilog", "sv svh v", { id: "verilog", title: "Verilog" }),
  outlined("Tcl", "tcl", { interpreters: ["tclsh", "wish", "expect"] }),
  outlined("VHDL", "vhd vhdl"),
  outlined("Vim", "vim", { title: "Vim script" }),
  { id: "less", title: "Less", extensions: ["less"], outlineOnly: true, outlinedAs: "scss" },
];
