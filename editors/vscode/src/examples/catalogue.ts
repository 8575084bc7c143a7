// The example programs that are packed with the extension.

import { readdir, readFile } from 'node:fs/promises';
import * as path from 'node:path';

export interface Example {
  /** The file's name without its ending, such as `08-mend-the-loop`. */
  id: string;
  label: string;
  /** The first sentence of its first comment. */
  detail: string;
  content: string;
}

export async function readExamples(folder: string): Promise<Example[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith('.fb')).sort();
  const read = async (file: string): Promise<Example> =>
    describe(path.basename(file, '.fb'), await readFile(path.join(folder, file), 'utf8'));
  return Promise.all(files.map(read));
}

function describe(id: string, content: string): Example {
  const words = id.replace(/^\d+-/, '').replaceAll('-', ' ');
  const comment = (/^(?:\/\/.*\r?\n)+/m.exec(content)?.[0] ?? '')
    .replace(/\s*^\/\/\s*/gm, ' ')
    .trim();
  const detail = comment.replaceAll('`', '').split(/(?<=\.)\s/)[0] ?? '';
  return { id, label: words.charAt(0).toUpperCase() + words.slice(1), detail, content };
}
