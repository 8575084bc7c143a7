import { setTimeout as pause } from 'node:timers/promises';

/** Only a failing test waits this long, so it can be generous to a busy machine. */
export const PATIENCE_MS = 60_000;

/** For one try of something that `eventually` repeats. */
export const BRIEFLY = { timeout: 3000 };

/** Repeats `attempt` until it no longer throws. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(50);
    }
  }
}

export function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set. Run these tests with editors/vscode/test.`);
  return value;
}
