import { fstatSync } from 'node:fs';
import type { Agent, AgentEvent } from '@bowline/agent';
import { boundText, EXIT_STATUS, markUntrusted, MAX_MESSAGE_BYTES, UsageError } from '@bowline/kit';
import { TurnView } from '../terminal/turn-view.ts';
import { readStdin } from '../terminal/stdin.ts';
import type { Command } from './command.ts';

/** About 20,000 tokens. */
const MAX_PIPED_BYTES = 64 * 1024;

/** What was piped in, if anything. */
async function readPiped(hasPrompt: boolean, signal: AbortSignal): Promise<string> {
  if (process.stdin.isTTY) return '';
  if (!hasPrompt) return readStdin(MAX_MESSAGE_BYTES, signal);
  // Beside a prompt, stdin may merely have been left open by a parent, so input has to begin in time.
  const patienceSeconds = fstatSync(0).isFIFO() ? 30 : 1;
  return readStdin(MAX_MESSAGE_BYTES, signal, patienceSeconds);
}

/** The prompt from the arguments or from stdin. If there are both, stdin is added as untrusted data. */
async function promptFrom(words: string[], agent: Agent, signal: AbortSignal): Promise<string> {
  const given = words.join(' ').replace(/^-$/, '').trim();
  const piped = (await readPiped(given !== '', signal)).trim();
  if (!given && !piped) throw new UsageError('-p needs a prompt, as an argument or on stdin.');
  if (!given || !piped) return given || piped;
  const data = boundText(agent.redact(piped), MAX_PIPED_BYTES, 'The input was too long.');
  return `${given}\n\n${markUntrusted(data, 'stdin')}`;
}

/** Gathers a turn's events into what `--json` prints. */
async function summarise(events: AsyncIterable<AgentEvent>) {
  const summary = { reason: '', text: '', calls: [] as object[], usage: { input_tokens: 0, output_tokens: 0 } };
  const open = new Map<string, object>();
  for await (const event of events) {
    if (event.type === 'call') {
      const call = { tool: event.tool, arguments: event.arguments };
      open.set(event.id, call);
      summary.calls.push(call);
    } else if (event.type === 'result') {
      Object.assign(open.get(event.id) ?? {}, { result: event.text, failure: event.failure });
    } else if (event.type === 'usage') {
      summary.usage.input_tokens += event.inputTokens;
      summary.usage.output_tokens += event.outputTokens;
    } else if (event.type === 'done') {
      summary.reason = event.reason;
      summary.text = event.text;
    }
  }
  return summary;
}

/** `bowline -p`: one task, with nobody to ask. */
export const command: Command = {
  arity: [0, Infinity],
  async run({ app, args, flags, signal, print }) {
    const agent = await app.agent({ approve: undefined, elicit: undefined });
    const events = agent.run(await promptFrom(args, agent, signal), { signal });
    let reason: string;
    if (flags.json) {
      const summary = await summarise(events);
      print(JSON.stringify({ conversation: agent.id, ...summary }));
      reason = summary.reason;
    } else {
      reason = await new TurnView().show(events);
    }
    return reason === 'finished' ? 0 : EXIT_STATUS.failed;
  },
};
