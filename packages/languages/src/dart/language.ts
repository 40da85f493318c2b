import type { Language } from "../language.ts";

export const dart: Language = {
  id: "dart",
  title: "Dart",
  interpreters: ["dart"],
  extensions: ["dart"],
  testFiles: ["*_test.dart"],
  grammar: { package: "@ast-grep/lang-dart", packVersion: "0.0.7" },
  patterns: {
    contexts: ["void f() {\n…\n;}", "…", "class C {\n…\n}"],
    blindSpot: {
      when: /^[\w$.]+\(.*\)$/s,
      message: "In Dart, a call matches only where it is a whole statement. A regex finds the others.",
    },
  },
};
