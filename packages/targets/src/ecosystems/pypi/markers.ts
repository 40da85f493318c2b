// Environment markers, by which a requirement or a locked version holds only on some machines.
const PLATFORMS: Record<string, Record<string, string>> = {
  linux: { sys_platform: "linux", platform_system: "Linux", os_name: "posix" },
  darwin: { sys_platform: "darwin", platform_system: "Darwin", os_name: "posix" },
  win32: { sys_platform: "win32", platform_system: "Windows", os_name: "nt" },
};

/** Whether an environment marker can hold on this machine, with this Python. What is not known is taken to hold. */
export function mayHold(marker: string, python: string | undefined): boolean {
  const values: Record<string, string | undefined> = {
    ...PLATFORMS[process.platform],
    python_version: python?.split(".", 2).join("."),
    python_full_version: python?.replace(/^\d+\.\d+$/, "$&.0"),
    platform_python_implementation: "CPython",
    implementation_name: "cpython",
  };
  const holds = (comparison: string): boolean => {
    const [, key = "", operator = "", wanted = ""] =
      /(\w+) *([<>=!]=?) *["'](.*?)["']/.exec(comparison) ?? [];
    const value = values[key];
    if (value === undefined) return comparison.trim() !== "false";
    const isPrefix = `${value}.`.startsWith(wanted.replace(/\*$/, "")) && wanted.endsWith("*");
    const order = isPrefix
      ? 0
      : value
          .replace(/(\.\d+)\.0$/, "$1")
          .localeCompare(wanted.replace(/(\.\d+)\.0$/, "$1"), "en", { numeric: true });
    if (operator === "!=") return order !== 0;
    return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
  };
  const reduced = marker.replace(/\(([^()]*)\)/g, (_, inner) => String(mayHold(inner, python)));
  if (reduced !== marker) return mayHold(reduced, python);
  return marker.split(" or ").some((alternative) => alternative.split(" and ").every(holds));
}
