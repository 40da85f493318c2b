import { asName, type Respelling } from "../patch.ts";

export const phpRespellings: Respelling[] = [
  { find: /\bclone(?=\s*\()/g, as: asName },
  { find: /\(void\)(?=\s*[\w$\\])/g },
  // On a promoted property.
  { find: /\bfinal(?<=[(,]\s*final)(?=\s)/g },
  { find: /\b(?:public|protected|private)\(set\)(?<=[(,]\s*(?:\w+\s+)+\w+\(set\))/g },
];
