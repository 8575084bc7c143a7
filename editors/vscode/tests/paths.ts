import { readFileSync } from 'node:fs';
import * as path from 'node:path';

export const EXTENSION = path.resolve(__dirname, '..');
export const REPOSITORY = path.resolve(EXTENSION, '../..');
export const EXAMPLES = path.join(REPOSITORY, 'testdata/examples');

export function example(id: string): string {
  return readFileSync(path.join(EXAMPLES, `${id}.fb`), 'utf8');
}
