import { eventually } from '@bowline/lab';
import { startConsole } from '@bowline/lab/services/console';
import { opencodePath, runOpencode } from '@bowline/lab/services/opencode';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { apply, describeCluster, describeWith, freshNamespace, lab, live } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { settingsForHost } from '../testing/host-settings.ts';
import { User } from '../testing/user.ts';

const TOKENS = { LEAD: 'the-token-of-the-lead', HOST: 'the-token-of-the-host' };
const PATCH = { action: 'patch', kind: 'cm', name: 'pricing', patch: '{"data": {"currency": "EUR"}}' };

/** A model that asks for the change, and then does as the result tells it. */
function follow(request) {
  const { tools, messages } = JSON.parse(request);
  if (!tools?.length) return { text: 'A title' };
  const result = messages.findLast(({ role }) => role === 'tool')?.content;
  if (result === undefined) return { calls: [['bowline_k8s_apply', PATCH]] };
  const question = /bowline_outcome {"question": "(\w+)"}/.exec(result)?.[1];
  return question ? { calls: [['bowline_bowline_outcome', { question }]] } : { text: `It said: ${result}` };
}

describeCluster('a host with no elicitation', () => {
  describeWith(opencodePath, 'opencode', () => {
    it('makes a write through the console, once an approver has said yes', async () => {
      const namespace = await freshNamespace('opencode');
      const pricing = {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'pricing' },
        data: { currency: 'euro' },
      };
      await apply(pricing, namespace);
      const currency = async () => (await live('configmap', 'pricing', namespace)).data.currency;
      const users = [
        { name: 'lead', token_env: 'LEAD', role: 'approver' },
        { name: 'dev', token_env: 'HOST', role: 'caller' },
      ];
      const k8s = {
        enabled: true,
        allow_writes: true,
        kubeconfig: lab.kubeconfig,
        namespace,
        history: { enabled: false },
      };
      const server = await startConsole({
        config: { k8s, workspace: { enabled: false }, team: { users } },
        env: TOKENS,
      });
      onTestFinished(server.stop);
      const model = await startScriptedModel();
      onTestFinished(model.stop);
      model.script(follow);

      const task = { prompt: 'Put the currency right.', modelUrl: model.settings().base_url };
      const settings = await settingsForHost(new User(), 'opencode', '--url', server.url);
      const env = { BOWLINE_CALLER_TOKEN: TOKENS.HOST };
      const printed = runOpencode({ ...task, settings, env, mcpUrl: server.url });
      const api = (path, token, init) =>
        fetch(`${server.url}/api/questions${path}`, { headers: { authorization: `Bearer ${token}` }, ...init });
      const waiting = eventually(async () => (await (await api('', TOKENS.LEAD)).json())[0] ?? false, {
        timeoutMs: 120_000,
      });
      const question = await Promise.race([waiting, printed]);
      expect(question).toMatchObject({
        caller: { name: 'dev' },
        preview: expect.stringContaining('+ data.currency: EUR'),
      });

      const yes = { method: 'POST', body: '{"approve": true}' };
      expect((await api(`/${question.id}`, TOKENS.HOST, yes)).status).toBe(403);
      expect(await currency()).toBe('euro');
      expect((await api(`/${question.id}`, TOKENS.LEAD, yes)).status).toBe(200);
      expect(await printed).toMatch(/It said: Approved by lead.[^]*changed ConfigMap/);
      expect(await currency()).toBe('EUR');
      expect(model.requests.at(-1).body).toContain(`${server.url}/questions/${question.id}`);
    });
  });
});
