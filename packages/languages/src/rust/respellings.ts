import { asName, type Respelling } from "../patch.ts";

export const rustRespellings: Respelling[] = [
  // In an `unsafe extern` block.
  { find: /\bsafe(?=\s+(?:fn|static)\s)|\bunsafe(?=\s+static\s)/g },
  { find: /\bunsafe(?=\s+extern\s*(?:"[\w-]+"\s*)?\{)/g },
  { find: /\basync(?=\s+(?:move\s*)?\|)/g },
  { find: /\braw(?<=&raw)\b(?!\s+(?:const|mut)\b)|\btry(?=!)/g, as: asName },
  // The default of a constant parameter.
  { find: /=(?<=[<,]\s*const\s+\w+\s*:\s*\w+\s*=)\s*-?\w+/g },
  // A range pattern with no start.
  { find: /\.\.(?<=[{,|]\s*\.\.)(?=-?\w[\w:]*\s*=>)/g },
  // An attribute on a field of a pattern or on an argument.
  { find: /#\[[^[\]]*\]/g, atError: true },
  // Constant and automatic traits, which are unstable but all through the standard library.
  { find: /\[const\]|\bconst(?=\s+(?:unsafe\s+)?(?:impl|trait)\b)|\bauto(?=\s+trait\b)/g },
  { find: /\bconst(?<=\bimpl(?:<[^{;]*>)?\s+const)(?=\s+[\w$:]+(?:<[^{;]*>)?\s+for\b)/g },
  // Tokens that a macro may hold.
  { find: /~const\b/g },
  { find: /~|\$(?![\w(])/g, as: "-", atError: true },
];
