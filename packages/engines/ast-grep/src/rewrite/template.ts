/** Text to copy, or a variable with the indentation of the template's line that holds it. */
export type TemplatePart = string | { name: string; written: string; indent: string };

const TOKEN = /\\\$|\${1,3}([A-Z_][A-Z0-9_]*)|\${3}/g;

/** `\$` is a dollar sign, as is any `$` that cannot start a variable. */
export function parseTemplate(source: string): TemplatePart[] {
  const template = source.replaceAll("\r\n", "\n");
  const parts: TemplatePart[] = [];
  let [text, copied] = ["", 0];
  for (const { 0: written, 1: name = "", index } of template.matchAll(TOKEN)) {
    text += template.slice(copied, index);
    copied = index + written.length;
    if (written === "\\$") text += "$";
    else {
      parts.push(text, { name, written, indent: indentAt(template, index) });
      text = "";
    }
  }
  return [...parts, text + template.slice(copied)];
}

/** The white space that starts the line holding `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  let end = start;
  while (end < offset && (text[end] === " " || text[end] === "\t")) end++;
  return text.slice(start, end);
}
