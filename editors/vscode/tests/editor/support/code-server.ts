// A code-server with fresh folders and the packed extension, on a free loopback port.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';

import { eventually, required } from './waiting';

export class CodeServer {
  private readonly root = mkdtempSync(path.join(tmpdir(), 'funblocks-'));
  readonly workspace = path.join(this.root, 'lessons');
  private child: ChildProcess | undefined;

  /** `file` is relative to the workspace. */
  write(file: string, content: string): void {
    const target = path.join(this.workspace, file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }

  /** With a remote window, as this is, VS Code takes a program's path only from `Machine`. */
  configure(level: 'User' | 'Machine', settings: object): void {
    this.write(`../data/${level}/settings.json`, JSON.stringify(settings));
  }

  /** Gives the address of the workspace. */
  async start(flags: string[]): Promise<string> {
    const [program, ...entry] = launcher();
    const common = [
      ...entry,
      '--user-data-dir',
      `${this.root}/data`,
      '--extensions-dir',
      `${this.root}/extensions`,
    ];
    // Nothing is inherited: a terminal inside VS Code would send the command to that window.
    const env = {
      PATH: process.env.PATH,
      HOME: this.root,
      TMPDIR: this.root,
      EXTENSIONS_GALLERY: '{}',
    };
    execFileSync(program, [...common, '--install-extension', required('FUNBLOCKS_VSIX')], {
      env,
      stdio: 'pipe',
    });

    const local = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'];
    const quiet = [
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-getting-started-override',
    ];
    // In a process group of its own, so that the extension host and the server end with it.
    const child = spawn(program, [...common, ...local, ...quiet, ...flags], {
      env,
      detached: true,
    });
    this.child = child;
    process.once('exit', () => this.kill());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
      process.once(signal, () => process.exit(1));

    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => (output += String(chunk)));
    const address = await eventually(() => {
      const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (found === undefined) throw new Error(`code-server did not start:\n${output}`);
      return found;
    });
    return `${address}/?folder=${encodeURIComponent(this.workspace)}`;
  }

  async stop(): Promise<void> {
    const isRunning = this.child?.exitCode === null && this.child.signalCode === null;
    const ended = this.child && isRunning ? once(this.child, 'exit') : undefined;
    this.kill();
    await ended;
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  private kill(): void {
    const pid = this.child?.pid;
    this.child = undefined;
    try {
      if (pid !== undefined) process.kill(-pid, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** conda-forge's script takes whichever Node is on PATH, and under an old one no extension starts. */
function launcher(): [string, ...string[]] {
  const program = required('CODE_SERVER_BIN');
  if (!existsSync(program)) return [program];
  const prefix = path.resolve(realpathSync(program), '../..');
  const [node, entry] = [`${prefix}/bin/node`, `${prefix}/share/code-server/out/node/entry.js`];
  return existsSync(node) && existsSync(entry) ? [node, entry] : [program];
}
