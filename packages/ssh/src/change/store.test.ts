import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { ownFolder } from '../testing/clients.ts';
import { openOnMachines, ownMachine } from '../testing/machines.ts';
import { storeOf } from './store.ts';

const SAMPLES = join(import.meta.dirname, 'samples', 'format-1');

function withSamples() {
  const env = { HOME: ownFolder() };
  const folder = join(env.HOME, '.local/state/bowline/ssh/changes');
  cpSync(SAMPLES, folder, { recursive: true });
  return { env, folder, store: storeOf(env) };
}

it('says so of a change that a later release wrote', async () => {
  const { folder, store } = withSamples();
  const { id } = await store.findLatest(() => true);
  const file = join(folder, `${id}.json`);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"version": 1', '"version": 99'));
  await expect(store.find(id)).rejects.toThrow('a later release');
});

describeWith(machinePrograms, 'changes that were stored in format 1', () => {
  it('are undone: a copy, then lines, then a new file', async () => {
    const machine = await ownMachine();
    const { env, store } = withSamples();
    const route = `ops@${machine.addr}`;
    const copied = await store.findLatest(() => true);
    for (let change; (change = await store.findLatest((one) => one.route !== route));)
      await store.save({ ...change, route });
    await machine.asRoot(`cd /home/ops; echo port=8080 > app.conf; mkdir -p .local/state/bowline/undo
      printf 'port=8080\\npassword=Zx9-made-up-Pw41\\n' > ${copied.reversal.path}; chown -R ops: .`);

    const client = await openOnMachines([machine], { env });
    await client.text('ssh_undo');
    await client.text('ssh_undo');
    expect(await machine.asRoot('cat /home/ops/app.conf')).toBe('port=80\npassword=Zx9-made-up-Pw41\n');
    expect(await client.text('ssh_undo')).toContain('app.conf is deleted');
  });
});
