import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { META } from '@bowline/kit';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { entryOf, fileWith, open, sharedSshd } from '../testing/clients.ts';
import { listen } from '../testing/relay.ts';

describeWith(openSshPrograms, 'a command on several hosts', () => {
  const usual = sharedSshd({ config: ['MaxStartups 100', 'SetEnv ROLE=usual'] });
  const odd = sharedSshd({ config: ['SetEnv ROLE=odd'] });
  const webs = (count: number) =>
    Array.from({ length: count }, (_, index) => entryOf(usual, { name: `web${index + 1}` }));

  function openOnAll(hosts: object[], confirm?: 'host') {
    const known = fileWith([usual, odd].map(({ knownHosts }) => readFileSync(knownHosts, 'utf8')).join(''));
    return open({ known_hosts: known, hosts }, {}, confirm);
  }

  it('asks once, naming every host, and shows each outcome once with the odd one first', async () => {
    const client = await openOnAll([...webs(3), entryOf(odd, { name: 'db1' }), entryOf(odd, { name: 'other' })]);
    expect(await client.text('ssh', { hosts: ['web*', 'db1', 'web2'], command: 'echo $ROLE' })).toBe(
      [
        'Succeeded on 4 hosts, with 2 different outcomes.',
        '=== db1 ===\nexit code 0\n--- stdout ---\nodd',
        '=== web1, web2, web3 (3 hosts) ===\nexit code 0\n--- stdout ---\nusual',
      ].join('\n\n'),
    );
    expect(client.questions).toEqual([
      expect.stringContaining(`web3 → tester@${usual.addr}\n  db1 → tester@${odd.addr}`),
    ]);
  });

  it('does not call outputs equal that differ only in what is masked or cut', async () => {
    const client = await openOnAll([...webs(1), entryOf(odd, { name: 'db1' })]);
    for (const command of ['echo DB_PASSWORD=Zx9-made-up-$ROLE', 'seq 9000; echo $ROLE | md5sum; seq 9000']) {
      const text = await client.text('ssh', { hosts: ['*'], command });
      expect(text).toContain('2 different outcomes');
      expect(text).not.toContain('made-up');
      expect(text.match(/bytes left out/g) ?? []).toHaveLength(command.startsWith('seq') ? 2 : 0);
    }
  });

  it('goes on when a host cannot be reached, and then fails', async () => {
    const closed = await listen((socket) => socket.destroy());
    const client = await openOnAll([...webs(2), entryOf(usual, { name: 'gone', addr: closed.addr })]);
    expect(await client.error('ssh', { hosts: '*', command: 'true' })).toMatch(
      /^Failed on 1 of 3 hosts.*=== gone ===\nCannot log in.*=== web1, web2 \(2 hosts\) ===\nexit code 0/s,
    );
  });

  it('works on 20 at a time, and says whose outcomes there is no room for', async () => {
    const client = await openOnAll(webs(45));
    const wait = 'for n in $(seq 600); do [ $(grep -c + turns) -ge 20 ] && break; sleep 0.1; done';
    const command = `echo + >> turns; ${wait}; echo - >> turns; seq -f "$$ %g" 500`;
    const text = await client.text('ssh', { hosts: ['web*'], command, timeout_seconds: 200 });
    let running = 0;
    const counts = readFileSync(join(usual.home, 'turns'), 'utf8')
      .split('\n')
      .map((sign) => (running += sign === '+' ? 1 : -1));
    expect(Math.max(...counts)).toBe(20);
    const leftOut = Number(/no room for the outcomes on (\d+) more hosts/.exec(text)?.[1]);
    expect(text.match(/^=== /gm)).toHaveLength(45 - leftOut);
  });

  it('refuses before asking if a name or glob is wrong, and runs on no host but those shown', async () => {
    const client = await openOnAll(webs(2));
    expect(await client.error('ssh', { hosts: ['web1', 'wbe2'], command: 'true' })).toContain('Did you mean "web2"?');
    expect(await client.error('ssh', { hosts: ['db*'], command: 'true' })).toContain('No host fits "db*"');
    expect(await client.error('ssh', { host: 'web1', hosts: ['web2'], command: 'true' })).toContain('not both');
    expect(await client.error('ssh', { command: 'true' })).toContain('Give host');
    expect(client.questions).toEqual([]);

    const args = { hosts: ['web*'], command: 'true' };
    const meta = { [META.previewId]: (await client.preview('ssh', args)).id };
    expect(await (await openOnAll(webs(3), 'host')).error('ssh', args, { meta })).toContain('not what was approved');
  });
});
