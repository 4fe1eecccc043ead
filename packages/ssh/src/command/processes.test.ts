import { expect, it } from 'vitest';
import { groupsOfCommand } from './processes.ts';

const stat = (pid, name, parent, group, session, ticks = 1000) =>
  `${pid} (${name}) S ${parent} ${group} ${session} ${'0 '.repeat(15)}${ticks} 0 0`;

it('reads ps where there is no /proc, and keeps to this connection', () => {
  const listing = [
    'self 30',
    '10 1 10 sshd-session',
    '11 1 11 sshd-session',
    '20 10 20 sleep',
    '21 11 21 vim',
    '30 10 30 sh',
  ];
  expect(groupsOfCommand(listing.join('\n'), 1000)).toEqual([20]);
});

it('is not misled by a name with spaces and brackets', () => {
  const listing = [
    'self 30',
    stat(10, 'sshd', 1, 10, 10),
    stat(20, 'a) S 1 1 (b', 10, 20, 20),
    stat(30, 'sh', 10, 30, 30),
  ];
  expect(groupsOfCommand(listing.join('\n'), 1000)).toEqual([20]);
});

it('takes no siblings from a server that runs all connections in one process', () => {
  const listing = [
    'self 30',
    stat(10, 'tailscaled', 1, 10, 10),
    stat(20, 'vim', 10, 20, 20),
    stat(30, 'sh', 10, 30, 30),
  ];
  expect(groupsOfCommand(listing.join('\n'), 1000)).toEqual([]);
});

it('leaves a writer from before the command, and never names group 0 or 1', () => {
  const writers = [
    stat(20, 'old', 1, 20, 20, 500),
    stat(21, 'new', 1, 21, 21, 950),
    stat(22, 'odd', 1, 1, 1),
    stat(23, 'odd', 1, 0, 0),
  ];
  const listing = [
    'self 30',
    ...writers,
    stat(30, 'sh', 10, 30, 30),
    ...[20, 21, 22, 23].map((pid) => `writer ${pid}`),
  ];
  expect(groupsOfCommand(listing.join('\n'), 1000)).toEqual([21]);
});

it('finds nothing in what a network device answers', () => {
  expect(groupsOfCommand("% Invalid input detected at '^' marker.", 1000)).toEqual([]);
});
