/** Names on one line, and never very many. */
export function listed(names: readonly string[], most: number = 20): string {
  const shown = names.slice(0, most).join(", ").replaceAll("\n", "␊");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
