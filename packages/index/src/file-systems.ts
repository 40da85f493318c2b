import { statfsSync } from "node:fs";

/** ext2/3/4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs, as Linux numbers them. */
const LOCAL_ON_LINUX = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
]);

/** Whether no other machine can write to this folder. Other systems have no fixed numbers, but start from a local disk. */
export function isOnLocalDisk(folder: string): boolean {
  const { type } = statfsSync(folder);
  return process.platform === "linux" ? LOCAL_ON_LINUX.has(type >>> 0) : type === statfsSync("/").type;
}
