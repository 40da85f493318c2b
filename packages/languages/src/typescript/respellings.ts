import { asName, closingBracket, type Patch, type Respelling } from "../patch.ts";

const IMPORT = String.raw`import\(\s*(?:"[^"\n]*"|'[^'\n]*')\s*\)`;
const COMMENT_LINE = /^\s*(\/[/*]|\*|$)/;
const ENDS_A_TYPE = /(?<!\b(?:return|async|new|yield|await|extends))(?<!=>)(?<=[\w>\]})"'`])\s*(\/\/.*)?$/;

const RESERVED =
  /^(?:null|void|function|instanceof|typeof|in|new|delete|catch|class|true|false|if|for|while|do|try|return|switch|throw|with)$/;

export const scriptRespellings: Respelling[] = [
  { find: /\b(?:defer(?=\s*\*)|source(?=\s+[\w$]+\s+from\b))(?<=\bimport\s+\w+)/g },
  { find: /\b(?:with|assert)(?<=\bfrom\s*(?:"[^"\n]*"|'[^'\n]*')[ \t]*\w+)\s*\{[^{}]*\}/g },
  { find: /\busing(?<=\bfor\s*(?:await\s*)?\(\s*using)(?=\s+[\w$]+\s+of\b)/g, as: "const" },
  { find: /\bawait using(?<=\bfor\s*(?:await\s*)?\(\s*await using)/g, as: "const" },
  { find: /\baccessor(?=[ \t]+(?!(?:in|of|as|instanceof)\b)[#\w$["'])/g },
  // A reserved word as the name of an import or export.
  {
    find: /(?<=[{,]\s*[\w$]+ as )\w+(?=\s*[,}])|(?<=[{,]\s*)\w+(?= as [\w$]+\s*[,}])/g,
    as: (name) => (RESERVED.test(name) ? asName(name) : name),
  },
];

/** The grammar takes every `&` in an element's text or attribute for the start of an entity. `@` is no more valid in code. */
export const jsxRespellings: Respelling[] = [
  { find: /&[^<>{}"\n]*/g, as: (run) => run.replaceAll("&", "@"), atError: true },
];

const typeRespellings: Respelling[] = [
  ...scriptRespellings,
  { find: /\btype(?<=\bexport\s+type)(?=\s*\*)/g },
  // The grammar takes an `import()` type only where nothing is done with it.
  {
    find: new RegExp(String.raw`\b(?=import\()(?<=(?:\b(?:typeof|keyof|readonly)\s|<)\s*)${IMPORT}`, "g"),
    as: asName,
  },
  { find: new RegExp(String.raw`\b${IMPORT}(?=(?:\.[\w$]+)*[<[]|(?:\.[\w$]+)*\s*>)`, "g"), as: asName },
  {
    find: /\bexport default function\s*(?=[(<])/g,
    as: (head, at, text) => emptyBody(text, at + head.length),
  },
  // Variance.
  {
    find: /\b(?:in out|in|out)(?= [\w$]+(?:\s*[,>=]| extends))(?<=(?:[<,]|\*\/|\/\/.*\n)\s*(?:in out|in|out))/g,
  },
  // An escape in a template literal type.
  {
    find: /^[ \t]*(?:export )?type \w[^`\n]*(?:\n[^`\n]*){0,2}`(?:[^`\\\n]|\\.)*`/gm,
    as: (type) => type.replace(/\\./g, "__"),
  },
  // Keywords as the names of members, tuple elements and parameters.
  { find: /\b(?:abstract|accessor)(?=\??\s*[:=(;])/g, as: asName, atError: true },
  { find: /\b(?:any|symbol|string|number|boolean|object|unknown|never)(?=\??:)/g, as: asName, atError: true },
  { find: /\bglobal(?=\s*\{)(?<!\bdeclare\s+global)/g, as: "_:", atError: true },
];

export const typescriptRespellings: Respelling[] = [
  ...typeRespellings,
  // A generic call signature is read as type arguments to the line before, unless a semicolon parts them.
  {
    find: /^[ \t]+<(?=[A-Z_\n]|const )/gm,
    as: (start, at, text) => (ENDS_A_TYPE.test(codeLineBefore(text, at)) ? `${start.slice(0, -2)};<` : start),
  },
];

/** Here a line that starts with `<` is an element. */
export const tsxRespellings: Respelling[] = [...typeRespellings, ...jsxRespellings];

/** Gives a body to a function that is only declared, which the grammar allows only if it has a name. */
function emptyBody(text: string, from: number): Patch[] {
  for (let at = from; at < text.length; at++) {
    if (text[at] === ";") return /^\s?$/.test(text[at + 1] ?? "") ? [{ at, text: "{}" }] : [];
    // A brace that follows a whole return type, or the parameters, is a body already.
    if (text[at] === "{" && /[\w)\]>}](?<!=>)\s*$/.test(text.slice(Math.max(from, at - 80), at))) break;
    if ("([{".includes(text[at] as string)) at = closingBracket(text, at) ?? text.length;
  }
  return [];
}

function codeLineBefore(text: string, lineStart: number): string {
  for (let end = lineStart - 1; end > 0; ) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const line = text.slice(start, end);
    if (!COMMENT_LINE.test(line)) return line.slice(-200);
    end = start - 1;
  }
  return "";
}
