import { asName, type Respelling } from "../patch.ts";

export const javaRespellings: Respelling[] = [
  { find: /\bmodule(?<=\bimport\s+module)(?=\s+\w)/g },
  // A record pattern whose type has a qualifier.
  { find: /\b(?:\w+\.)+(?=[A-Z]\w*\((?:\)|[\w.<>?[\]]+[ (]))(?<=\b(?:case|instanceof)\s[^;:{}=]*)/g },
  { find: /\bfinal(?<=\bcase\s+final)\b/g },
  // Several patterns in one label.
  { find: /(?<=\bcase\s+)(?:[\w.]+ _,\s*)+/g },
  // An annotation on the dots of a variable argument.
  { find: /@[\w.]*\w(?=\s*\.\.\.)/g },
  // Since Java 25 statements may come before the call of another constructor.
  { find: /\b(?:super|this)(?=\s*\()/g, as: asName, atError: true },
];
