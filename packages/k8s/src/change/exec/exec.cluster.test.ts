import { META } from '@bowline/kit';
import { startForwardProxy } from '@bowline/lab/services/forward-proxy';
import { apply, atTimeLimit, busybox, describeNode, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { certificateChain, startTlsFront } from '../../testing/certificates.ts';
import { folderWith, saveKubeconfig } from '../../testing/kubeconfigs.ts';
import { connectWriter } from '../../testing/writer.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';
const scope = { exec_allowed_pods: ['web-*'], exec_allowed_commands: ['sh', 'echo', 'absent'] };

describeNode('k8s_exec', () => {
  let namespace, k8s;
  const exec = (command, more, client = k8s) => client.call('k8s_exec', { pod: 'web-1', command, ...more });
  beforeAll(async () => {
    namespace = await freshNamespace();
    const spec = busybox(undefined, { envFrom: [{ secretRef: { name: 'db' } }] });
    await apply(
      [
        { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { WORD: 'shapeless-value' } },
        { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web-1' }, spec },
      ],
      namespace,
    );
    await kubectl(['wait', '-n', namespace, 'pod/web-1', '--for=condition=Ready', '--timeout=150s']);
    k8s = await connectWriter({ namespace, scope });
  });

  it('runs the words as they are, with no shell between', async () => {
    const command = ['echo', '$HOME; a&b=c', '', 'é'];
    expect((await k8s.preview('k8s_exec', { pod: 'web-1', command })).text).toContain(
      'container main\n\n+ echo "$HOME; a&b=c" "" "é"',
    );
    expect(await exec(command)).toMatchObject({ isError: false, text: 'exit code 0\n--- stdout ---\n$HOME; a&b=c  é' });
  });

  it('names every context that leads to the server as its target', async () => {
    const kubeconfig = saveKubeconfig({
      one: {},
      other: {},
      elsewhere: { cluster: { server: 'https://127.0.0.1:1' } },
    });
    const client = await connectWriter({ namespace, scope, kubeconfig });
    expect((await client.preview('k8s_exec', { pod: 'web-1', command: ['sh'] })).targets).toEqual(['one', 'other']);
  });

  it('gives the exit code and both streams, bounded and redacted', async () => {
    const { text, isError } = await exec(['sh', '-c', 'seq 200000; echo $WORD >&2; exit 3']);
    expect(isError).toBe(true);
    expect(text).toMatch(
      /^exit code 3\n--- stdout ---\n1\n.*left out.*\n200000\n--- stderr ---\n\[bowline:redacted\]$/s,
    );
    expect(Buffer.byteLength(text)).toBeLessThan(8192);
  });

  it('reports the output so far, with the pod’s secrets masked', async () => {
    const command = ['sh', '-c', 'echo "got $WORD"; until [ -e /tmp/seen ]; do sleep 0.1; done'];
    const reports = [];
    const onProgress = (message) => {
      reports.push(message);
      void exec(['sh', '-c', ': > /tmp/seen']);
    };
    await k8s.call('k8s_exec', { pod: 'web-1', command, timeout_seconds: 120 }, { onProgress });
    expect(reports).toEqual(['20 bytes of output\ngot [bowline:redacted]']);
  });

  it('says at its deadline that the command may still be running', async () => {
    const command = ['sh', '-c', 'echo begun; sleep 60'];
    const text = await atTimeLimit(
      (timeout_seconds) => k8s.error('k8s_exec', { pod: 'web-1', command, timeout_seconds }),
      /begun/,
    );
    expect(text).toMatch(/may still be running.*begun/s);
  });

  it('says why a command did not start', async () => {
    expect((await exec(['absent'])).text).toMatch(/could not run.*not found/);
    expect((await exec(['sh'], { pod: 'web-2' })).text).toContain('was not found');
    expect((await exec(['sh'], { container: 'side' })).text).toContain('It has: main');
    const viewer = await connectWriter({ namespace, scope, kubeconfig: lab.readOnly.kubeconfig });
    expect((await exec(['sh'], {}, viewer)).text).toMatch(/not started.*Forbidden.*pods\/exec/);
    const meta = { [META.previewId]: 'an-earlier-pod/main' };
    expect(await k8s.error('k8s_exec', { pod: 'web-1', command: ['sh'] }, { meta })).toContain('has been replaced');
  });

  it('acts as a member of each group that the kubeconfig names, also through a proxy', async () => {
    const bindingFor = (group, rule) => [
      { apiVersion: RBAC, kind: 'Role', metadata: { name: group }, rules: [{ apiGroups: [''], ...rule }] },
      {
        apiVersion: RBAC,
        kind: 'RoleBinding',
        metadata: { name: group },
        roleRef: { kind: 'Role', name: group },
        subjects: [{ kind: 'Group', name: group }],
      },
    ];
    // It takes both groups.
    await apply(bindingFor('readers', { resources: ['pods', 'secrets', 'pods/exec'], verbs: ['get'] }), namespace);
    await apply(bindingFor('runners', { resources: ['pods/exec'], verbs: ['create'] }), namespace);
    const proxy = await startForwardProxy();
    onTestFinished(proxy.stop);
    const user = { token: lab.admin.token, as: 'zoë', 'as-groups': ['readers', 'runners'] };
    for (const cluster of [{}, { 'proxy-url': proxy.url }]) {
      const client = await connectWriter({ namespace, scope, kubeconfig: saveKubeconfig({ lab: { cluster, user } }) });
      expect((await exec(['echo', 'hi'], {}, client)).text).toBe('exit code 0\n--- stdout ---\nhi');
    }
  });

  it('works with a kubeconfig whose CA is an intermediate alone', async () => {
    const { intermediate, server } = await certificateChain(folderWith());
    const cluster = { server: await startTlsFront(server), 'certificate-authority': intermediate.file };
    const client = await connectWriter({ namespace, scope, kubeconfig: saveKubeconfig({ lab: { cluster } }) });
    expect((await exec(['echo', 'hi'], {}, client)).text).toBe('exit code 0\n--- stdout ---\nhi');
  });

  it('needs both grants, and names the key', async () => {
    const refused = (text) => ({ isError: true, failure: 'refused', text: expect.stringContaining(text) });
    expect(await exec(['/bin/sh'])).toEqual(refused('"/bin/sh" is not in k8s.scope.exec_allowed_commands'));
    expect(await exec(['sh'], { pod: 'db-0' })).toEqual(refused('"db-0" is not in k8s.scope.exec_allowed_pods'));
    const half = await connectWriter({ namespace, scope: { exec_allowed_pods: ['*'] } });
    expect(await exec(['sh'], {}, half)).toEqual(refused('exec_allowed_commands'));
    expect(await exec(['sh'], {}, await connectWriter({ namespace, scope, allow_writes: ['other'] }))).toEqual(
      refused('allow_writes'),
    );
  });
});
