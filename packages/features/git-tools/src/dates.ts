import { DowseError } from "@dowse/base";
import { casual } from "chrono-node/en";

/**
 * The moment that a date means as one edge of a period, in seconds since 1970. A day, month or year
 * with no time counts whole. git cannot be asked: it takes any words for a date, and a bare day for that day at this hour.
 */
export function parseDate(written: string, edge: "start" | "end", now: Date = new Date()): number {
  const seconds = /^@?(\d{9,10})$/.exec(written.trim())?.[1];
  if (seconds) return Number(seconds);
  const text = written
    .trim()
    // chrono reads a year, or a month of one, only with the month first.
    .replace(/^\d{4}$/, `${edge === "start" ? "Jan" : "Dec"} $&`)
    .replace(/^(\d{4})-(0[1-9]|1[0-2])$/, "$2/$1")
    // git's own spelling is `2.weeks.ago`, and ISO 8601 has a form without separators.
    .replace(/^(\d+)\.([a-z]+)\.ago$/i, "$1 $2 ago")
    .replace(/^(\d{4})(\d\d)(\d\d)(?=T|$)/, "$1-$2-$3")
    .replace(/T(\d\d)(\d\d)(\d\d)/, "T$1:$2:$3");
  // chrono would read 2025-13-01 as the 13th of January.
  const isReadable = text.length <= 100 && !/^-|^\d{4}\D(1[3-9]|[2-9]\d)\D/.test(text);
  const [found] = isReadable ? casual.parse(text, now) : [];
  if (found?.text !== text || found.end) {
    const hint = 'Write it like 2025-03-02, 2025-03-02T14:30:00Z, "Mar 2 2025", "yesterday" or "3 days ago".';
    throw new DowseError("bad_input", `Cannot read "${written.slice(0, 100)}" as a date`, hint);
  }
  const { start } = found;
  const date = start.date();
  // History lies in the past, so that is where a date with no year is.
  if (date > now && start.isCertain("month") && !start.isCertain("year"))
    date.setFullYear(date.getFullYear() - 1);
  if (!start.isCertain("hour") && !start.tags().has("result/relativeDate")) {
    const isMonth = start.isCertain("month") && !start.isCertain("day");
    if (isMonth) date.setMonth(date.getMonth() + (edge === "end" ? 1 : 0), edge === "end" ? 0 : 1);
    if (edge === "start") date.setHours(0, 0, 0);
    else date.setHours(23, 59, 59);
  }
  return Math.max(0, Math.floor(date.getTime() / 1000));
}
