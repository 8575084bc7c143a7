// Text for messages.

/**
 * A notification turns `[label](command:…)` into a link that runs the command. Messages quote
 * programs and paths, which must stay text, so a zero-width space breaks that pattern.
 */
export function withoutLinks(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
