import type { Respelling } from "../patch.ts";

export const pythonRespellings: Respelling[] = [
  // The default of a type parameter is read as one more parameter.
  {
    find: /\[(?<=\b(?:type|class|def) \w+\[)(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/g,
    as: (parameters) =>
      parameters.replace(/=(?:\s*\*)?/g, (sign) => sign.replace("=", ",").replace("*", " ")),
  },
  // The statement must start in the same column.
  { find: /\blazy (?:import|from)\b/g, as: (words) => words.slice("lazy ".length) },
];
