/** A "note" is something optional, a "warning" costs speed or a feature, and a "problem" makes calls fail. */
export type Check = { area: string; summary: string } & (
  | { status: "ok" }
  | { status: "note" | "warning" | "problem"; fix: string }
);

export function ok(area: string, summary: string): Check {
  return { area, status: "ok", summary };
}

export function note(area: string, summary: string, fix: string): Check {
  return { area, status: "note", summary, fix };
}

export function warning(area: string, summary: string, fix: string): Check {
  return { area, status: "warning", summary, fix };
}

export function problem(area: string, summary: string, fix: string): Check {
  return { area, status: "problem", summary, fix };
}
