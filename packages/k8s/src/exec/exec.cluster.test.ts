import { META } from '@bowline/kit';
import { apply, atTimeLimit, busybox, describeNode, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectWriter } from '../testing/writer.ts';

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

  it('gives the exit code and both streams, bounded and redacted', async () => {
    const { text, isError } = await exec(['sh', '-c', 'seq 200000; echo $WORD >&2; exit 3']);
    expect(isError).toBe(true);
    expect(text).toMatch(
      /^exit code 3\n--- stdout ---\n1\n.*left out.*\n200000\n--- stderr ---\n\[bowline:redacted\]$/s,
    );
    expect(Buffer.byteLength(text)).toBeLessThan(8192);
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
