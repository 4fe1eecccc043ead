import { expect, it } from 'vitest';
import { REDACTED } from '../redaction/mark.ts';
import { Redactor } from '../redaction/redactor.ts';
import { commandInAction, nameInAction } from './action.ts';
import { previewForReaders } from './preview.ts';

it.each([
  ['shop/web-1', 'shop/web-1'],
  ['a? Nothing will be changed', '"a? Nothing will be changed"'],
  ['a" in staging\n', '"a\\" in staging\\n"'],
])('puts the name %j into an action as %s', (name, shown) => {
  expect(nameInAction(name)).toBe(shown);
});

it.each(['ls\nrm a', 'ls` in a sandbox `', `ls ${'a'.repeat(60)}`, 'ls \u202e', 'mysql -u root -pmadeUp12'])(
  'keeps the command %j out of an action',
  (command) => {
    expect(commandInAction(command, new Redactor())).toBe('this command');
  },
);

it('masks the action, also where the caller wrote the secret', () => {
  const redactor = new Redactor().knowing(['madeUpValue12']);
  const preview = { text: 'Read madeUpValue12', action: 'Read\nmadeUpValue12' };
  expect(previewForReaders(preview, { path: 'madeUpValue12' }, redactor).action).toBe(`Read ${REDACTED}`);
});
