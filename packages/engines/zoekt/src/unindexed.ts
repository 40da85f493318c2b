// Zoekt lists a file that it did not index, with a sentence in the place of its content (index/document.go).

export type Omission = "large" | "varied" | "binary" | "tiny" | "missing" | "unexplained";

export const MARKER = "NOT-INDEXED: ";

export const SENTENCES: Record<Omission, string> = {
  large: `${MARKER}exceeds the maximum size limit`,
  varied: `${MARKER}contains too many trigrams`,
  binary: `${MARKER}contains binary content`,
  tiny: `${MARKER}contains too few trigrams`,
  missing: `${MARKER}object missing from repository`,
  unexplained: `${MARKER}unknown skip reason`,
};

const EXPLANATIONS: Record<Omission, string> = {
  large: "it is over Zoekt's -file_limit",
  varied: "it is over Zoekt's -max_trigram_count",
  binary: "Zoekt takes it for binary, as it does UTF-16",
  tiny: "Zoekt indexes no file of under three bytes",
  missing: "the clone that Zoekt indexed lacks its content",
  unexplained: "Zoekt did not index it",
};

const BY_CHECKSUM = new Map(
  Object.entries(SENTENCES).map(([omission, sentence]) => [checksumOf(sentence), omission as Omission]),
);

/** Tells from a listing alone, with no download, that a file has no content in the index. */
export function omissionOf(checksum: string): Omission | undefined {
  return BY_CHECKSUM.get(checksum);
}

export function explainOmission(omission: Omission): string {
  return EXPLANATIONS[omission];
}

/** CRC-64/GO-ISO in base64, as in `FileMatch.Checksum`. */
function checksumOf(text: string): string {
  const ones = 2n ** 64n - 1n;
  let crc = ones;
  for (const byte of Buffer.from(text)) {
    crc ^= BigInt(byte);
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1n) ^ (crc & 1n ? 0xd800000000000000n : 0n);
  }
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(crc ^ ones);
  return bytes.toString("base64");
}
