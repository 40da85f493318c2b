const ANSI = {
  path: "35",
  line: "32",
  match: "1;31",
  symbol: "1",
  faint: "2",
  added: "32",
  removed: "31",
} as const;
export type Role = keyof typeof ANSI;

// Noncharacters stand in for colours until the text has been made harmless.
const [OPEN, CLOSE] = ["\ufdd0", "\ufdd1"];
const PAINTED = new RegExp(`${OPEN}(${Object.keys(ANSI).join("|")}):`, "g");
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** How text is shown to one reader. */
export class Style {
  constructor(
    readonly reader: "model" | "terminal",
    private readonly colour: boolean = false,
    /** It goes to a terminal, which would obey control characters, rather than to a pipe or a model. */
    readonly onScreen: boolean = colour,
  ) {}

  paint(role: Role, text: string): string {
    // A name may hold a line end, which must not start a new line of output.
    const shown = role === "path" || role === "symbol" ? text.replace(/\n/g, pictureOf) : text;
    return this.colour ? `${OPEN}${role}:${shown}${CLOSE}` : shown;
  }

  path(path: string): string {
    return this.paint("path", path.replace(/\r/g, pictureOf));
  }

  /** An argument and its value, as this reader would pass them. */
  argument(name: string, value: string | number): string {
    return this.reader === "model" ? `${name}=${value}` : `--${kebabCase(name)} ${value}`;
  }

  /** Makes control characters visible and harmless, then applies the colours. */
  finish(text: string): string {
    const harmless = text.replace(CONTROLS, pictureOf);
    if (!this.colour) return harmless;
    return harmless.replace(PAINTED, (_, role: Role) => `\x1b[${ANSI[role]}m`).replaceAll(CLOSE, "\x1b[0m");
  }
}

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll("_", "-");
}

function pictureOf(control: string): string {
  const code = control.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, "0")}`;
}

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
