import type { Language } from "../language.ts";

export const erlang: Language = {
  id: "erlang",
  title: "Erlang",
  interpreters: ["escript"],
  extensions: ["erl", "hrl"],
  ctags: "Erlang",
  testFiles: ["*_{SUITE,tests}.erl"],
};
