import type { Language } from "../language.ts";

export const r: Language = {
  id: "r",
  title: "R",
  interpreters: ["Rscript"],
  extensions: ["r"],
  ctags: "R",
  testFiles: ["test{-,_}*.{r,R}"],
};
