import type { Language } from "../language.ts";

export const elixir: Language = {
  id: "elixir",
  title: "Elixir",
  interpreters: ["elixir"],
  extensions: ["ex", "exs"],
  testFiles: ["*_test.exs"],
  grammar: { package: "@ast-grep/lang-elixir", packVersion: "0.0.7" },
  patterns: {
    sigils: ["µ"],
  },
};
