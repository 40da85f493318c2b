import { EventMonitor } from "./events.ts";
import { MarkerMonitor } from "./marker.ts";
import type { Monitor, WatchMode } from "./monitor.ts";
import { StampMonitor } from "./stamps.ts";

const MONITORS = { events: EventMonitor, marker: MarkerMonitor, stamps: StampMonitor };

/** macOS checks stamps, because FSEvents promises no order and libuv drops its flags for lost events. */
export function defaultWatchMode(platform: NodeJS.Platform = process.platform): WatchMode {
  if (platform === "linux") return "events";
  return platform === "win32" ? "marker" : "stamps";
}

/** Throws, with the reason, if that mode cannot work for this root. "stamps" always can. */
export function openMonitor(root: string, mode: WatchMode): Monitor {
  return new MONITORS[mode](root);
}
