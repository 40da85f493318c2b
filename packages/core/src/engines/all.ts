// Every engine, one a line. An entry loads its engine when one of its jobs first comes up.

export { astGrep } from "@dowse/engine-ast-grep/entry";
export { builtin } from "@dowse/engine-builtin/entry";
export { ctags } from "@dowse/engine-ctags/entry";
export { gitGrep } from "@dowse/engine-git-grep/entry";
export { clangd, gopls, ty, typescript } from "@dowse/engine-lsp/entry";
export { ripgrep } from "@dowse/engine-ripgrep/entry";
export { ugrep } from "@dowse/engine-ugrep/entry";
