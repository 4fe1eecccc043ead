import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { findKeyFile } from './find-key-file.ts';

const HOME = process.env.HOME;
for (const file of [
  'Documents/my key (2).pem',
  '.ssh/prod-1.pem',
  '.ssh/twice.pem',
  'Downloads/twice.pem',
  'work/aws/deep.pem',
]) {
  mkdirSync(dirname(join(HOME, file)), { recursive: true });
  writeFileSync(join(HOME, file), '');
}
symlinkSync(join(HOME, '.ssh/prod-1.pem'), join(HOME, 'Downloads/prod-1.pem'));
const find = (typed: string) => findKeyFile(typed, { HOME });

it.each([
  '~/Documents/my key (2).pem',
  '~Documnets/my key (2).pem',
  ' "~/Documents/my key (2).pem" ',
  "~/'Documents/my key (2).pem'",
  "~/Documents/'my key (2).pem'",
  '“~/documents/My Key (2).PEM”',
  String.raw`~/Documents/my\ key\ \(2\).pem`,
  '$HOME/Documents/my key (2).pem',
  `file://${HOME}/Documents/my%20key%20(2).pem`,
  '~/Downloads/my key (2).pem',
  'my key (2).pem',
])('finds %s', async (typed) => {
  expect(await find(typed)).toBe(join(HOME, 'Documents/my key (2).pem'));
});

it('follows several misspelt folders', async () => {
  expect(await find('~/wrok/AWS/deep.pem')).toBe(join(HOME, 'work/aws/deep.pem'));
});

it('lists two that fit, unless the path settles it or they are one file', async () => {
  await expect(find('twice.pem')).rejects.toThrow(/none was used.*\.ssh\/twice.pem\n.*Downloads\/twice.pem/s);
  expect(await find('~/Downloads/twice.pem')).toBe(join(HOME, 'Downloads/twice.pem'));
  expect(await find('prod-1.pem')).toContain('prod-1.pem');
});

it.each(['~/.ssh/prod-2.pem', '~/.ssh', '""'])('takes no other file for %s', async (typed) => {
  await expect(find(typed)).rejects.toThrow('No key file was found');
});

it('does not repeat a pasted key', async () => {
  await expect(find('-----BEGIN OPENSSH PRIVATE KEY----- b3Bl')).rejects.toThrow(/^identity_file takes .* itself\.$/);
});
