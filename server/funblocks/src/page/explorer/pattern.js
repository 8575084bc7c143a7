// Patterns to search for, such as `cons($x, cons($x, $rest))`.

import { present, remembered } from './lists.js';

/** @import { Graph, Term } from './graph.js' */

/** @typedef {{ name: string, parts: Pattern[] }} Pattern A variable's name starts with `$`. */
/**
 * An operator that waits for its last operand, or an open parenthesis with the name before it.
 * @typedef {{ name: string, arity: number, precedence?: number }} Opener
 */

const TOKEN = /\$?\p{XID_Continue}+|[=!<>]=|&&|\|\||\S/gu;
const WORD = /^\$?\p{XID_Continue}/u;

/**
 * Gives what is wrong with the text, if it is no pattern.
 * @param {string} text
 * @param {Graph} graph
 * @returns {Pattern | string}
 */
export function parsePattern(text, graph) {
  const tokens = (text.normalize('NFC').match(TOKEN) ?? []).reverse();
  /** @type {Pattern[]} */
  const built = [];
  /** @type {Opener[]} */
  const open = [];
  const build = (/** @type {Opener} */ { name, arity }) =>
    built.push({ name, parts: built.splice(built.length - arity) });
  const closeOperators = (/** @type {number} */ least) => {
    while ((open.at(-1)?.precedence ?? -1) >= least) build(present(open.pop()));
  };
  let wantsTerm = true;
  for (let token = tokens.pop(); token !== undefined; token = tokens.pop()) {
    const name = token;
    if (wantsTerm) {
      if (name === '-' && /^\d+$/.test(tokens.at(-1) ?? '')) {
        build({ name: `-${present(tokens.pop())}`, arity: 0 });
        wantsTerm = false;
      } else if (name === '-' || name === '!') {
        open.push({ name, arity: 1, precedence: Infinity });
      } else if (name === '(') {
        open.push({ name: '', arity: 1 });
      } else if (!WORD.test(name)) {
        return `a term is missing before ${name}`;
      } else if (tokens.at(-1) !== '(') {
        build({ name, arity: 0 });
        wantsTerm = false;
      } else if (name.startsWith('$')) {
        return 'a variable takes no arguments here';
      } else {
        tokens.pop();
        wantsTerm = tokens.at(-1) !== ')';
        open.push({ name, arity: wantsTerm ? 1 : 0 });
      }
    } else if (name === ',' || name === ')') {
      closeOperators(0);
      const call = open.at(-1);
      if (call === undefined || (name === ',' && call.name === ''))
        return `${name} is out of place`;
      wantsTerm = name === ',';
      if (wantsTerm) call.arity += 1;
      else if (present(open.pop()).name !== '') build(call);
    } else if (WORD.test(name) || name === '(') {
      return `a comma is missing before ${name}`;
    } else {
      // An operator that no state has fits nothing, however it binds.
      const known = graph.symbols.find((own) => own.kind === 'infix' && own.name === name);
      const precedence = known?.precedence ?? 0;
      closeOperators(precedence);
      open.push({ name, arity: 2, precedence });
      wantsTerm = true;
    }
  }
  if (wantsTerm) return 'a term is missing at the end';
  closeOperators(0);
  return open.length > 0 ? 'a ) is missing' : present(built[0]);
}

/**
 * The terms that fit, and those that have a part that does, themselves included.
 * @param {Pattern} pattern
 * @param {Graph} graph
 */
export function findPattern(pattern, graph) {
  const fitting = new Set(graph.terms.filter((term) => fits(pattern, term)));
  const holding = new Set(fitting);
  for (const term of graph.terms) {
    if (term.parts.some((part) => holding.has(part))) holding.add(term);
  }
  return { fitting, holding };
}

/**
 * @param {Pattern} wholePattern
 * @param {Term} wholeTerm
 */
function fits(wholePattern, wholeTerm) {
  /** @type {Map<string, Term>} */
  const bindings = new Map();
  const pairs = [{ pattern: wholePattern, term: wholeTerm }];
  for (const { pattern, term } of pairs) {
    if (pattern.name.startsWith('$')) {
      if (remembered(bindings, pattern.name, () => term) !== term) return false;
    } else if (pattern.name !== term.symbol.name || pattern.parts.length !== term.parts.length) {
      return false;
    }
    pattern.parts.forEach((part, at) =>
      pairs.push({ pattern: part, term: present(term.parts[at]) }),
    );
  }
  return true;
}
