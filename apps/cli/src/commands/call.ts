import type { K8sConfig } from '@bowline/k8s/config';
import { EXIT_STATUS, MAX_MESSAGE_BYTES, UsageError, textFlag } from '@bowline/kit';
import type { App } from '../app.ts';
import { remark } from '../terminal/output.ts';
import { readStdin } from '../terminal/stdin.ts';
import type { Command } from './command.ts';
import { callAndPrint } from './call-and-print.ts';
import { callArguments, parseJsonArguments } from './call-arguments.ts';

/** If the tool is one of Kubernetes that is not offered, says which flag may be missing. */
async function suggestFlag(app: App, tool: string): Promise<void> {
  const offered = await (await app.agent()).tools();
  if (!tool.startsWith('k8s_') || offered.some(({ name }) => name === tool)) return;
  const { enabled, allow_writes, url } = (await app.config()).settings.k8s as K8sConfig;
  if (!enabled)
    remark('Kubernetes is off. Start Bowline with --k8s to read, or with --allow-writes to change things too.');
  else if (!allow_writes && !url) remark('The tools that change a cluster need --allow-writes.');
}

export const command: Command = {
  arity: [1, Infinity],
  async run(invocation) {
    const [tool = '', ...words] = invocation.args;
    const limit = textFlag(invocation.flags, 'max-bytes') ?? '0';
    if (!/^\d+$/.test(limit)) throw new UsageError(`--max-bytes takes a number, not "${limit}".`);
    const isOnStdin = words.length === 1 && words[0] === '-';
    const args = isOnStdin
      ? parseJsonArguments(await readStdin(MAX_MESSAGE_BYTES, invocation.signal))
      : await callArguments(await invocation.app.agent(), tool, words);
    const status = await callAndPrint(invocation, tool, args, { maxBytes: Number(limit) });
    if (status === EXIT_STATUS.usage) await suggestFlag(invocation.app, tool);
    return status;
  },
};
