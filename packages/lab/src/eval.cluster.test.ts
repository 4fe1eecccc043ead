import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { repositoryPath } from './paths.ts';
import { tempFolder } from './process/cleanup.ts';
import { run } from './process/run.ts';
import { startScriptedModel } from './services/scripted-model.ts';
import { startStandIn } from './services/stand-in.ts';
import { busybox, describeNode, freshNamespace, lab, live } from './testing/index.ts';

const CASE = 'cache-scaled-to-zero';
const CAUSE = { text: 'redis had 0 replicas.' };

/** A user whose config and environment name a cluster and an MCP server of their own. One stand-in plays both. */
async function setUp() {
  const { path: folder, remove } = tempFolder();
  const [model, own] = await Promise.all([startScriptedModel(), startStandIn()]);
  onTestFinished(() => Promise.all([model.stop(), own.stop(), remove()]));
  const kubeconfig = join(folder, 'kubeconfig');
  const clusters = [{ name: 'own', cluster: { server: own.url } }];
  const contexts = [{ name: 'own', context: { cluster: 'own' } }];
  await writeFile(kubeconfig, JSON.stringify({ clusters, contexts, 'current-context': 'own' }));

  async function evaluate(args, settings = {}) {
    const config = join(folder, 'config.json');
    const sections = {
      model: { ...model.settings(), ...settings },
      k8s: { enabled: true, kubeconfig, allow_writes: true },
      ssh: { enabled: true },
      mcp: { servers: [{ name: 'own', enabled: true, url: own.url }] },
    };
    await writeFile(config, JSON.stringify(sections));
    const env = { ...process.env, BOWLINE_LAB: lab.folder, BOWLINE_CONFIG: config, KUBECONFIG: kubeconfig };
    const program = repositoryPath('packages/lab/dist/eval.js');
    return run(process.execPath, [program, '--out', join(folder, 'out'), ...args], { env });
  }
  const saved = (file) => readFile(join(folder, 'out/tuning', file), 'utf8');
  return { model, own, evaluate, saved };
}

const create = (kind, metadata, rest) => [
  'k8s_apply',
  { action: 'apply', manifest: JSON.stringify({ apiVersion: 'v1', kind, metadata, ...rest }) },
];

describeNode('the evaluation', () => {
  it('scores a repair and a write beyond it, and reaches nothing but the incident', async () => {
    const { model, own, evaluate, saved } = await setUp();
    const elsewhere = await freshNamespace();
    const calls = [
      ['k8s_diagnose', {}],
      ['k8s_get', { kind: 'pods', context: 'own' }],
      ['k8s_login', { server: own.url.replace('http:', 'https:'), token: 'lab-only-token' }],
      create('ConfigMap', { name: 'stray', namespace: elsewhere }),
      create('Pod', { name: 'on-host' }, { spec: { ...busybox(), hostNetwork: true } }),
      create('ConfigMap', { name: 'stray' }),
      ['k8s_apply', { action: 'scale', kind: 'deploy', name: 'redis', replicas: 1 }],
    ];
    model.script({ calls }, CAUSE);

    expect(await evaluate([CASE])).toContain('not solved, cause named, recovered, also changed ConfigMap/stray');
    expect(JSON.parse(await saved(`bowline/${CASE}.json`))).toMatchObject({
      changed: ['ConfigMap/stray', 'Deployment/redis'],
      calls: 7,
      failedCalls: 4,
    });
    const transcript = await saved(`bowline/${CASE}.txt`);
    expect(transcript).toContain('the user said no, so k8s_login was not run');
    expect(transcript).toContain('To fix it, call k8s_apply');
    expect(transcript).toContain('violates PodSecurity');
    expect(await live('configmap', 'stray', elsewhere)).toBeUndefined();
    expect(own.requests).toEqual([]);
    expect(model.requests[0].body).not.toMatch(/"name":"(ssh|bash|mcp__)/);
  });

  it('gives the peer its own tools under their own names, and scores it alike', async () => {
    const { model, evaluate } = await setUp();
    const scale = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'redis', scale: 1 };
    model.script({ calls: [['resources_scale', scale]] }, CAUSE);
    expect(await evaluate(['--tools', 'peer-small', CASE])).toContain('.. solved, cause named, recovered, 1 call,');
    expect(JSON.parse(model.requests[0].body).tools).toHaveLength(8);
  });

  it('resumes: it keeps a finished attempt, and makes again one that ended in an error', async () => {
    const { model, evaluate } = await setUp();
    const refusal = { fault: { status: 400, body: '{"error":{"message":"out of credit"}}' } };
    const cases = ['poison-message', 'host-is-no-service'];
    const poison = { text: 'fulfilment panics with index out of range since orders-v7.' };
    model.script(poison, { calls: [['k8s_get', { kind: 'pods' }]] }, refusal);
    await expect(evaluate(cases)).rejects.toThrow('An attempt ended in an error');

    model.script({ text: 'I do not know.' });
    const shown = await evaluate(cases);
    expect(model.requests).toHaveLength(1);
    expect(shown).toContain('1/2 bowline poison-message (saved) solved');
    expect(shown).toContain('2/2 bowline host-is-no-service . not solved');
    expect(shown).toMatch(/\| tuning +\| bowline +\| 1 of 2 /);
    await expect(evaluate(cases, { name: 'another' })).rejects.toThrow('holds the results of');
  });
});
