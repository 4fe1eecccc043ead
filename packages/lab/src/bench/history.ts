import { randomUUID } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapInParallel, sumOf } from '@bowline/kit';
import { startHttp } from '@bowline/kit/testing';
import type { Suite } from '../measure/figures.ts';
import { peakOfTreeMb, peakOfTreeSharingMb, residentMb } from '../measure/memory.ts';
import { median } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { descendantsOf } from '../process/descendants.ts';
import { eventually } from '../process/eventually.ts';
import { type SeededCluster, startSeededCluster } from '../seed/seed.ts';
import { podTemplate } from '../seed/workload.ts';

const PODS = 2000;
/** As if each had five of the pods. */
const APPS = 400;
const CHANGES = 20_000;
/** Memory is compared between the third and the last. */
const STAGES = 5;

const settingsFile = (round: number): string =>
  Array.from({ length: 40 }, (_, line) => `setting_${line}: ${line === 7 ? round : 'a value of usual length'}`).join(
    '\n',
  );

/** Each application has these four objects. Each round changes one value in each. */
function objectsOf({ namespace }: SeededCluster, app: string, round: number) {
  const core = `/api/v1/namespaces/${namespace}`;
  const template = podTemplate(app);
  template.spec.containers[0].image = `registry.example.com/shop/${app}:2.${round}`;
  return [
    { path: `${core}/configmaps`, body: { data: { 'settings.yaml': settingsFile(round), region: 'eu-west' } } },
    { path: `${core}/secrets`, body: { stringData: { user: app, password: randomUUID() } } },
    {
      path: `${core}/services`,
      body: { spec: { clusterIP: 'None', selector: { app }, ports: [{ port: 80 + round }] } },
    },
    {
      path: `/apis/apps/v1/namespaces/${namespace}/deployments`,
      body: { spec: { replicas: PODS / APPS, selector: { matchLabels: { app } }, template } },
    },
  ];
}

async function storedFiles(state: string): Promise<{ name: string; text: string }[]> {
  const root = join(state, 'bowline/k8s/history');
  const names = (await readdir(root, { recursive: true })).filter((name) => /\.jsonl?$/.test(name));
  return Promise.all(names.map(async (name) => ({ name, text: await readFile(join(root, name), 'utf8') })));
}

export const suite: Suite = async (figures, defer) => {
  const cluster = await startSeededCluster(PODS);
  defer(cluster.stop);
  const { request, kubeconfig, namespace } = cluster;
  const apps = Array.from({ length: APPS }, (_, index) => `app-${index}`);
  await mapInParallel(apps, async (name) => {
    for (const { path, body } of objectsOf(cluster, name, 0))
      await request(path, { method: 'POST', body: { metadata: { name }, ...body } });
  });

  const { path: home, remove } = tempFolder('history');
  defer(remove);
  const config = join(home, 'config.json');
  const team = { users: [{ name: 'lead', token_env: 'LEAD_TOKEN', role: 'approver' }] };
  const k8s = { enabled: true, kubeconfig, namespace, allow_writes: true };
  await writeFile(config, JSON.stringify({ team, k8s }));
  const token = randomUUID();
  const env = { LEAD_TOKEN: token, HOME: home, XDG_STATE_HOME: home, NODE_EXTRA_CA_CERTS: undefined };
  const server = await startHttp(programPath('cli'), ['console', '--config', config, '--http', '0'], env);
  defer(() => server.stop().then(() => {}));
  const pid = server.child.pid ?? 0;
  await eventually(async () => (await storedFiles(home)).some(({ name }) => name.endsWith('.run.json')));
  const processes = [pid, ...descendantsOf(pid)];
  figures.note(`watching ${PODS} pods’ worth of objects, in all`, peakOfTreeSharingMb(pid), 'MB');

  const memory: number[] = [];
  const turns = Array.from({ length: CHANGES }, (_, turn) => turn);
  const began = performance.now();
  await mapInParallel(turns, async (turn) => {
    if (turn % 100 === 0) memory.push(sumOf(processes, residentMb));
    const name = apps[turn % APPS] ?? '';
    const round = Math.floor(turn / APPS) + 1;
    const objects = objectsOf(cluster, name, round);
    const { path, body } = objects[round % objects.length] ?? {};
    await request(`${path}/${name}?fieldManager=kubectl-patch`, { method: 'PATCH', body: body ?? {} });
  });
  figures.note('changes a second', CHANGES / ((performance.now() - began) / 1000));

  const countStored = async (): Promise<number> =>
    sumOf(await storedFiles(home), ({ text }) => text.split('"verb":"edit"').length - 1);
  await eventually(async () => (await countStored()) >= CHANGES, { timeoutMs: 30_000 }).catch(() => {});
  figures.atLeast('changes stored', await countStored(), CHANGES);
  figures.note('size of the store', sumOf(await storedFiles(home), ({ text }) => text.length) / 1e6, 'MB');

  const askedAt = performance.now();
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(`${server.url}/api/changes?namespace=${namespace}`, { headers });
  if (!(await reply.text()).includes('"put_back"')) throw new Error('The timeline has no old values.');
  figures.note('the page’s timeline of them', performance.now() - askedAt, 'ms');

  const ofStage = (stage: number): number =>
    median(memory.slice((stage * memory.length) / STAGES, ((stage + 1) * memory.length) / STAGES));
  figures.note('after all that, sum of each process’s resident peak', peakOfTreeMb(pid), 'MB');
  figures.atMost('after all that, in all', peakOfTreeSharingMb(pid), 300, 'MB');
  figures.atMost('memory in the last fifth, against the third', ofStage(STAGES - 1) / ofStage(2), 1.05, '×');
};
