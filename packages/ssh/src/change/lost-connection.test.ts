import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { META } from '@bowline/kit';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { fileWith, knownLine, ownFolder, soon } from '../testing/clients.ts';
import { openOnMachines, sharedMachine } from '../testing/machines.ts';
import { listen } from '../testing/relay.ts';

const OLD = `DB_PASSWORD=Zx9-made-up-Pw41\n${'an old line\n'.repeat(100)}`;
const NEW = 'a new line\n'.repeat(9000);

/** A network that counts what passes, and breaks after a number of bytes in one direction. */
async function breakableLink(port: number) {
  const link = {
    passed: { up: 0, down: 0 },
    starts: { up: [], down: [] },
    limit: { up: Infinity, down: Infinity },
    staysDown: false,
    isDown: false,
  };
  const { addr } = await listen((near) => {
    if (link.isDown) return void near.destroy();
    const far = connect({ host: '127.0.0.1', port, noDelay: true }).on('error', () => near.destroy());
    near.on('close', () => far.end());
    far.on('close', () => near.end());
    for (const [way, from, to] of [
      ['up', near, far],
      ['down', far, near],
    ]) {
      from.on('data', (chunk) => {
        const room = link.limit[way] - link.passed[way];
        link.starts[way].push(link.passed[way]);
        link.passed[way] += chunk.length;
        to.write(chunk.subarray(0, room));
        if (chunk.length < room) return;
        link.limit[way] = Infinity;
        link.isDown = link.staysDown;
        near.destroy();
      });
    }
  });
  const reset = (limit = {}, staysDown = false) =>
    Object.assign(link, {
      passed: { up: 0, down: 0 },
      starts: { up: [], down: [] },
      limit: { up: Infinity, down: Infinity, ...limit },
      staysDown,
      isDown: false,
    });
  return { addr, link, reset };
}

describeWith(machinePrograms, 'a connection that drops during a write', () => {
  const machine = sharedMachine();

  it.each(['up', 'down'])('leaves the old file or the new one, and a true undo (going %s)', async (way) => {
    const { addr, link, reset } = await breakableLink(machine.port);
    const known = fileWith(knownLine(addr, machine.hostKey) + readFileSync(machine.knownHosts, 'utf8'));
    const options = { entry: { addr }, section: { known_hosts: known }, env: { HOME: ownFolder() }, confirm: 'host' };
    const client = await openOnMachines([machine], options);
    const later = await openOnMachines([machine], options);
    await machine.asRoot('mkdir -p /srv/app; cat > /srv/app/conf', OLD);
    const args = { host: 'web1', path: '/srv/app/conf', content: NEW, sudo: true };
    const noScriptRuns = () =>
      soon(async () => expect(await machine.asRoot('cat /proc/[0-9]*/comm')).not.toMatch(/^(?:sh|sudo)$/m));
    const content = () => machine.asRoot('cat /srv/app/conf');

    async function write(limit = {}, staysDown = false) {
      const meta = { [META.previewId]: (await client.preview('ssh_write', args)).id };
      reset(limit, staysDown);
      return client.call('ssh_write', args, { meta });
    }

    // An undisturbed write shows where its messages start. The link is then cut at each, and after the last byte.
    expect((await write()).isError).toBe(false);
    const cuts = [...link.starts[way].map((start) => start + 1), link.passed[way] - 40, link.passed[way]];
    await later.text('ssh_undo', {});

    const seen = new Set();
    for (const [index, cut] of cuts.entries()) {
      // Every other time, the host cannot be reached again either.
      const { text, isError } = await write({ [way]: cut }, index % 2 === 0);
      await noScriptRuns();
      reset();
      const now = await content();
      expect([OLD, NEW].includes(now), text).toBe(true);
      expect(await machine.asRoot('ls -A /srv/app')).toBe('conf\n');
      const claim = isError ? (/not known whether/.test(text) ? 'either' : OLD) : NEW;
      expect(claim === 'either' || claim === now, text).toBe(true);

      const undone = await later.call('ssh_undo', {});
      expect(undone.text).toMatch(now === NEW ? /^Undid/ : /nothing to undo|no change/);
      expect((await content()) === OLD).toBe(true);
      seen.add(`${claim === 'either' ? 'in doubt' : 'sure'}, ${now === NEW ? 'new' : 'old'}`);
    }
    expect([...seen]).toEqual(expect.arrayContaining(['sure, old', 'in doubt, old']));
    expect([...seen].join()).toContain('new');
  });
});
