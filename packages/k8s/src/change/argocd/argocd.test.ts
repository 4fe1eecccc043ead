// Against Argo CD's real controller, in a cluster of this file's own.
import { writeFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectInProcess } from '@bowline/kit/testing';
import { application, appProject, argocdPrefix, startArgocd } from '@bowline/lab/services/argocd';
import { atFileEnd, describeWith, eventually, kubectlOf, Objects, startCluster } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { server } from '../../server.ts';
import { configMap, planIdOf } from '../../testing/writer.ts';

const ALWAYS = { schedule: '* * * * *', duration: '1h', applications: ['*'] };
const LATER = { ...ALWAYS, schedule: `0 ${(new Date().getUTCHours() + 12) % 24} * * *` };
const DENY = { kind: 'deny', ...ALWAYS };
const SETTINGS = { globalProjects: '- { projectName: freeze, labelSelector: { matchLabels: { tier: prod } } }' };
const hook = configMap('migrate', {}, { annotations: { 'argocd.argoproj.io/hook': 'PreSync' } });
/** The cluster has no node, so a sync with this hook stays under way. */
const endlessHook = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: hook.metadata,
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none' }] } } },
};

/** A window that began on the hour in Tokyo, and so is not active if read as UTC. */
function thisHourInTokyo() {
  const hour = (new Date().getUTCHours() + 9) % 24;
  return { ...ALWAYS, schedule: `0 ${hour} * * *`, duration: '2h', timeZone: 'Asia/Tokyo' };
}

