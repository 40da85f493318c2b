import { asName, type Respelling } from "../patch.ts";

const MACRO = String.raw`(?:__[a-z]\w*|[A-Z][A-Z\d_]+)`;
const TYPE = String.raw`(?:void|char|short|int|long|float|double|bool|\w+_t|_*(?:[us]|[bl]e)\d+|(?:struct|union|enum) \w+)`;
/** A macro between a type and its `*`. The grammar takes `void __user *p = q;` for `void __user; *p = q;`. */
export const C_ANNOTATION: RegExp = new RegExp(
  String.raw`\b${MACRO}(?=(?: +${MACRO})* *\*)(?<=\b${TYPE}(?:[ \t]+(?:const|volatile|${MACRO}))+)`,
  "g",
);

export const cRespellings: Respelling[] = [
  // The upper end of a range of cases.
  { find: /\.\.\.(?<=\bcase [^:\n]+ \.\.\.)\s*(?:'[^'\n]+'|[^:\n']+)(?=:)/g },
  // A type as the argument of `va_arg`.
  { find: /\bva_arg\([^,()]+,[\w\s*]+\)/g, as: (call) => call.replace(/(?<=,\s*)\w[\w\s*]*/, asName) },
  { find: /\b_BitInt\(\w+\)/g, as: "int" },
];

export const cppRespellings: Respelling[] = [
  ...cRespellings,
  // Modules.
  { find: /^(?:export )?(?:module|import)\b[ \t]*(?:[\w.:]*|<[^>\n]+>|"[^"\n]+");|^export(?=\s)/gm },
  // An explicit object parameter.
  { find: /\bthis(?<=\(\s*this)(?=\s+\w)/g },
  { find: /\bif\s*!?\s*consteval\b/g, as: "if (1)" },
  { find: /->\*/g, as: " .*" },
  // Empty braces as a default argument.
  { find: /\{\}(?<=\w\s*=\s*\{\})(?=\s*[,)])/g, as: "__" },
];
