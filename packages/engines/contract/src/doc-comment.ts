const MAX_DOC = 300;

/** The first paragraph of a comment or docstring, on one line and without its markers. */
export function summarise(comment: string): string {
  const prose = comment
    .slice(0, MAX_DOC * 3)
    .replace(/^[a-z]{0,2}("""|'''|["'])|("""|'''|["']|\*+\/)\s*$/g, "")
    .replace(/<\/?summary>/g, "")
    .replace(/^[ \t]*(?:\/\*+!?|\/\/+!?|\*+|#+|--+|%+|;+)/gm, "")
    .trim();
  const [paragraph = ""] = prose.split(/\n\s*\n|\n\s*@/, 1);
  return shorten(paragraph.replace(/\s+/g, " ").trim(), MAX_DOC);
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
