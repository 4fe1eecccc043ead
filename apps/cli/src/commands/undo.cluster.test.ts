import { createAgent, findUndo, mcpServer } from '@bowline/agent';
import { programPath } from '@bowline/lab';
import { apply, describeCluster, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { approveUndo, undoingServer } from '../testing/undoing-server.ts';
import { User } from '../testing/user.ts';

/** An agent whose only source is the user's `bowline serve`. */
async function throughServe(user) {
  const program = { command: process.execPath, args: [programPath('cli'), 'serve'], env: user.env, cwd: user.cwd };
  const sources = [mcpServer({ name: 'bowline', bundled: true, ...program })];
  const agent = await createAgent({ sources, approve: () => true, stateDirectory: user.state });
  onTestFinished(() => agent.close());
  return agent;
}

describeCluster('bowline undo, with a cluster and another server', () => {
  it.for([
    { toolset: 'compact', writeTool: 'k8s_apply', action: { action: 'patch' }, undoTool: 'k8s_apply' },
    { toolset: 'granular', writeTool: 'k8s_apply_manifest', action: {}, undoTool: 'k8s_undo' },
  ])('finds the owner of each change, with the $toolset toolset', async ({ toolset, writeTool, action, undoTool }) => {
    const namespace = await freshNamespace('undo');
    await apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { n: '0' } }, namespace);
    const value = () => kubectl(['get', 'cm', 'a', '-n', namespace, '-o', 'jsonpath={.data.n}']);
    const user = new User();
    const k8s = { enabled: true, kubeconfig: lab.kubeconfig, namespace, allow_writes: true, toolset };
    user.configure({ k8s, mcp: { servers: [undoingServer(user, 'dns', [])] } });

    const agent = await throughServe(user);
    const write = (n) => agent.call(writeTool, { ...action, kind: 'cm', name: 'a', patch: `{"data":{"n":"${n}"}}` });
    const first = await write(1);
    expect(first.text.split('\n').at(-1)).toBe(`change: ${first.change}`);
    const between = { id: 'd1', time: new Date().toISOString() };
    await write(2);
    await write(3);
    undoingServer(user, 'dns', [between]);
    expect((await findUndo(agent, { change: first.change })).tool).toBe(undoTool);
    expect((await findUndo(agent, { change: 'd1' })).tool).toBe('mcp__dns__revert');

    expect(await approveUndo(user)).toContain(`┌ ${undoTool}`);
    expect(await value()).toBe('2');

    undoingServer(user, 'dns', [between, { id: 'd2', time: new Date().toISOString() }]);
    const context = await kubectl(['config', 'current-context']);
    expect(await approveUndo(user, '--context', context.trim())).toContain(`┌ ${undoTool}`);
    expect(await value()).toBe('1');

    expect(await approveUndo(user)).toContain('Approve mcp__dns__revert?');
    expect(await approveUndo(user, first.change)).toContain(`undo ${first.change}`);
    expect(await value()).toBe('0');
  });
});
