import { Redactor } from '@bowline/kit';
import { expect, it } from 'vitest';
import { findEdit } from './find-edit.ts';
import { keep } from './kept-object.ts';
import { putBackOf } from './put-back.ts';
import { diffOf } from './remembered-change.ts';

const redactor = new Redactor();

function editBetween(before, after) {
  const [was, is] = [before, after].map((rest) => ({
    apiVersion: 'v1',
    kind: 'Thing',
    metadata: { name: 'a' },
    ...rest,
  }));
  const kept = keep(was, undefined, redactor);
  const edit = findEdit(kept, keep(is, kept, redactor), is);
  return edit && { verb: 'edit', resource: { kind: 'Thing' }, namespace: 'shop', name: 'a', ...edit };
}

/** RFC 6902, as far as it is used. */
function applyJsonPatch(object, operations) {
  const result = structuredClone(object);
  for (const { op, path, value } of operations) {
    const keys = path.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const last = keys.pop();
    const parent = keys.slice(1).reduce((inner, key) => inner[key], result);
    const mayRun = op === 'test' ? parent[last] === value : op === 'add' || last in parent;
    expect(mayRun, `${op} ${path}`).toBe(true);
    if (op === 'test') continue;
    if (Array.isArray(parent)) parent.splice(Number(last), op === 'add' ? 0 : 1, ...(op === 'remove' ? [] : [value]));
    else if (op === 'remove') delete parent[last];
    else parent[last] = value;
  }
  // To Kubernetes, an empty list is the same as none.
  return JSON.parse(JSON.stringify(result, (_, item) => (item?.length === 0 ? undefined : item)));
}

it("takes any edit of a list's items back, with each item in its place", () => {
  let seed = 21;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const some = (names, make) => {
    const items = names.filter(() => random(3) > 0).map((name) => ({ name, ...make() }));
    return items.length > 0 ? items : undefined;
  };
  const variables = () => ({
    env: some(['A', 'B', 'C'], () => ({ value: `${random(2)}` })),
    'a/~b': random(2) || undefined,
  });
  const thing = () => JSON.parse(JSON.stringify({ spec: { containers: some(['x', 'y', 'z'], variables) } }));
  for (let round = 0; round < 300; round++) {
    const [before, after] = [thing(), thing()];
    const edit = editBetween(before, after);
    const patch = edit ? JSON.parse(putBackOf(edit, [], redactor).fix.arguments.patch) : [];
    expect(applyJsonPatch(after, patch)).toEqual(before);
  }
});

it('shows only the lines of a file that differ, and does not put back one that has a password in it', () => {
  const file = (timeout, last) => ({ data: { 'app.yaml': `a: 1\nb: 2\nc: 3\nd: 4\ntimeout: ${timeout}\n${last}\n` } });
  const plain = editBetween(file(30, 'e: 5'), file(3, 'e: 5'));
  expect(diffOf(plain, redactor).join('\n')).toMatch(/from line 3:\n.*\n.*\n- {3}timeout: 30\n\+ {3}timeout: 3\n/);
  expect(JSON.parse(putBackOf(plain, [], redactor).fix.arguments.patch)).toEqual(file(30, 'e: 5'));

  const masked = editBetween(file(30, 'password: plum-77x'), file(3, 'password: plum-77x'));
  expect(diffOf(masked, redactor)).toContain('-   timeout: 30');
  expect(JSON.stringify(masked)).not.toContain('plum');
  expect(putBackOf(masked, [], redactor)).toEqual({ whyNot: expect.stringContaining('is masked') });
});

it('notices the edit of a value that is too large to keep, and does not put it back', () => {
  const edit = editBetween({ data: { big: 'a '.repeat(100_000) } }, { data: { big: 'b '.repeat(100_000) } });
  expect(JSON.stringify(edit).length).toBeLessThan(500);
  expect(putBackOf(edit, [], redactor)).toEqual({ whyNot: expect.stringContaining('not kept') });
});
