// The slow, obvious answer. It shares no code with dowse: each case brings a JavaScript regex of its own.

function decode(content: string | Uint8Array): string | undefined {
  const bytes = Buffer.from(content);
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  if (!marked && bytes.subarray(0, 65_536).includes(0)) return undefined;
  const text = new TextDecoder(marked ?? "utf-8").decode(bytes).replaceAll("\r\n", "\n");
  return text.split("\r").length > text.split("\n").length ? text.replaceAll("\r", "\n") : text;
}

export interface Expected {
  /** `path:line:column-endLine:endColumn` for the first occurrence on each line, sorted. */
  places: string[];
  occurrences: number;
}

export function expectedOf(
  files: Record<string, string | Uint8Array>,
  regex: RegExp,
  multiline = false,
): Expected {
  const places = new Map<string, string>();
  let occurrences = 0;
  const pattern = new RegExp(regex, `${regex.flags}g`);
  for (const [path, content] of Object.entries(files)) {
    const text = decode(content);
    if (!text) continue;
    const pieces = multiline ? [text] : text.replace(/\n$/, "").split("\n");
    pieces.forEach((piece, linesBefore) => {
      const positionOf = (index: number): [number, number] => {
        const lines = piece.slice(0, index).split("\n");
        return [linesBefore + lines.length, [...(lines.at(-1) ?? "")].length + 1];
      };
      let previousEnd = -1;
      for (const { index, 0: matched } of piece.matchAll(pattern)) {
        if (matched === "" && index === previousEnd) continue;
        previousEnd = index + matched.length;
        occurrences++;
        const [line, column] = positionOf(index);
        const key = `${path}:${line}`;
        if (!places.has(key)) places.set(key, `${key}:${column}-${positionOf(previousEnd).join(":")}`);
      }
    });
  }
  return { places: [...places.values()].sort(), occurrences };
}
