// What `dowse auth` does. Each function returns what to tell the user, which never holds the key.
import { userFolders } from "@dowse/core";
import { Jev } from "./jev.ts";
import {
  checkedKey,
  findKey,
  type JudgeHost,
  judgeSettings,
  KEY_VARIABLE,
  keyPath,
  removeKey,
  saveKey,
} from "./settings.ts";

function thisHost(): JudgeHost {
  return { env: process.env, configDir: userFolders().configDir };
}

/** A key that fails the check is not stored, and an earlier one stays. */
export async function storeKey(written: string, verify: boolean): Promise<string> {
  const host = thisHost();
  const key = checkedKey(written);
  const service = await describeService(host, key, verify);
  saveKey(host, key);
  const overridden = host.env[KEY_VARIABLE] ? `\n${KEY_VARIABLE} is set, and is used instead.` : "";
  return `The key is stored in ${keyPath(host)}.\n${service}${overridden}`;
}

export async function keyStatus(verify: boolean): Promise<{ isOn: boolean; text: string }> {
  const host = thisHost();
  const found = findKey(host);
  if (!found)
    return { isOn: false, text: "The judge is off: there is no key, and ask sends nothing anywhere." };
  return {
    isOn: true,
    text: `The judge is on, with the key from ${found.origin}.\n${await describeService(host, found.key, verify)}`,
  };
}

export function forgetKey(): string {
  const host = thisHost();
  const done = removeKey(host) ? "The stored key is removed." : "No key was stored.";
  return `${done} ${host.env[KEY_VARIABLE] ? `The judge stays on while ${KEY_VARIABLE} is set.` : "The judge is off."}`;
}

async function describeService(host: JudgeHost, key: string, verify: boolean): Promise<string> {
  const settings = judgeSettings(host);
  if (verify)
    await new Jev(settings, key).rate(
      "What is two and two?",
      "passage",
      ["Four."],
      new AbortController().signal,
    );
  const { endpoint, model, timeoutMs } = settings;
  return `ask sends each question, with excerpts of the files that match it, to ${endpoint.origin} (model ${model}, timeout ${timeoutMs / 1000} s). ${verify ? "The key was accepted there." : "The key was not verified."}`;
}
