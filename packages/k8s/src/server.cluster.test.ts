import { connectHttp, connectStdio, startHttp } from '@bowline/kit/testing';
import { describeCluster, lab, programPath, run } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { saveKubeconfig } from './testing/kubeconfigs.ts';

const READ = { kind: 'sa', name: 'default', view: 'table' };
const program = programPath('k8s');

describeCluster('bowline-k8s', () => {
  it('serves stdio, where a login to a new server becomes a context', async () => {
    const options = { env: { NODE_EXTRA_CA_CERTS: lab.caFile }, approve: () => true };
    const client = await connectStdio(program, ['--namespace', 'kube-public'], options);
    onTestFinished(() => client.close());
    const context = new URL(lab.server).host;
    expect(await client.text('k8s_login', { server: lab.server, token: lab.readOnly.token })).toContain(
      `Pass context "${context}"`,
    );
    expect(await client.text('k8s_get', READ)).toContain(`in kube-public (context ${context})`);
  });

  it('serves Streamable HTTP and SSE, where a login belongs to its client', async () => {
    const kubeconfig = saveKubeconfig({ lab: { user: { token: 'an-old-token' } } });
    const token = 'a-long-random-value';
    const http = await startHttp(program, ['--kubeconfig', kubeconfig, '--http', '0'], { BOWLINE_HTTP_TOKEN: token });
    const clients = await Promise.all(
      ['mcp', 'sse'].map((path) => connectHttp(`${http.url}/${path}`, { token, approve: () => true })),
    );
    onTestFinished(() => Promise.all(clients.map((client) => client.close())).then(() => void http.stop()));
    for (const client of clients) {
      expect(await client.error('k8s_get', READ)).toContain('(401)');
      await client.text('k8s_login', { server: lab.server, token: lab.readOnly.token });
      expect(await client.text('k8s_get', READ)).toContain('1 serviceaccount');
    }
    expect(http.log.join()).toContain('k8s_login');
    expect(http.log.join()).not.toContain(lab.readOnly.token);
  });

  it('has a doctor', async () => {
    const report = await run(process.execPath, [program, 'doctor', '--kubeconfig', lab.kubeconfig, '--allow-writes']);
    expect(report).toMatch(/writes allowed.*\n.*context: lab \(writable\).*\n.*lab-admin/);
  });
});
