import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { forgetKey, keyStatus, storeKey } from "@dowse/ask/auth";
import { DowseError } from "@dowse/library";
import { print } from "./terminal.ts";

interface AuthOptions {
  status?: boolean;
  remove?: boolean;
  verify: boolean;
}

export async function runAuth(words: string[], { status, remove, verify }: AuthOptions): Promise<void> {
  if (words.length > 0) {
    const hint = "Run `dowse auth` and paste the key, or pipe it in.";
    throw new DowseError(
      "bad_input",
      "The key is not taken as an argument, which other users could see",
      hint,
    );
  }
  if (remove) return print(forgetKey());
  if (!status) return print(await storeKey(await readKey(), verify));
  const report = await keyStatus(verify);
  await print(report.text);
  if (!report.isOn) process.exitCode = 1;
}

async function readKey(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  // The terminal's own echo is off while a line is edited, and the editor's goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const editor = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  process.stderr.write("TypeSafe API key (it will not be shown): ");
  try {
    return await new Promise((resolve, reject) => {
      editor.once("line", resolve);
      editor.once("close", () => reject(new DowseError("cancelled", "No key was given", "Run it again.")));
    });
  } finally {
    editor.close();
    process.stderr.write("\n");
  }
}
