// Written by `npm run docs`.

export * from "@dowse/engine-ast-grep/entry";
export * from "@dowse/engine-builtin/entry";
export * from "@dowse/engine-ctags/entry";
export * from "@dowse/engine-git-grep/entry";
export * from "@dowse/engine-lsp/entry";
export * from "@dowse/engine-ripgrep/entry";
export * from "@dowse/engine-ugrep/entry";
