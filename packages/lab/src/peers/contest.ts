import type { Comparison, Entrant } from '../measure/comparison.ts';
import { peakResidentMb } from '../measure/memory.ts';
import { interleavedMedians } from '../measure/timing.ts';
import type { Defer } from '../process/teardown.ts';
import { messageOf } from '../unavailable.ts';
import { type Server, start, type Started } from './server.ts';

export interface Runner extends Entrant {
  answer: () => Promise<string>;
}

export interface Contest {
  job: string;
  runners: Runner[];
  /** What is wrong with an answer, if anything. */
  faultIn: (answer: string, runner: Entrant) => string | undefined;
  pace: { rounds: number; warmUp: number; pauseMs?: number };
}

export const runnersFor = <Job extends string>(servers: Started<Job>[], job: Job): Runner[] =>
  servers.map(({ name, role, jobs, client }) => ({ name, role, answer: () => jobs[job](client) }));

/** The time and the size of each runner's answer. Every answer is checked, off the clock; only a peer may fail. */
export async function contest({ job, runners, faultIn, pace }: Contest): Promise<[time: Comparison, size: Comparison]> {
  const results = runners.map((runner) => ({ runner, answers: new Set<string>(), errors: [] as string[] }));
  const tasks = results.map(({ runner, answers, errors }) => {
    const task = () => runner.answer().then(answers.add.bind(answers), (error) => errors.push(messageOf(error)));
    return [runner.name, task] as const;
  });
  const ms = await interleavedMedians(Object.fromEntries(tasks), pace);

  const judged = results.map(({ runner, answers, errors: [error] }) => {
    const { name, role } = runner;
    if (error !== undefined) console.error(`${name}, ${job}: ${error}`);
    const fault = error === undefined ? [...answers].map((text) => faultIn(text, runner)).find(Boolean) : 'an error';
    if (fault && role !== 'peer') throw new Error(`${name} failed "${job}": ${fault}.`);
    const bytes = Buffer.byteLength([...answers].at(-1) ?? '');
    return { time: { name, role, value: fault ?? ms[name] ?? NaN }, size: { name, role, value: fault ?? bytes } };
  });
  return [
    { job: `${job}, time`, unit: 'ms', isTarget: true, entries: judged.map(({ time }) => time) },
    { job: `${job}, result`, unit: 'bytes', isTarget: true, entries: judged.map(({ size }) => size) },
  ];
}

async function startUpMs(servers: Server[], defer: Defer): Promise<Record<string, number>> {
  const launch = (server: Server) => async () => {
    const { client } = await start(server, defer);
    await client.tools();
    // One that lingers after its input ends is waited for when the suite ends.
    void client.close();
  };
  const tasks = servers.map((server) => [server.name, launch(server)] as const);
  return interleavedMedians(Object.fromEntries(tasks), { rounds: 7, warmUp: 0, pauseMs: 100 });
}

/** What each server costs apart from its calls. For after the contests, so that the peak of memory covers them. */
export async function footprints(servers: Started[], defer: Defer): Promise<Comparison[]> {
  const each = (measure: (server: Started) => number | Promise<number>) =>
    Promise.all(
      servers.map(async (server) => ({ name: server.name, role: server.role, value: await measure(server) })),
    );
  const tools = await each(async ({ client }) => Buffer.byteLength(JSON.stringify(await client.tools())));
  const ms = await startUpMs(servers, defer);
  const startUp = await each(({ name }) => ms[name] ?? NaN);
  const resident = await each(({ client }) => peakResidentMb(client.pid));
  const installed = await each(({ installedBytes }) => installedBytes / 1e6);
  return [
    { job: 'tool list', unit: 'bytes', isTarget: true, entries: tools },
    { job: 'start-up', unit: 'ms', isTarget: false, entries: startUp },
    { job: 'peak resident', unit: 'MB', isTarget: false, entries: resident },
    { job: 'installed', unit: 'MB', isTarget: false, entries: installed },
  ];
}
