// The watch through broken connections, restarts and a full disk, and within its limits.
import { appendFile, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Redactor, schemaParts } from '@bowline/kit';
import { allFilesIn, connectCommand, connectStdio } from '@bowline/kit/testing';
import { bubblewrapPath } from '@bowline/lab/services/bubblewrap';
import { apply, describeCluster, describeWith, eventually, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { k8sSection } from '../../config.ts';
import { CONFIG_MAPS } from '../../objects/kinds.ts';
import { connectWatching, timelineFrom, untilWatching } from '../../testing/history.ts';
import { startRelay } from '../../testing/relay.ts';
import { configMap, newStateFolder, object, PROGRAM, service } from '../../testing/writer.ts';
import { Contexts } from '../contexts.ts';
import { Clusters } from '../reachable-clusters.ts';
import { SeenSecrets } from '../seen-secrets.ts';
import { Follower } from './follow.ts';

const ONLY_SOME = { enabled_resource_kinds: ['cm', 'secret', 'svc', 'deploy'] };

async function inNewNamespace() {
  const namespace = await freshNamespace('history');
  const secret = object('v1', 'Secret', 'login', { stringData: { user: 'shop', phrase: 'one' } });
  await apply([configMap('settings', { n: '0' }), service('api'), secret], namespace);
  const k = (...args) => kubectl(['-n', namespace, ...args]);
  return { namespace, k, set: (n) => k('patch', 'cm/settings', '-p', JSON.stringify({ data: { n } })) };
}

/** The kept edits and deletions, once there are so many. */
const keptBy = (client, count) =>
  eventually(async () => {
    const { entries } = await timelineFrom(client);
    const kept = entries.filter((entry) => entry.put_back ?? entry.no_put_back);
    expect(kept).toHaveLength(count);
    expect(entries.filter(({ type }) => type !== 'creation')).toEqual(kept);
    return kept;
  });

async function filesOf(state) {
  const root = join(state, 'bowline/k8s/history');
  const [folder] = await readdir(root);
  return (await readdir(join(root, folder))).map((name) => join(root, folder, name));
}

/** A relay that can cut every watch, refuse new ones, and call their version too old. */
async function startFaultyRelay() {
  const relay = { isDown: false, isExpired: false, watches: new Set(), lists: 0 };
  const kubeconfig = await startRelay({
    before({ url, response }) {
      if (!url.includes('watch=true')) {
        if (/configmaps\?limit=50\b/.test(url)) relay.lists++;
      } else if (relay.isDown) {
        response.writeHead(503).end('down');
      } else if (relay.isExpired && url.includes('/configmaps')) {
        relay.isExpired = false;
        const object = { kind: 'Status', code: 410, reason: 'Expired', message: 'too old resource version' };
        response.writeHead(200).end(`${JSON.stringify({ type: 'ERROR', object })}\n`);
      } else {
        relay.watches.add(response);
      }
    },
  });
  const cut = () => {
    relay.isDown = true;
    for (const response of relay.watches) response.destroy();
  };
  return { relay, kubeconfig, cut };
}

/** The arguments and variables of a server that watches, for a process of its own. */
async function programFor(namespace, state) {
  const config = `${state}.json`;
  const k8s = {
    kubeconfig: lab.kubeconfig,
    namespace,
    scope: ONLY_SOME,
    history: { enabled: true, namespaces: [namespace] },
  };
  await writeFile(config, JSON.stringify({ k8s }));
  return { args: ['--config', config], env: { XDG_STATE_HOME: state } };
}

describeCluster('the watch', () => {
  it('resumes a dropped watch with every edit, and lists again after an expired one', async () => {
    const { namespace, k, set } = await inNewNamespace();
    const { relay, kubeconfig, cut } = await startFaultyRelay();
    const client = await connectWatching(namespace, { kubeconfig, scope: ONLY_SOME });
    const untilGap = () =>
      eventually(async () => (await timelineFrom(client)).gaps.find(({ to, kinds }) => !to && !kinds) ?? false);
    cut();
    expect((await untilGap()).why).toMatch(/^the watch had failed: .*503/);
    await set('1');
    await set('2');
    await k('delete', 'svc/api');
    relay.isDown = false;
    const kept = await keptBy(client, 3);
    expect(kept.filter(({ type }) => type === 'edit').map(({ diff }) => diff[0])).toEqual([
      "- data.n: '1'",
      "- data.n: '0'",
    ]);
    expect(kept.find(({ type }) => type === 'deletion').not_before).toBeDefined();
    expect(relay.lists).toBe(1);

    await untilWatching(client);
    cut();
    await untilGap();
    await set('3');
    await set('4');
    Object.assign(relay, { isDown: false, isExpired: true });
    const found = (await keptBy(client, 4)).find(({ diff }) => diff.includes("+ data.n: '4'"));
    expect(found).toMatchObject({
      diff: ["- data.n: '2'", "+ data.n: '4'"],
      summary: expect.stringMatching(/changed between \S+ and/),
    });
    expect(relay.lists).toBe(2);
    expect(await client.text('k8s_changes')).toMatch(
      /Gap in the watch of configmaps from \S+ to \S+: the watch had expired\./,
    );
  });

  it('gives up on a connection that has gone silent', async () => {
    const { namespace, set } = await inNewNamespace();
    let isSilent = true;
    const swallow = ({ url, response }) => {
      if (!url.includes('watch=true') || !isSilent) return;
      isSilent = false;
      Object.assign(response, { write: () => true, end: () => response });
    };
    const config = k8sSection.schema(schemaParts('/', {})).parse({ kubeconfig: await startRelay({ after: swallow }) });
    const closing = new AbortController();
    onTestFinished(() => closing.abort());
    const dependencies = { env: {}, redactor: new Redactor(), closing: closing.signal, seenSecrets: new SeenSecrets() };
    const clusters = new Clusters(new Contexts(config, dependencies));
    const heard = [];
    const listener = {
      onPage() {},
      onListed: () => heard.push('listed'),
      onWatching() {},
      onEvent: (event) => event && heard.push(event.object.data.n),
      onLost: (why) => heard.push(why),
    };
    const open = (signal) => clusters.open(undefined, signal);
    void new Follower(open, { resource: CONFIG_MAPS, namespace }, listener, 2).run(closing.signal);
    await eventually(() => heard.includes('listed'));
    await set('1');
    await eventually(() => heard.includes('1'));
    expect(heard.slice(heard.indexOf('listed') + 1, heard.indexOf('1'))).toContain('the connection had gone silent');
  });

  it.concurrent('after kill -9 and a torn line, has what it had, and finds what changed in between', async () => {
    const { namespace, k, set } = await inNewNamespace();
    const state = newStateFolder();
    const { args, env } = await programFor(namespace, state);
    const killed = await connectStdio(PROGRAM, args, { env });
    try {
      await untilWatching(killed);
      await set('1');
      await keptBy(killed, 1);
    } finally {
      process.kill(killed.pid, 'SIGKILL');
      await killed.close();
    }
    for (const path of await filesOf(state))
      if (path.endsWith('.jsonl')) await appendFile(path, '{"v":1,"namespace":"","id');
    // A Secret's edit is told from its creation by its time, which has whole seconds.
    const killedAt = Math.floor(Date.now() / 1000);
    await eventually(() => Date.now() / 1000 >= killedAt + 1.1);
    await set('2');
    await k('delete', 'svc/api');
    await k('patch', 'secret/login', '-p', '{"stringData":{"phrase":"two"}}');

    const client = await connectWatching(namespace, { scope: ONLY_SOME }, state);
    const kept = await keptBy(client, 4);
    const found = kept.filter((entry) => entry.not_before).sort((a, b) => a.object.kind.localeCompare(b.object.kind));
    expect(found).toMatchObject([
      { diff: ["- data.n: '1'", "+ data.n: '2'"] },
      { diff: ['~ data.phrase may have changed'] },
      { type: 'deletion', put_back: { summary: 'Put back the deleted Service api' } },
    ]);
    expect((await timelineFrom(client)).gaps).toEqual([
      { from: expect.any(String), to: expect.any(String), why: expect.stringContaining('was not running') },
    ]);
  });

  it.concurrent('removes the oldest changes to stay within its size, and notes up to when', async () => {
    const { namespace } = await inNewNamespace();
    const client = await connectWatching(namespace, { history: { megabytes: 1 }, scope: ONLY_SOME });
    const big = (n) => JSON.stringify(configMap('settings', { n: `round ${n}. ${'some text '.repeat(4000)}` }));
    const rounds = Array.from({ length: 30 }, (_, n) => big(n));
    await kubectl(['replace', '-n', namespace, '-f', '-'], rounds.join('\n'));
    await eventually(() => expect(allFilesIn(client.state)).toContain('round 29.'));
    await client.close();
    const sizes = await Promise.all((await filesOf(client.state)).map(async (path) => (await stat(path)).size));
    expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(1024 * 1024);
    const stored = allFilesIn(client.state);
    expect(stored).toContain('round 26.');
    expect(stored).not.toContain('round 3.');
    expect(stored).toMatch(/"forgottenUntil":\d{13}/);
  });

  it.concurrent('forgets a change after its time', async () => {
    const { namespace, k } = await inNewNamespace();
    const client = await connectWatching(namespace, { history: { hours: 4 / 3600 }, scope: ONLY_SOME });
    const hasChanges = async () => (await filesOf(client.state)).some((path) => path.endsWith('.changes.jsonl'));
    await Promise.all([k('delete', 'svc/api'), eventually(hasChanges)]);
    await eventually(async () => (await timelineFrom(client, { kind: 'svc' })).entries.length === 0);
    await eventually(async () => !(await hasChanges()));
    await client.close();
    expect(allFilesIn(client.state)).not.toContain('clusterIP');
  });

  describeWith(bubblewrapPath, 'on a small disk', (bwrap) => {
    it.concurrent('goes on when the disk is full, and shows the gap', async () => {
      const { namespace, set } = await inNewNamespace();
      const state = newStateFolder();
      await mkdir(state);
      const { args, env } = await programFor(namespace, state);
      const mounts = ['--die-with-parent', '--dev-bind', '/', '/', '--size', String(1024 * 1024), '--tmpfs', state];
      const command = ['sh', '-c', `echo $$ > ${state}.pid; exec "$@"`, 'sh', process.execPath, PROGRAM, ...args];
      const client = await connectCommand({ command: bwrap, args: [...mounts, ...command], env });
      try {
        await untilWatching(client);
        const filler = `/proc/${(await readFile(`${state}.pid`, 'utf8')).trim()}/root${state}/fill`;
        await expect(writeFile(filler, Buffer.alloc(2 * 1024 * 1024))).rejects.toThrow('ENOSPC');
        await set('1');
        await eventually(async () =>
          expect(await client.text('k8s_changes')).toMatch(/Gap in the watch since \S+: the disk was full/),
        );
        await rm(filler);
        await set('2');
        expect(await keptBy(client, 1)).toMatchObject([{ diff: ["- data.n: '1'", "+ data.n: '2'"] }]);
        expect((await timelineFrom(client)).gaps).toMatchObject([{ to: expect.any(String), why: 'the disk was full' }]);
      } finally {
        await client.close();
      }
    });
  });
});
