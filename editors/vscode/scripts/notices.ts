// Bundling drops the libraries' licence files, and their licences ask for a copy.

import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';

/** `inputs` are the bundled files, relative to `root`. */
export function licenceNotices(root: string, inputs: string[]): string {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notice = (folder: string): string => {
    const file = readdirSync(path.join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) throw new Error(`${folder} has no licence file`);
    return `==== ${folder.replace(/^.*node_modules\//, '')} ====\n\n${readFileSync(path.join(root, folder, file), 'utf8')}`;
  };
  return [...folders].sort().map(notice).join('\n\n');
}
