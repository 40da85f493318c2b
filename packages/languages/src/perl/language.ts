import type { Language } from "../language.ts";

export const perl: Language = {
  id: "perl",
  title: "Perl",
  interpreters: ["perl"],
  extensions: ["pl", "pm", "t"],
  ctags: "Perl",
  testFiles: ["*.t"],
};
