import { blank, closingBracket, type Respelling } from "../patch.ts";

export const csharpRespellings: Respelling[] = [
  // The members of an extension block are read as those of the class around it, by whose name they can be called.
  {
    find: /\bextension(?<=(?:^|[{};])\s*extension)\s*(?:<[^(){};]*>\s*)?\([^{};]*\)\s*(?:where\b[^{};]*)?\{/gm,
    as(head, at, text) {
      const end = closingBracket(text, at + head.length - 1);
      return end === undefined
        ? []
        : [
            { at, text: blank(head) },
            { at: end, text: " " },
          ];
    },
  },
  // Assignment through `?.`.
  { find: /\?(?=(?:\??\.\w+|\??\[[^[\]\n]*\])+\s*(?:[-+*/%|&^]|\?\?)?=(?![=>]))/g },
  { find: /\ballows\s+ref(?=\s+struct\b)/g },
  { find: /\bparams(?=\s+[\w.]+<[^()[\]]*>\s+\w)/g },
  { find: /=(?<=\boperator\s*(?:checked\s*)?(?:[-+*/%|&^]|<<|>>>?)=)/g },
  // A modifier on a lambda's parameter that has no type.
  { find: /\b(?:out|ref|in|scoped)(?=\s+\w+\s*(?:,[^()]*)?\)\s*=>)/g },
  { find: /\[\](?<=(?:[=(,:?]|=>|\breturn)\s*\[\])(?<!\w\?\[\])/g, as: "__" },
  // A cast to a pointer that is then followed.
  { find: /\*(?=\(\w+\s*\*+\))/g, as: "-" },
  // A collection expression as the first branch of a conditional.
  {
    find: /\[(?<=\s\?\s+\[)[^[\]\n]+\](?=\s*:)/g,
    as: (list) => `(${list.slice(1, -1).replaceAll("..", "  ")})`,
  },
  // The directives of a file that is run by itself.
  { find: /^#:.*/gm },
  // An `#if` around part of an expression or a declaration.
  {
    find: /^[ \t]*#if\b.*\n(?:(?![ \t]*#(?:if|endif)\b).*\n)*[ \t]*#endif\b/gm,
    as: (region) => region.replace(/^[ \t]*#.*/gm, blank),
    atError: true,
  },
];
