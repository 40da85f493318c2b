import type { Style } from "./style.ts";

export function renderPatch(patch: string, style: Style): string {
  return (
    patch
      .replace(/^[-+@d].*/gm, (line) => {
        if (/^(diff |--- |\+\+\+ )/.test(line)) return style.paint("symbol", line);
        if (line.startsWith("@@")) return style.paint("faint", line);
        return line[0] === "d" ? line : style.paint(line[0] === "+" ? "added" : "removed", line);
      })
      // A final CR must keep its LF, or it would be shown as a control character.
      .replace(/(?<!\r)\n$/, "")
  );
}
