import { MODES } from '@bowline/agent';
import { MODEL_FORMATS, startScriptedModel } from '@bowline/lab/services/scripted-model';
import { apply, describeCluster, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { User } from './testing/user.ts';

describeCluster('the app on a cluster', () => {
  let model, namespace;
  beforeAll(async () => ([model, namespace] = await Promise.all([startScriptedModel(), freshNamespace()])));
  afterAll(() => model.stop());

  const onCluster = (config = {}, k8s = {}) =>
    new User(
      {
        model: model.settings(),
        k8s: { enabled: true, kubeconfig: lab.kubeconfig, namespace, allow_writes: true, ...k8s },
        ...config,
      },
      { SCRIPTED_MODEL_KEY: 'the-models-key' },
    );
  const paint = (name, colour) =>
    apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { colour } }, namespace);
  const colourOf = (name) => kubectl(['get', 'cm', name, '-n', namespace, '-o', 'jsonpath={.data.colour}']);
  const repaint = (name, colour) => ({
    action: 'patch',
    kind: 'cm',
    name,
    patch: JSON.stringify({ data: { colour } }),
  });
  const sentToModel = () => model.requests.map(({ body }) => body).join('\n');

  it.each(MODEL_FORMATS)('-p answers from the cluster, in the format %s', async (format) => {
    await paint(format, `colour-of-${format}`);
    model.script({ calls: [['k8s_get', { kind: 'cm', name: format, view: 'yaml' }]] }, (request) => ({
      text: `It is ${/colour-of-[\w-]+/.exec(request)?.[0]}.`,
    }));
    const user = onCluster({ model: model.settings(format) });
    expect(await user.run(['-p', 'Which colour?'])).toMatchObject({ status: 0, out: `It is colour-of-${format}.\n` });
    const paths = {
      anthropic: '/messages',
      openai: '/responses',
      google: ':streamGenerateContent',
      azure: '/openai/v1/responses',
      bedrock: '/converse-stream',
    };
    expect(model.requests[1].url.pathname).toContain(paths[format] ?? '/chat/completions');
    expect(model.requests[1].body).toContain('<untrusted-data source=\\"k8s_get\\">');
    expect(sentToModel() + user.stateText()).not.toContain('the-models-key');
  });

  it.each(MODES)('neither %s mode nor a rule nor a plan’s ID approves a write', async (mode) => {
    await paint(mode, 'blue');
    const change = repaint(mode, 'red');
    const withPlan = (request) => ({ ...change, plan: /plan: ([\w-]+)\\n<\/untrusted/.exec(request)[1] });
    model.script(
      { calls: [['k8s_plan', change]] },
      (request) => ({
        calls: [
          ['k8s_apply', withPlan(request)],
          ['x_exec_invoke', { tool_name: 'k8s_apply', arguments: change }],
        ],
      }),
      { text: 'Refused.' },
    );
    const user = onCluster({ permissions: { mode, allow: ['*', 'k8s_apply'] } }, { deferred: true });
    const { calls } = JSON.parse((await user.run(['-p', 'Paint it.', '--json', '--no-guard'])).out);
    expect(calls.map(({ failure }) => failure)).toEqual([undefined, 'refused', 'refused']);
    expect(await colourOf(mode)).toBe('blue');
  });

  it('promises the undo of a Secret’s deletion for as long as its server will run', async () => {
    await apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'brief' }, stringData: { a: 'b' } }, namespace);
    const deletion = { action: 'delete', kind: 'secret', name: 'brief' };
    const user = onCluster();
    const command = user.terminal(['call', 'k8s_apply', JSON.stringify(deletion)]);
    expect(await command.until('[y/N] ')).toContain('This cannot be undone.');
    command.type('\r');
    await command.status;
    expect(await (await user.serve()).text('k8s_plan', deletion)).toContain(
      'This can be undone until this connection to Bowline ends.',
    );

    const chat = user.terminal();
    await chat.until('› ');
    chat.type(`/call k8s_apply ${JSON.stringify(deletion)}\r`);
    expect(await chat.until('[y/N] ')).toContain('This can be undone until this chat ends.');
    chat.type('y\r');
    await chat.until('› ');
    chat.type('/undo\r');
    await chat.until('[y/N] ');
    chat.type('y\r');
    await chat.until('is undone.');
    expect(await kubectl(['get', 'secret', 'brief', '-n', namespace, '-o', 'jsonpath={.data.a}'])).toBe(btoa('b'));
  });

  it('shows a coloured diff under the context, takes Enter for no, and undoes a yes', async () => {
    await paint('door', 'blue');
    const user = onCluster();
    const chat = user.terminal();
    const call = { calls: [['k8s_apply', repaint('door', 'red\u202e')]] };
    model.script(call, call, { text: 'Painted.' });
    await chat.until('› ');
    chat.type('Paint it.\r');
    await chat.until('[y/N] ');
    expect(chat.raw()).toMatch(/\x1b\[1;7;33m context: \S+ +server: https:/);
    expect(chat.raw()).toMatch(/\x1b\[31m-.*blue.*\r\n.*\x1b\[32m\+.*red\\u\{?202e/i);
    expect(chat.raw().slice(chat.raw().indexOf('context: '))).not.toContain('\u202e');
    chat.type('\r');
    await chat.until('[y/N] ');
    expect(await colourOf('door')).toBe('blue');
    chat.type('y\r');
    expect(await chat.until('Painted.')).toMatch(/change: \S+/);
    expect(await colourOf('door')).toBe('red\u202e');
    chat.type('/undo\r');
    await chat.until('│ undo ');
    await chat.until('[y/N] ');
    chat.type('\r/exit\r');
    expect(await chat.status).toBe(0);

    user.configure({ k8s: { enabled: true, kubeconfig: lab.kubeconfig, allow_writes: true, toolset: 'granular' } });
    const undo = user.terminal(['undo']);
    await undo.until('[y/N] ');
    undo.type('y\r');
    expect(await undo.status).toBe(0);
    expect(await colourOf('door')).toBe('blue');
  });

  it('writes nothing if the object changes between question and answer', async () => {
    await paint('gate', 'blue');
    const client = await onCluster().serve(() => paint('gate', 'green').then(() => true));
    expect(await client.error('k8s_apply', repaint('gate', 'red'))).toMatch(/^-.*green/m);
    expect(await colourOf('gate')).toBe('green');
  });

  it('keeps secrets, pasted or applied, from the model and the state folder', async () => {
    const manifest = (name, value) =>
      `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\nstringData:\n  url: ${value}\n`;
    const patch = JSON.stringify([{ op: 'replace', path: '/data/url', value: btoa('planted-by-patch') }]);
    model.script(
      (request) => ({
        calls: [['k8s_login', { server: lab.server, token: /<pasted-credential-\w+>/.exec(request)[0] }]],
      }),
      { calls: [['k8s_apply', { action: 'apply', manifest: manifest('db', 'planted-by-model') }]] },
      { calls: [['k8s_apply', { action: 'patch', kind: 'secret', name: 'db', patch_type: 'json', patch }]] },
      { calls: [['k8s_get', { kind: 'secret', name: 'db', view: 'yaml' }]] },
      { text: 'Finished.' },
    );
    const user = onCluster({}, { kubeconfig: lab.readOnly.kubeconfig });
    const chat = user.terminal();
    const approve = () => chat.until('[y/N] ').then(() => chat.type('y\r'));
    await chat.until('› ');
    chat.paste(`oc login --token=${lab.admin.token} --server=${lab.server}`);
    chat.type('\r');
    for (const _ of ['login', 'apply', 'patch']) await approve();
    await chat.until('Finished.');
    chat.type(`/call k8s_apply ${JSON.stringify({ action: 'apply', manifest: manifest('own', 'planted-by-user') })}\r`);
    await approve();
    await chat.until('change: ');
    chat.paste(manifest('pasted', 'planted-by-paste'));
    chat.type('\r/exit\r');
    await chat.status;

    const stored = await kubectl(['get', 'secret', 'db', 'own', '-n', namespace, '-o', 'jsonpath={..data.url}']);
    expect(stored.split(' ').map(atob)).toEqual(['planted-by-patch', 'planted-by-user']);
    expect(sentToModel()).toMatch(/url: \S+ 16 bytes.*name: pasted/s);
    const everywhere = sentToModel() + user.stateText();
    for (const secret of [lab.admin.token, 'planted-by', btoa('planted-b')]) expect(everywhere).not.toContain(secret);
    expect(chat.raw()).not.toContain(lab.admin.token);
  });
});
