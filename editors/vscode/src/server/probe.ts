// Tries a program before it is used as the server. The language client's own errors, such as
// "write EPIPE", do not tell anyone what to do.

import { execFile } from 'node:child_process';
import { access, chmod, constants } from 'node:fs/promises';
import * as path from 'node:path';
import { promisify } from 'node:util';

import { describeError } from '../text';
import { type Candidate, isFile } from './locate';

export type Probe = { version: string } | { problem: string };

const TIMEOUT_MS = 20_000;
const BUILD_IT =
  'build it with "cargo install --locked --path server/funblocks" in the FunBlocks repository';

export async function probeServer(candidate: Candidate): Promise<Probe> {
  const failure = (fault: string): Probe => ({ problem: explain(candidate, fault) });
  if (!path.isAbsolute(candidate.path)) return failure('is not on PATH');
  if (!isFile(candidate.path)) return failure('was not found');
  if (!(await isExecutable(candidate))) return failure('is not executable');
  try {
    const run = promisify(execFile)(candidate.path, ['--version'], { timeout: TIMEOUT_MS });
    run.child.stdin?.end();
    const version = /^funblocks (\S+)/.exec((await run).stdout)?.[1];
    return version === undefined ? failure('is some other program') : { version };
  } catch (error) {
    // After the command line comes the program's own complaint, such as a missing library.
    const lines = describeError(error).trim().split('\n');
    return failure(`does not run (${lines.at(-1) ?? ''})`);
  }
}

async function isExecutable(candidate: Candidate): Promise<boolean> {
  const succeeds = (work: Promise<void>): Promise<boolean> =>
    work.then(
      () => true,
      () => false,
    );
  if (await succeeds(access(candidate.path, constants.X_OK))) return true;
  // Some ways of copying an extension lose its file modes.
  return candidate.origin === 'bundle' && succeeds(chmod(candidate.path, 0o755));
}

function explain({ origin, path: program }: Candidate, fault: string): string {
  switch (origin) {
    case 'setting':
      return `The FunBlocks server "${program}" ${fault}. Correct the setting funblocks.server.path, or clear it to use the built-in server.`;
    case 'bundle':
      return `The built-in FunBlocks server ${fault}. Install the extension that was packed for this system, or ${BUILD_IT} and set funblocks.server.path.`;
    case 'search':
      return `This copy of the FunBlocks extension has no built-in server, and "${program}" ${fault}. Install the extension again, or ${BUILD_IT}.`;
  }
}
