import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, freePort } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { entryOf, fileWith, knownLine, open, openOn, ownSshd, sharedSshd, soon } from '../testing/clients.ts';
import { listen, relayTo } from '../testing/relay.ts';

describeWith(openSshPrograms, 'connections', () => {
  const sshd = sharedSshd();
  const read = (file: string) => readFileSync(join(sshd.home, file), 'utf8');
  async function throughRelay() {
    const relay = await relayTo(sshd.port);
    const known_hosts = fileWith(knownLine(relay.addr, sshd.hostKeys[0]));
    return { relay, web: await open({ known_hosts, hosts: [entryOf(sshd, { addr: relay.addr })] }) };
  }

  it('runs 30 commands at once on one host, each once and with its own output', async () => {
    const web = await openOn(sshd);
    const numbers = Array.from({ length: 30 }, (_, index) => index);
    // None ends until all have started.
    const command = (n) => `echo ${n} >> all; until [ $(wc -l < all) -ge 30 ]; do sleep 0.5; done; echo ${n}`;
    const texts = await Promise.all(numbers.map((n) => web.run(command(n))));
    expect(texts).toEqual(numbers.map((n) => `exit code 0\n--- stdout ---\n${n}`));
    expect(read('all').trim().split('\n')).toHaveLength(30);
  });

  it('takes turns on a host that lets in only one connection', async () => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    relay.leadTo(await freePort());
    const texts = await Promise.all([1, 2, 3].map((n) => web.run(`sleep 0.05; echo ${n}`)));
    expect(texts.map((text) => text.at(-1))).toEqual(['1', '2', '3']);
  });

  it('carries on after the server was restarted between calls', async () => {
    const web = await openOn(sshd);
    await web.run('echo before >> restart');
    await sshd.restart();
    await web.run('echo after >> restart');
    expect(read('restart')).toBe('before\nafter\n');
  });

  it('moves to a new connection if the old one proves dead before the command is sent', async () => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    for (const socket of relay.sockets)
      socket
        .unpipe()
        .resume()
        .once('data', () => socket.resetAndDestroy());
    await web.run('echo run >> stale');
    expect(read('stale')).toBe('run\n');
  });

  it('does not repeat a command whose connection is lost while it runs', async () => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    const call = web.fail('echo run >> lost; sleep 5');
    await soon(() => read('lost'));
    for (const socket of relay.sockets) socket.destroy();
    expect(await call).toContain('not sent again');
    await web.run('true');
    expect(read('lost')).toBe('run\n');
  });

  it.each([
    ['turns to junk', (socket) => socket.write(Buffer.alloc(70_000, 'junk')), 60, 'The connection was lost'],
    ['stalls', (socket) => socket.unpipe(), 5, 'MAY STILL BE RUNNING'],
  ])('keeps the output of a command whose connection %s, and goes on', async (name, fault, timeout_seconds, ending) => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    const [socket] = relay.sockets;
    // Only the packet with the output is this long.
    const write = socket.write.bind(socket);
    socket.write = (chunk) => {
      const wasTaken = write(chunk);
      if (chunk.length > 1000 && chunk.length < 70_000) fault(socket);
      return wasTaken;
    };
    const text = await web.fail(`echo run >> '${name}'; printf %01000d 7; sleep 60`, { timeout_seconds });
    expect(text).toMatch(new RegExp(`${ending}.*0007$`, 's'));
    expect(await web.run(`cat '${name}'`)).toMatch(/---\nrun$/);
  });

  it('does not repeat a command that the host never acknowledged', async () => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    // Only the packet with the command is this long. Nothing that follows it gets back.
    const [socket] = relay.sockets;
    socket.on('data', (chunk) => {
      if (chunk.length > 1000) socket.write = () => true;
    });
    const call = web.fail(`echo run >> unheard #${'x'.repeat(1000)}`);
    await soon(() => read('unheard'));
    socket.destroy();
    expect(await call).toContain('The command may have started. It was not sent again');
    expect(read('unheard')).toBe('run\n');
  });

  it('gives up on a server that accepts and then says nothing, and hangs up', async () => {
    const silent = await listen((socket) => socket.resume());
    const web = await openOn(sshd, { addr: silent.addr });
    expect(await web.fail('true', { timeout_seconds: 1 })).toMatch(/Timed out after 1 second.*was not sent/);
    await soon(() => silent.sockets.size === 0);
  });

  it('names a closed port, and one that does not speak SSH', async () => {
    const closed = await openOn(sshd, { addr: `127.0.0.1:${await freePort()}` });
    expect(await closed.fail('true')).toMatch(/Cannot log in to web.*ECONNREFUSED/);
    const other = await listen((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
    expect(await (await openOn(sshd, { addr: other.addr })).fail('true')).toMatch(
      /Cannot log in to web.*(lost|closed)/,
    );
  });

  it('does not keep trying a host that opens no sessions', async () => {
    const bastion = await ownSshd({ config: ['MaxSessions 0'] });
    expect(await (await openOn(bastion)).fail('touch ran')).toContain('the command was not sent');
    expect(existsSync(join(bastion.home, 'ran'))).toBe(false);
  });

  it('closes a client’s connections when it leaves', async () => {
    const { relay, web } = await throughRelay();
    await web.run('true');
    expect(relay.sockets.size).toBe(1);
    await web.close();
    await soon(() => relay.sockets.size === 0);
  });
});
