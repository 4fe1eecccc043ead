import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf, type DiagnosisReport } from '@bowline/kit';
import { connectStdio, startHttp } from '@bowline/kit/testing';
import type { Figures, Suite } from '../measure/figures.ts';
import { median } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { eventually } from '../process/eventually.ts';
import type { Defer } from '../process/teardown.ts';
import { type SeededCluster, startSeededCluster } from '../seed/seed.ts';

const PODS = 2000;
const ROUNDS = 20;
const WARM_UP = 5;
const POLL_MS = 5;
/** Lets the console finish what it adds after the question, so that this does not fall into the next timing. */
const PAUSE_MS = 1000;
const STORM_ALERTS = 1000;
const STORM_NAMESPACES = 250;
const STORM_MS = 60_000;
const TOKENS = { LEAD: randomUUID(), ALERTS: randomUUID() };

type Labels = Record<string, string | undefined>;

interface Listed {
  id: string;
  alerts_firing: number;
}

async function startConsole({ folder, kubeconfig, namespace }: SeededCluster, defer: Defer) {
  const config = join(folder, 'console.json');
  const settings = {
    team: { users: [{ name: 'lead', role: 'approver', token_env: 'LEAD' }] },
    console: { alerts_token_env: 'ALERTS' },
    k8s: { enabled: true, kubeconfig, namespace, allow_writes: true },
    workspace: { enabled: false },
  };
  await writeFile(config, JSON.stringify(settings));
  const env = { ...TOKENS, HOME: folder, XDG_STATE_HOME: folder, NODE_EXTRA_CA_CERTS: undefined };
  const server = await startHttp(programPath('cli'), ['console', '--config', config, '--http', '0'], env);
  defer(() => server.stop().then(() => {}));

  async function list(path: string): Promise<Listed[]> {
    const reply = await fetch(`${server.url}/api/${path}`, { headers: { authorization: `Bearer ${TOKENS.LEAD}` } });
    return (await reply.json()) as Listed[];
  }
  async function post(status: string, labels: Labels): Promise<void> {
    const body = JSON.stringify({ version: '4', alerts: [{ status, labels }] });
    const headers = { authorization: `Bearer ${TOKENS.ALERTS}` };
    const reply = await fetch(`${server.url}/alerts`, { method: 'POST', headers, body });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`An alert was not taken: ${text}`);
  }
  return { server, list, post };
}

type Console = Awaited<ReturnType<typeof startConsole>>;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measureAlertToFix(cluster: SeededCluster, { list, post }: Console, figures: Figures, defer: Defer) {
  const { namespace, kubeconfig, folder } = cluster;
  const env = { XDG_CONFIG_HOME: folder, XDG_STATE_HOME: join(folder, 'alone'), NODE_EXTRA_CA_CERTS: undefined };
  const alone = await connectStdio(programPath('k8s'), ['--kubeconfig', kubeconfig, '--allow-writes'], { env });
  defer(() => alone.close());
  const meta = { 'bowline/max-bytes': 1024 * 1024 };
  const report = JSON.parse(
    await alone.text('k8s_diagnose', { namespace, format: 'json' }, { meta }),
  ) as DiagnosisReport;
  const fix = report.findings.find(({ fixes, object }) => fixes.length === 1 && object.kind === 'Deployment')?.fixes[0];
  if (!fix) throw new Error('No finding of the seeded cluster has a fix.');

  const questionsAre = (count: number) =>
    eventually(async () => (await list('questions')).length === count, { intervalMs: POLL_MS });
  const floor: number[] = [];
  const ours: number[] = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const labels = { alertname: `Failing${round}`, severity: 'critical', namespace, deployment: fix.arguments.name };
    floor.push(
      await timed(() => alone.text('k8s_diagnose', { namespace }).then(() => alone.text('k8s_plan', fix.arguments))),
    );
    ours.push(await timed(() => post('firing', labels).then(() => questionsAre(1))));
    await post('resolved', labels);
    await questionsAre(0);
    await sleep(PAUSE_MS);
  }
  const floorMs = median(floor.slice(WARM_UP));
  const ourMs = median(ours.slice(WARM_UP));
  figures.note(`k8s_diagnose and k8s_plan, ${PODS} pods`, floorMs, 'ms');
  figures.note('from an alert to a waiting fix', ourMs, 'ms');
  figures.atMost('an alert, against those two calls', ourMs / floorMs, 1.5, '×');
}

/** Each alert is a webhook of its own. The console is killed after the last, and a new one is asked what it has. */
async function measureStorm(cluster: SeededCluster, { server, post }: Console, figures: Figures, defer: Defer) {
  const start = performance.now();
  const answers: Promise<number>[] = [];
  for (let index = 0; index < STORM_ALERTS; index++) {
    await sleep(Math.max(start + (index * STORM_MS) / STORM_ALERTS - performance.now(), 0));
    const labels = { alertname: 'PodDown', namespace: `team-${index % STORM_NAMESPACES}`, pod: `web-${index}` };
    answers.push(timed(() => post('firing', labels)));
  }
  const times = await Promise.all(answers);
  server.child.kill('SIGKILL');
  await server.stop();
  const incidents = await (await startConsole(cluster, defer)).list('incidents');
  const kept = sumOf(incidents, (incident) => incident.alerts_firing);
  figures.atMost(`alerts lost, of ${STORM_ALERTS} in a minute`, STORM_ALERTS - kept, 0);
  figures.atMost(`incidents, for ${STORM_NAMESPACES} namespaces`, incidents.length, 10);
  figures.note('a webhook’s answer, median', median(times), 'ms');
  figures.note('a webhook’s answer, slowest', Math.max(...times), 'ms');
}

export const suite: Suite = async (figures, defer) => {
  const cluster = await startSeededCluster(PODS);
  defer(cluster.stop);
  const served = await startConsole(cluster, defer);
  await measureAlertToFix(cluster, served, figures, defer);
  await measureStorm(cluster, served, figures, defer);
};
