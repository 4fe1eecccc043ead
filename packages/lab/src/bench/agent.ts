import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectStdio, type TestClient } from '@bowline/kit/testing';
import type { Figures, Suite } from '../measure/figures.ts';
import { peakResidentMb } from '../measure/memory.ts';
import { interleavedMedians, median } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';

const CALLS = 10_000;
const STARTS = 20;
const READS = {
  'short result': { query: 'certificate', top_k: 1 },
  'full result': { query: 'disk', top_k: 10 },
};

/** Prints the milliseconds until a program on a terminal shows the prompt, or else ends. */
const TIME_TO_PROMPT = `
import os, pty, sys, time
start, shown = time.perf_counter(), b""
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
try:
    while "›".encode() not in shown: shown += os.read(terminal, 4096) or os.read(-1, 0)
except OSError: pass
print((time.perf_counter() - start) * 1000, "›".encode() in shown)
os.close(terminal)
os.waitpid(pid, 0)`;

interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

async function measureStart(figures: Figures, options: RunOptions): Promise<void> {
  const config = join(options.cwd, 'six.json');
  const on = { enabled: true };
  // Listing its tools reaches no backend.
  const monitoring = { ...on, prometheus: { url: 'https://monitoring.invalid' } };
  writeFileSync(
    config,
    JSON.stringify({ k8s: on, monitoring, ssh: on, rag: { path: '.' }, search: on, workspace: on }),
  );
  const app = [programPath('cli'), '--config', config];
  const python = (await run('python3', ['-c', 'import sys; print(sys.executable)'])).trim();
  const timed = async (args: string[]): Promise<number> => {
    const [ms, prompted] = (await run(python, ['-c', TIME_TO_PROMPT, process.execPath, ...args], options)).split(' ');
    if (args === app && prompted?.trim() !== 'True') throw new Error('The chat ended without a prompt.');
    return Number(ms);
  };
  const node: number[] = [];
  const prompt: number[] = [];
  for (let round = 0; round < STARTS; round++) {
    node.push(await timed(['-e', '0']));
    prompt.push(await timed(app));
  }
  figures.note('node -e 0', median(node), 'ms');
  figures.note('prompt up, six servers enabled', median(prompt), 'ms');
  figures.atMost('prompt up, against node -e 0', median(prompt) / median(node), 12, '×');

  async function list(): Promise<void> {
    const listed = await run(process.execPath, [...app, 'tools'], options);
    if (!/k8s_get.*metrics_query.*ssh.*rag_.*web_search.*bash/s.test(listed))
      throw new Error(`A server is missing from:\n${listed}`);
  }
  const ms = await interleavedMedians({ list }, { rounds: 5, warmUp: 0 });
  figures.note('bowline tools, all six started', ms.list, 'ms');
}

export const suite: Suite = async (figures, defer) => {
  const { path: home, remove } = tempFolder('agent');
  defer(remove);
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS would slow `node -e 0`, and so flatter the ratio.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const options = { cwd, env: { ...unset, HOME: home, PATH: process.env.PATH, TERM: 'xterm' } };
  await measureStart(figures, options);

  // A search of a small folder, because a quick read shows best what `bowline serve` adds to it.
  const steps = 'Check the disk of the node with df -h, find the largest logs, and rotate them before 09:00.\n'.repeat(
    9,
  );
  const sections = Array.from({ length: 10 }, (_, at) => `# Disk ${at}\n\n${steps}`);
  writeFileSync(join(cwd, 'runbook.md'), [...sections, '# Certificate\n\nRenew it.'].join('\n'));
  const config = join(home, 'rag.json');
  writeFileSync(config, JSON.stringify({ rag: { path: cwd }, workspace: { enabled: false } }));
  const direct = await connectStdio(programPath('rag'), ['--config', config], options);
  defer(() => direct.close());
  const served = await connectStdio(programPath('cli'), ['serve', '--config', config], options);
  defer(() => served.close());
  for (const [name, args] of Object.entries(READS)) {
    const read = (client: TestClient) => () => client.text('rag_runbooks', args);
    figures.note(`read, ${name}`, Buffer.byteLength(await read(served)()), 'bytes');
    const ms = await interleavedMedians({ direct: read(direct), served: read(served) }, { rounds: 1000, warmUp: 200 });
    figures.note(`read, ${name}, from the server alone`, ms.direct, 'ms');
    figures.atMost(`read, ${name}, added by bowline serve`, ms.served - ms.direct, 2, 'ms');
  }

  // The first round lets the heap grow to its working size.
  const peaks: number[] = [];
  for (const round of ['first', 'second']) {
    for (let call = 0; call < CALLS; call++) await served.text('rag_runbooks', READS['full result']);
    peaks.push(peakResidentMb(served.pid));
    figures.note(`peak resident, after the ${round} ${CALLS.toLocaleString('en')} calls`, peaks.at(-1) ?? NaN, 'MB');
  }
  figures.atMost('growth over the second', (peaks[1] ?? NaN) / (peaks[0] ?? NaN), 1.05, '×');
};