describeWith(argocdPrefix, 'Argo CD applications', () => {
  let cluster, objects, argocd, blindKubeconfig;
  let count = 0;

  async function connect(section = {}, options = {}) {
    const config = { kubeconfig: cluster.kubeconfig, allow_writes: true, ...section };
    const client = await connectInProcess(server, config, options);
    atFileEnd(() => client.close());
    return client;
  }

  /** Calls the tool and says yes, after `meanwhile`. */
  async function sync(args, { section = {}, meanwhile = async () => {} } = {}) {
    let question;
    async function approve(asked) {
      question = asked;
      await meanwhile();
      return true;
    }
    const answer = await (await connect(section, { approve })).call('argocd_app_sync', args);
    return { ...answer, question };
  }

  /** An application with a repository, a project and a namespace of its own, once Argo CD has compared it. */
  async function deploy({ manifests = [configMap('web', { v: '1' })], windows = [], labels = {}, spec } = {}) {
    const name = `app-${++count}`;
    const repository = await argocd.newRepository(name);
    const source = { repoURL: repository.url, path: 'app', targetRevision: 'main' };
    const destination = { server: 'https://kubernetes.default.svc', namespace: name };
    const read = () => objects.live('application', name, 'argocd');
    const setWindows = (syncWindows) => objects.apply(appProject(name, { syncWindows }, labels));
    const declare = (more) => objects.apply(application(name, { project: name, source, destination, ...more }));

    const annotate = ['annotate', 'application', name, '--namespace=argocd', '--overwrite'];
    const refresh = () => kubectlOf(cluster)([...annotate, 'argocd.argoproj.io/refresh=hard']);

    /** Has Argo CD compare the application anew, until it has seen that commit. */
    const compared = (commit) =>
      eventually(async () => {
        const { metadata, status } = await read();
        const { revision, revisions = [revision], status: state } = status?.sync ?? {};
        if (revisions[0] === commit && state !== 'Unknown') return commit;
        if (!metadata.annotations?.['argocd.argoproj.io/refresh']) await refresh();
        return false;
      });

    const first = await repository.push(manifests);
    await objects.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    await setWindows(windows);
    await declare(await spec?.(source));
    return {
      name,
      source,
      commit: await compared(first),
      read,
      refresh,
      setWindows,
      declare,
      push: async (next) => compared(await repository.push(next)),
      live: (object) => objects.live('configmap', object, name),
    };
  }

  /** For a user who may sync applications, and may not read projects. */
  async function createBlindKubeconfig() {
    const kubectl = kubectlOf(cluster);
    await kubectl(['create', 'clusterrole', 'syncer', '--verb=get,list,patch', '--resource=applications.argoproj.io']);
    await kubectl(['create', 'clusterrolebinding', 'syncer', '--clusterrole=syncer', '--user=syncer']);
    const path = join(cluster.folder, 'kubeconfig-syncer');
    const admin = await readFile(cluster.kubeconfig, 'utf8');
    await writeFile(path, admin.replace(/^( +)token:/m, '$1as: syncer\n$&'), { mode: 0o600 });
    return path;
  }

  beforeAll(async () => {
    cluster = await startCluster({ node: false });
    atFileEnd(cluster.stop);
    objects = new Objects(cluster);
    argocd = await startArgocd(cluster, SETTINGS);
    atFileEnd(argocd.stop);
    await objects.apply(appProject('freeze', { syncWindows: [{ ...DENY, description: 'year end' }] }));
    blindKubeconfig = await createBlindKubeconfig();
  });

  it('are listed from all namespaces, the troubled first', async () => {
    const calm = await deploy();
    const drifted = await deploy();
    await sync({ name: calm.name });
    const row = ({ name, commit }, state) =>
      `argocd/${name} +${state} +\\w+ +${commit.slice(0, 7)} +in-cluster ${name}`;
    const rows = new RegExp(`in all namespaces.*\nNAME.*\n${row(drifted, 'OutOfSync')}.*\n${row(calm, 'Synced')}`);
    const client = await connect();
    await eventually(async () => expect(await client.text('argocd_app_list')).toMatch(rows));
    const scoped = await connect({ namespace: 'argocd', scope: { namespaces: ['argocd'] } });
    expect(await scoped.text('argocd_app_list')).toContain('applications in argocd ');
  });

  it('name their context as the target of a sync', async () => {
    const { name } = await deploy();
    const client = await connect();
    const { text, targets } = await eventually(() => client.preview('argocd_app_sync', { name }));
    expect(targets).toEqual([/^context: (\S+)/.exec(text)[1]]);
  });

  it('have their syncs among the changes of the namespace that they deploy to', async () => {
    const app = await deploy();
    await sync({ name: app.name });
    const commit = await app.push([configMap('web', { v: '2' })]);
    await sync({ name: app.name });
    const text = await (await connect()).text('k8s_changes', { namespace: app.name });
    const [from, to] = [app.commit, commit].map((each) => each.slice(0, 7));
    expect(text.match(/Argo CD application .*/g)).toEqual([
      `Argo CD application argocd/${app.name} synced to ${to}, from ${from}, by bowline`,
      `Argo CD application argocd/${app.name} synced to ${from}, by bowline`,
    ]);
  });

  it('prune what the question says, and run their hooks again', async () => {
    const app = await deploy({ manifests: [configMap('web', { v: '1' }), configMap('old', {}), hook] });
    expect((await sync({ name: app.name })).question).toContain('any hooks in the source will run');
    const firstRun = await app.live('migrate');
    const commit = await app.push([configMap('web', { v: '2' }), hook]);

    const { question, text } = await sync({ name: app.name, prune: true });
    expect(question).toContain(`app at ${commit}`);
    expect(question).toContain(
      [
        'would be pruned:',
        `- ConfigMap ${app.name}/old`,
        'out of sync:',
        `+ ConfigMap ${app.name}/web`,
        'the hooks in the source will run again; earlier syncs ran:',
        `  ConfigMap ${app.name}/migrate`,
      ].join('\n'),
    );
    expect(question).toMatch(/pruning deletes 1 object\n.*This cannot be undone/s);
    expect(text).toMatch(/Sync Succeeded: .*\nchange: \w+$/);
    expect(await app.live('old')).toBeUndefined();
    expect((await app.live('web')).data).toEqual({ v: '2' });
    expect((await app.live('migrate')).metadata.uid).not.toBe(firstRun.metadata.uid);
  });

  it('report a sync that failed, with the object at fault', async () => {
    const app = await deploy({ manifests: [configMap('web', { 'no such key': '1' })] });
    expect(await sync({ name: app.name })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/Sync Failed: .*\nConfigMap app-\d+\/web: .*no such key/),
    });
  });

  it('retry the commit and the source that were approved, and no later ones', async () => {
    const retry = { limit: -1, refresh: true, backoff: { duration: '1s', factor: 1 } };
    // The first attempts fail, since this object's namespace is missing.
    const early = configMap('early', {}, { namespace: 'late' });
    const app = await deploy({
      manifests: [configMap('web', { v: '1' }), early],
      spec: () => ({ syncPolicy: { retry } }),
    });
    const answer = sync({ name: app.name, prune: true });
    await eventually(async () => (await app.read()).status.operationState?.retryCount > 0);
    await app.push([configMap('unapproved', {})]);
    await app.declare({ source: { ...app.source, path: '.' }, syncPolicy: { retry } });
    await objects.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'late' } });

    expect((await answer).text).toContain('Sync Succeeded');
    expect((await app.read()).status.operationState.syncResult.revision).toBe(app.commit);
    expect(await app.live('unapproved')).toBeUndefined();
    expect((await app.live('web')).data).toEqual({ v: '1' });
  });

  // A user who cannot read the project leaves the verdict to the controller, which must be the same as ours.
  it.each([
    ['a deny window', [DENY], /the deny window "\* \* \* \* \*" for 1h \(UTC\) is active/],
    ['a deny window in another zone', [{ kind: 'deny', ...thisHourInTokyo() }], /Asia\/Tokyo\) is active/],
    ['a deny window for their namespace', [{ ...DENY, applications: ['x'], namespaces: ['{app,x}-[0-9]*'] }], /deny/],
    ['one strict deny window of two', [{ ...DENY, manualSync: true }, DENY, { kind: 'allow', ...ALWAYS }], /deny/],
    ['an allow window that is not active', [{ kind: 'allow', ...LATER }], /none of the allow windows is active/],
    ['a window that is not valid', [{ kind: 'allow', ...ALWAYS, duration: '1d' }], /"1d" is no duration/],
    ['a global project’s window', [], /year end\) is active/, { tier: 'prod' }],
  ])('are not synced against %s', async (_, windows, reason, labels = {}) => {
    const app = await deploy({ windows, labels });
    const refused = await sync({ name: app.name });
    expect(refused).toMatchObject({ isError: true, question: undefined, text: expect.stringMatching(reason) });
    expect((await app.read()).status.operationState).toBeUndefined();

    const blind = await sync({ name: app.name, timeout_seconds: 0 }, { section: { kubeconfig: blindKubeconfig } });
    expect(blind.question).toMatch(/! not all sync windows could be read.*Forbidden/);
    expect(blind).toMatchObject({
      isError: true,
      text: expect.stringMatching(/blocked by sync window.*\nThe sync was withdrawn.* Nothing was synced/),
    });
    expect(await app.read()).not.toHaveProperty('operation');
  });

  it.each([
    [
      'a deny window that allows manual syncs',
      [
        { ...DENY, manualSync: true },
        { kind: 'allow', ...LATER },
      ],
    ],
    ['a deny window that is not active', [{ kind: 'deny', ...LATER }]],
    ['a deny window that matches in part', [{ ...DENY, clusters: ['prod'], andOperator: true }]],
    [
      'one active allow window of two',
      [
        { kind: 'allow', ...LATER },
        { kind: 'allow', ...thisHourInTokyo() },
      ],
    ],
    ['an allow window that allows manual syncs', [{ kind: 'allow', ...LATER, manualSync: true }]],
  ])('are synced under %s', async (_, windows) => {
    const app = await deploy({ windows });
    expect((await sync({ name: app.name })).text).toContain('Sync Succeeded');
  });

  it('do not run a withdrawn sync when the window opens, and take a new one', async () => {
    const app = await deploy({ windows: [DENY] });
    const section = { kubeconfig: blindKubeconfig };
    expect((await sync({ name: app.name }, { section })).text).toContain('withdrawn');
    await app.setWindows([]);
    await app.push([configMap('next', {})]);
    expect((await app.read()).status.operationState).toBeUndefined();

    expect((await sync({ name: app.name }, { section })).text).toContain('Sync Succeeded');
    expect(await app.live('web')).toBeUndefined();
  });

  it('are still synced by their own policy after a withdrawal', async () => {
    const app = await deploy({ spec: () => ({ syncPolicy: { automated: {} } }) });
    await eventually(async () => (await app.read()).status.operationState?.phase === 'Succeeded');
    await app.setWindows([DENY]);
    await app.push([configMap('next', {})]);
    const { operationState } = (await app.read()).status;
    expect((await sync({ name: app.name }, { section: { kubeconfig: blindKubeconfig } })).text).toContain('withdrawn');
    expect((await app.read()).status.operationState).toEqual(operationState);

    await app.setWindows([]);
    await eventually(async () => {
      await app.refresh();
      expect(await app.live('next')).toBeDefined();
    });
  });

  it('are withdrawn if a window closes halfway, and say that they are unfinished', async () => {
    const app = await deploy({ manifests: [endlessHook, configMap('web', {})] });
    const answer = sync({ name: app.name });
    await eventually(async () => (await app.read()).status.operationState?.message?.includes('waiting for') === true);
    await app.setWindows([DENY]);
    await eventually(async () => {
      await app.refresh();
      expect(await app.read()).not.toHaveProperty('operation');
    });
    expect((await answer).text).toMatch(/withdrawn.* already begun on 1 object/);
    expect((await app.read()).status.operationState.phase).toBe('Failed');
  });

  it('are left alone after a no, or if a window or more to prune comes after the question', async () => {
    const app = await deploy({ manifests: [configMap('web', {}), configMap('old', {})] });
    await sync({ name: app.name });
    await app.push([configMap('web', {})]);
    const args = { name: app.name, prune: true };
    const declining = await connect({}, { approve: () => false });
    expect(await declining.call('argocd_app_sync', args)).toMatchObject({ failure: 'refused' });

    const grown = await sync(args, { meanwhile: () => app.push([configMap('new', {})]) });
    expect(grown.text).toMatch(/^Nothing was written.*- ConfigMap app-\d+\/web/s);
    const frozen = await sync(args, { meanwhile: () => app.setWindows([DENY]) });
    expect(frozen.text).toMatch(/^Nothing was written.*deny window/);
    expect(await app.read()).not.toHaveProperty('operation');
    expect(await app.live('old')).toBeDefined();
  });

  it('with several sources need a plan’s ID under --confirm host, and take one operation at a time', async () => {
    const other = await argocd.newRepository('other');
    const commit = await other.push([endlessHook]);
    const app = await deploy({
      spec: (source) => ({ source: undefined, sources: [source, { ...source, repoURL: other.url }] }),
    });
    const client = await connect({}, { confirm: 'host' });
    const args = { name: app.name, timeout_seconds: 0 };
    const refusal = await client.error('argocd_app_sync', args);
    expect(refusal).toMatch(new RegExp(`needs its plan.*other app at ${commit}`, 's'));
    expect(await client.text('argocd_app_sync', { ...args, plan: planIdOf(refusal) })).toContain('was requested');
    await eventually(async () =>
      expect((await app.read()).status.operationState?.syncResult?.revisions).toEqual([app.commit, commit]),
    );
    expect(await client.error('argocd_app_sync', args)).toContain('Another operation');
  });

  it('that no controller serves keep their sync, unless a window may apply and nobody is waiting', async () => {
    // The controller looks only into its own namespace, so these statuses are written.
    const source = { repoURL: 'https://ci:swordfish@git.example.com/shop.git', path: 'prod' };
    const status = { controllerNamespace: 'argocd', sync: { status: 'OutOfSync', revision: 'a1b2c3d' } };
    const create = (name, project) =>
      objects.apply({ ...application(name, { project, source }), metadata: { name, namespace: 'default' }, status });
    await create('unserved', 'default');
    const { question, text } = await sync({ name: 'unserved', timeout_seconds: 0 });
    expect(question).not.toContain('swordfish');
    expect(text).toContain('no Argo CD controller has taken it up');

    await create('abandoned', 'missing');
    const hasOperation = async () => 'operation' in (await objects.live('application', 'abandoned'));
    const cancel = new AbortController();
    const client = await connect({}, { approve: () => true });
    const call = client.call('argocd_app_sync', { name: 'abandoned' }, { signal: cancel.signal });
    await eventually(hasOperation);
    cancel.abort();
    await expect(call).rejects.toThrow(/abort/i);
    await eventually(async () => !(await hasOperation()));
  });

  it('are not synced unseen, out of scope, or without allow_writes', async () => {
    const app = await deploy();
    const refusal = async (section, name = app.name) => (await sync({ name, namespace: 'argocd' }, { section })).text;
    expect(await refusal({}, `${app.name}x`)).toContain('Did you mean');
    expect(await refusal({ scope: { namespaces: ['argocd'] } })).toContain(`the namespace "${app.name}" is outside`);
    expect(await refusal({ allow_writes: ['staging'] })).toContain('It is read-only');
    expect(await refusal({ allow_writes: false })).toContain('no tool "argocd_app_sync"');

    await app.declare({ source: { ...app.source, path: 'missing' } });
    await eventually(async () => (await app.read()).status?.sync?.status === 'Unknown');
    expect(await refusal({})).toMatch(/cannot be shown. ComparisonError: .*path does not exist/);
  });
});
