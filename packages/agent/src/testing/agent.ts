import { mkdtempSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import {
  createAgent,
  Records,
  tool,
  type AgentEvent,
  type AgentOptions,
  type Effect,
  type RecordEntry,
} from '../index.ts';

/** Inside the test's own home folder. */
export const newFolder = (): string => mkdtempSync(join(homedir(), 'test-'));

/** An agent for one test, with a state folder of its own. */
export async function openAgent(options: AgentOptions = {}) {
  const { stateDirectory: state = newFolder() } = options;
  const warnings: string[] = [];
  const agent = await createAgent({
    onWarning: (message) => warnings.push(message),
    ...options,
    stateDirectory: state,
  });
  onTestFinished(() => agent.close());
  const path = new Records(state).pathOf(agent.id);
  const recordText = (): string => readFileSync(path, 'utf8');
  const record = (): RecordEntry[] =>
    recordText()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as RecordEntry);
  return { agent, state, path, warnings, record, recordText };
}

/** A tool that echoes its argument, and notes each run in `ran`. */
export const spy = (name: string, effect: Effect, ran: unknown[] = []) =>
  tool({
    name,
    effect,
    description: `Use to ${name}.`,
    input: { text: z.string().optional(), command: z.string().optional() },
    run(args) {
      ran.push(args);
      return args.text ?? 'done';
    },
  });

export async function eventsOf(turn: AsyncIterable<AgentEvent>): Promise<AgentEvent[]> {
  const events: AgentEvent[] = [];
  for await (const event of turn) events.push(event);
  return events;
}

/** A process that has ended but was never reaped, as in a container with no init, has gone too. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
