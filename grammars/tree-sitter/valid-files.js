// valid-files.js SERVER FOLDER: lists the programs in FOLDER in which SERVER finds no syntax error.

import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { argv, stdout } from 'node:process';

const [server, folder] = argv.slice(2);

function isValid(file) {
  const check = spawnSync(server, ['check', '--format', 'json', file], { maxBuffer: Infinity });
  // Status 1 says that the program has errors, which may be of other kinds.
  if (check.status !== 0 && check.status !== 1) {
    throw new Error(`could not check ${file}: ${check.error ?? check.stderr}`);
  }
  return JSON.parse(check.stdout).every(({ code }) => code !== 'syntax-error');
}

for (const name of readdirSync(folder, { recursive: true }).sort()) {
  const file = join(folder, name);
  if (/\.(fb|funblocks)$/.test(name) && isValid(file)) stdout.write(`${file}\n`);
}
