import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { apply, describeCluster, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { User } from '../../testing/user.ts';

describeCluster('/context and /namespace', () => {
  let model, east, west, north;
  const marker = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { n: '0' } });
  beforeAll(async () => {
    const namespaces = ['east', 'west', 'north'].map((name) => freshNamespace(name));
    [model, east, west, north] = await Promise.all([startScriptedModel(), ...namespaces]);
    await Promise.all([
      apply(marker('of-east'), east),
      apply(marker('of-west'), west),
      apply(marker('of-north'), north),
    ]);
  });
  afterAll(() => model.stop());

  /** Three contexts on the lab. The last one's token is refused. */
  function userWith(k8s, config = {}) {
    const user = new User({ ...config, ...(k8s && { k8s: { enabled: true, ...k8s } }) });
    const context = (name, namespace, as) => ({ name, context: { cluster: 'lab', user: as, namespace } });
    const kubeconfig = {
      'current-context': 'staging',
      clusters: [{ name: 'lab', cluster: { server: lab.server, 'certificate-authority': lab.caFile } }],
      users: [
        { name: 'admin', user: { token: lab.admin.token } },
        { name: 'expired', user: { token: 'expired-token' } },
      ],
      contexts: [context('staging', east, 'admin'), context('prod', west, 'admin'), context('old', north, 'expired')],
    };
    user.write('../.kube/config', JSON.stringify(kubeconfig));
    return user;
  }
  const chat = (user, lines, flags = []) => user.run(flags, lines.join('\n'));
  const LIST = '/call k8s_get kind=cm';
  const markersIn = (text) => text.match(/of-(?:east|west|north)/g);

  it('moves the model’s calls, /call, /triage and /doctor, tells the model, and leaves the kubeconfig alone', async () => {
    const user = userWith({}, { model: model.settings() });
    const before = readFileSync(join(user.home, '.kube/config'), 'utf8');
    const look = { calls: [['k8s_get', { kind: 'cm' }]] };
    model.script((request) => (request.includes('kube-root-ca') ? { text: 'Seen.' } : look));
    const lines = [LIST, '/context prod', LIST, `/namespace ${north}`, LIST, `${LIST} context=staging`, '/triage'];
    const { out } = await chat(user, [...lines, '/doctor', '/clear', 'Look.']);
    expect(markersIn(out)).toEqual(['of-east', 'of-west', 'of-north', 'of-east']);
    expect(out).toMatch(new RegExp(`No problems.*${north}.*prod`));
    expect(out).toMatch(new RegExp(`context: prod .* namespace: ${north}`));
    const sent = model.requests.at(-1).body;
    expect(sent).toContain(`defaults to context \\"prod\\", namespace \\"${north}\\"`);
    expect(markersIn(sent)).toEqual(['of-north']);
    expect(readFileSync(join(user.home, '.kube/config'), 'utf8')).toBe(before);

    const { err } = await chat(user, ['Again.'], ['-c']);
    expect(err).toContain(`It had switched to context prod, namespace ${north}. That is not carried over.`);
    expect(model.requests.at(-1).body).toContain('defaults are now those that the system prompt gives');
  });

  it('stays within the scope and allow_writes, and names the near ones', async () => {
    const scope = { contexts: ['staging', 'prod'], namespaces: [`${east}*`, west] };
    const user = userWith({ scope, allow_writes: ['staging'] });
    const wrong = ['/context old', '/context stagin', `/namespace ${north}`, `/namespace ${east}x`];
    const write = '/call k8s_plan action=delete kind=cm name=of-west';
    const { out, err } = await chat(user, [...wrong, LIST, '/context', '/namespace', '/context prod', write]);
    expect(err).toMatch(/"old" is outside k8s.scope.contexts.*"stagin" is outside.*is outside k8s.scope.namespaces/s);
    expect(err).toContain(`Did you mean "${east}"? There are: ${east}, ${west}.`);
    expect(markersIn(out)).toEqual(['of-east']);
    expect(out).toContain('The context is staging.\nThere are: staging, prod.');
    expect(out).toContain(`There are: ${east}, ${west}.`);
    expect(err).toMatch(/nothing can be changed there.*Refused.*allow_writes/s);
  });

  it('leaves the health toolset with its context', async () => {
    const { out, err } = await chat(userWith({ toolset: 'health' }), ['/context prod']);
    expect([out, err]).toEqual(['', expect.stringContaining('stays with the context that its config names')]);
  });

  it('with Kubernetes off, switches on reads of the named context alone', async () => {
    const user = userWith({ enabled: false, allow_writes: true, deferred: true });
    const off = ['/namespace x', '/context prd', LIST];
    const on = ['/context prod', LIST, `${LIST} context=staging`, '/tools', '/context staging', LIST];
    const { out, err } = await chat(user, [...off, ...on]);
    expect(err).toMatch(
      /Kubernetes is off.*Did you mean "prod".*no tool "k8s_get".*Reads are on.*"staging" is outside/s,
    );
    expect(markersIn(out)).toEqual(['of-west', 'of-east']);
    expect(out).toContain('tool_search');
    expect(out).not.toContain('k8s_apply');
  });

  it('keeps BOWLINE_K8S_TOKEN with the context that it was given for', async () => {
    const user = userWith();
    user.env.BOWLINE_K8S_TOKEN = lab.admin.token;
    const { out, err } = await chat(user, ['/context old', LIST, '/context staging', LIST]);
    expect(markersIn(out)).toEqual(['of-east']);
    expect(err).toContain('401');
  });

  it('picks at a terminal, keeps a login through /clear, and undoes where the change was made', async () => {
    const terminal = userWith({ allow_writes: true }).terminal();
    const send = async (line) => {
      await terminal.shows(/\n› ▮$/);
      terminal.type(`${line}\r`);
    };
    const approve = async (outcome) => {
      await terminal.shows(/\[y\/N\] ▮$/);
      terminal.type('y\r');
      await terminal.until(outcome);
      await terminal.shows(/\n› ▮$/);
    };
    const value = () => kubectl(['get', 'cm', 'of-north', '-n', north, '-o', 'jsonpath={.data.n}']);
    await terminal.until(`context staging · namespace ${east}`);
    await send('/context');
    await terminal.shows(/Which context\?.*❯ staging.*Filter: ▮$/s);
    terminal.type('old\r');
    await terminal.until(`context old · namespace ${north}`);
    await send(`/call k8s_login server=${lab.server} token=${lab.admin.token}`);
    await approve('Logged in');
    await send('/clear');
    await terminal.until('To go back');
    await send('/call k8s_apply action=patch kind=cm name=of-north patch={"data": {"n": "1"}}');
    await approve('change: ');
    expect(await value()).toBe('1');
    await send('/undo');
    await approve('change: ');
    expect(await value()).toBe('0');
  });
});
