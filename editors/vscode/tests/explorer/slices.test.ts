// A slice is enough: with other values in place of each • of the start, its steps still lead to the
// part that was chosen.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import type { Opening } from '../../../../server/funblocks/src/page/explorer/data';
import { type Edge, Graph, type Term } from '../../../../server/funblocks/src/page/explorer/graph';
import { sliceBackward, sliceForward } from '../../../../server/funblocks/src/page/explorer/slice';
import { explore } from './support';

const PROGRAM = `
case first(pair($x, $y)) => $x
case swap(pair($x, $y)) => pair($y, $x)
case twin($x) => pair($x, $x)
case same($x, $x) => a
case either($x, $y) => $x
case either($x, $y) => $y
case isA(a) => true
case isA(b) => false
case isA(pair($x, $y)) => isA($x) && !isA($y)
case pick($x, $y) => $y when isA(first($x)) || isA($y)
case other($x, $y) => b when $x != $y
`;
const ARITIES = Object.entries({
  pair: 2,
  first: 1,
  swap: 1,
  twin: 1,
  same: 2,
  either: 2,
  pick: 2,
  other: 2,
});
const VALUES = ['a', 'b', 'c', 'pair(a, b)', 'pair(b, a)'];

let seed = 1;

function below(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
}

function choose<T>(options: T[]): T {
  return options[below(options.length)] ?? assert.fail('nothing to choose from');
}

function randomTerm(depth: number): string {
  if (depth === 0 || below(5) === 0) return choose(VALUES);
  const [name, arity] = choose(ARITIES);
  return `${name}(${Array.from({ length: arity }, () => randomTerm(depth - 1)).join(', ')})`;
}

function graphOf(term: string): Graph {
  const [, data = ''] =
    /id="opening">(.*?)<\/script>/.exec(explore(PROGRAM, term, '--max-states', '100000')) ?? [];
  const { cases, growth } = JSON.parse(data) as Opening;
  return new Graph(cases, growth);
}

/** With `filler` for each part that has no mark. The terms here are small. */
function write(term: Term, marks: Uint8Array, filler: () => string): string {
  if (marks[0] === 0) return filler();
  let at = 1;
  const parts = term.parts.map((part) =>
    write(part, marks.subarray((at += part.size) - part.size), filler),
  );
  return term.symbol.name + (parts.length > 0 ? `(${parts.join(', ')})` : '');
}

function randomWay({ start }: Graph): Edge[] {
  const way: Edge[] = [];
  for (let state = start; state.edges.length > 0;) {
    const edge = choose(state.edges);
    way.push(edge);
    state = edge.target;
  }
  return way;
}

test('the kept steps replay whatever is put for each • of the start', () => {
  let guardedSlices = 0;
  for (let round = 0; round < 150; round++) {
    const graph = graphOf(`pair(${randomTerm(2)}, ${randomTerm(2)})`);
    const way = randomWay(graph);
    const end = way.at(-1)?.target ?? graph.start;
    const [first, ...rows] = sliceBackward(graph.start, way, below(end.term.size)).rows;
    assert.ok(first);
    const changed = write(first.state.term, first.marks, () => choose(VALUES));
    const replay = graphOf(changed);
    let states = [replay.start];
    for (const { state, marks, step } of rows) {
      const own = step && graph.caseOf(step.rewrite.rule);
      if (own?.text.includes(' when ')) guardedSlices += 1;
      const slice = write(state.term, marks, () => '•');
      const fitting = new RegExp(`^${slice.replace(/[()]/g, '\\$&').replaceAll('•', '.+')}$`);
      const edges = [...new Set(states)].flatMap((from) => from.edges);
      states = edges
        .filter((edge) => replay.caseOf(edge.rewrite.rule)?.line === own?.line)
        .map(({ target }) => target)
        .filter(({ term }) => fitting.test(write(term, new Uint8Array(term.size).fill(1), String)));
      assert.ok(states.length > 0, `${changed} does not get to ${slice}`);
    }
  }
  assert.ok(guardedSlices > 10);
});

test('what a part affects has that part in its own slice', () => {
  let affected = 0;
  for (let round = 0; round < 60; round++) {
    const graph = graphOf(randomTerm(2));
    const [way, at] = [randomWay(graph), below(graph.start.term.size)];
    const { rows, part } = sliceForward(graph.start, way, at);
    const last = rows.at(-1) ?? assert.fail();
    const upToLast = way.slice(0, last.step === null ? 0 : way.indexOf(last.step) + 1);
    last.marks.forEach((mark, node) => {
      if (mark === 0) return;
      affected += 1;
      const sources = sliceBackward(graph.start, upToLast, node).rows[0]?.marks;
      assert.ok(sources?.subarray(at, at + part.size).includes(1));
    });
  }
  assert.ok(affected > 20);
});
