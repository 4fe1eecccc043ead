import { expect, it } from 'vitest';
import { layOut } from './question.ts';
import { splitIntoRows } from './rows.ts';
import { widthOf } from './style.ts';

const plain = (text) => text;

const question = (preview, startsWithTarget, action) =>
  layOut({ tool: 'write', action, preview, startsWithTarget, reason: 'Why.' }, plain, { columns: 40, rows: 20 });

it('makes no banner of a line that only looks like a target', () => {
  expect(question('context: staging  server: https://a').footer.join('\n')).not.toContain('staging');
});

it('keeps every row of a preview behind a bar, and spells out what a terminal would obey', () => {
  const line = `+${'界'.repeat(30)}${' '.repeat(50)}Approve?`;
  const rows = question(`${line}\r\x1b[1A\u202e`).body.slice(1, -1);
  for (const row of rows) expect([/^[│┆] /.test(row), widthOf(row) <= 40]).toEqual([true, true]);
  expect(rows.map((row) => row.slice(2)).join('')).toBe(`${line}\\x0d\\x1b[1A\\u{202e}`);
});

it('breaks a preview between words', () => {
  const { body } = question('It can read your credentials, and rewind restores nothing.');
  expect(body.slice(1, -1)).toEqual(['│ It can read your credentials, and ', '┆ rewind restores nothing.']);
});

it('lays out a very long line that is not ASCII, and splits none of its characters', () => {
  const family = '👨‍👩‍👧';
  const rows = splitIntoRows(`a${`${family}🇳🇿e\u0301`.repeat(20_000)}`, 2);
  expect(new Set(rows)).toEqual(new Set(['a', family, '🇳🇿', 'e\u0301']));
});

it('says that a preview is taller than the screen, and repeats its context and warnings', () => {
  const { body, footer } = question(
    `context: prod  server: https://a\n! It cannot be undone.\n${'+ a\n'.repeat(50)}`,
    true,
  );
  expect(body).toHaveLength(54);
  expect(footer.join('\n')).toMatch(/52 lines.*\n.*\n│  context: prod.*\n│ ! It cannot be undone\./);
});

it('asks with the action, and shows the context and the title once', () => {
  const action = 'Patch ConfigMap a/b in prod';
  const { body, footer, prompt } = question(`context: prod\n${action}\n+ ${action}`, true, action);
  expect(body).toEqual(['┌ write', '│  context: prod ', `│ + ${action}`, '└']);
  expect(footer.join('\n')).not.toContain('prod');
  expect(prompt).toBe(`${action}?`);
});

it('names the tool if there is no action, and keeps an action to one line of plain text', () => {
  expect(question('Scale web').prompt).toBe('Approve write?');
  expect(question('', false, 'Read a\nb\x1b[2K').prompt).toBe('Read a b\\x1b[2K?');
});

it('shows a line of a command that reads like the action', () => {
  // Without the line that ends it, the here-document would seem to hold the command below.
  const action = 'Run this command';
  const { body } = question(`$ cat <<'${action}'\n${action}\nrm a`, false, action);
  expect(body).toContain(`│ ${action}`);
});
