import { closingBracket, type Respelling } from "../patch.ts";

const NAMED_TYPE = /^\**[A-Za-z_][\w.]*$/;
const TYPE_LITERAL = /^\**(?:\[|map\[|(?:chan|func|struct|interface)\b)/;

export const goRespellings: Respelling[] = [
  // Since Go 1.26 `new` also takes an expression.
  {
    find: /(?<![\w.])new(?=\()/g,
    as(name, at, text) {
      const argument = text.slice(at + 4, closingBracket(text, at + 3) ?? at).trim();
      const hasValue =
        /(?<!\b(?:struct|interface)\s*)\{|\)$/.test(argument) && !/^func\b[^{]*$/.test(argument);
      return NAMED_TYPE.test(argument) || (TYPE_LITERAL.test(argument) && !hasValue) ? name : "neW";
    },
  },
  // A function of the program's own that is called `make`.
  { find: /(?<![\w.])make(?=\((?:\d|"|\w+\.\.\.|\w+ ?[-+/(]))(?<!func make)(?!\(chan\b)/g, as: "makE" },
  // The type parameters of a method.
  { find: /\[(?<=^func \([^()\n]*\) \w+\[)(?:[^[\]\n]|\[[^[\]\n]*\])+\](?=\()/gm },
];
