// Zoekt keeps only the name of a file that is too large or holds a NUL, so the name must tell whether text was missed.
import { extname } from "node:path/posix";
import { languageOfPath, languages } from "@dowse/languages";
import type { RemoteFile } from "@dowse/zoekt";

/** Not source code, but text that is often saved as UTF-16. */
const TEXT_EXTENSIONS = "txt csv tsv log ini inf reg rc resx strings xml ps1 psm1 bat cmd sql".split(" ");

export const TEXT_GLOBS: readonly string[] = [
  ...TEXT_EXTENSIONS,
  ...languages.flatMap(({ extensions }) => extensions),
].map((one) => `*.${one}`);

export const BINARY_EXTENSIONS: readonly string[] = [
  "png jpg jpeg gif webp avif heic ico icns cur tif tiff bmp psd pdf docx xlsx pptx odt ods",
  "mp3 mp4 m4a mov avi webm wav ogg flac woff woff2 otf ttf ttc eot",
  "zip gz tgz bz2 xz lzma zst br 7z rar tar jar war aar apk whl egg nupkg deb rpm",
  "so dylib dll exe a o lib wasm class pyc mo sqlite sqlite3 parquet npy npz onnx der p12 pfx jks",
].flatMap((row) => row.split(" "));

export function mayBeText({ name, omission }: RemoteFile): boolean {
  const extension = extname(name).slice(1).toLowerCase();
  return omission === "binary"
    ? Boolean(languageOfPath(name)) || TEXT_EXTENSIONS.includes(extension)
    : !BINARY_EXTENSIONS.includes(extension);
}
