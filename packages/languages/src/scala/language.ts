import type { Language } from "../language.ts";

export const scala: Language = {
  id: "scala",
  title: "Scala",
  interpreters: ["scala", "scala-cli"],
  extensions: ["scala", "sc", "sbt"],
  testFiles: ["*{Test,Spec,Suite}.scala"],
  grammar: { package: "@ast-grep/lang-scala", packVersion: "0.0.7" },
  patterns: {
    contexts: ["…", "x match {\n…\n}"],
  },
};
