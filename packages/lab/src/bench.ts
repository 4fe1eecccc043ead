// usage: bench.js [--write] [SUITE...]   Exits with 1 when a target is missed or a suite cannot run.
import { cpus, totalmem, type } from 'node:os';
import { suites } from './bench/suites.ts';
import { Figures } from './measure/figures.ts';
import { repositoryPath } from './paths.ts';
import { withTeardown } from './process/teardown.ts';
import { writeReport } from './report/write.ts';
import { messageOf } from './unavailable.ts';

const asked = process.argv.slice(2).filter((argument) => argument !== '--write');
const unknown = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". There are: ${Object.keys(suites).join(', ')}.`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
const hardware = `Node ${process.version} on ${type()}, ${cpus().length} × ${cpus()[0]?.model}, ${memory}`;
const finished = new Map<string, Figures>();
console.log(hardware);
for (const [name, load] of Object.entries(suites)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  const figures = new Figures();
  try {
    const { suite } = await load();
    const services = await withTeardown(async (defer) => {
      await suite(figures, defer);
      return {};
    });
    await services.stop();
    finished.set(name, figures);
  } catch (error) {
    console.error(`The suite did not finish: ${messageOf(error)}`);
    process.exitCode = 1;
  }
  console.log(figures.table());
  if (!figures.allHold()) process.exitCode = 1;
}
if (process.argv.includes('--write')) console.log(`\n${writeReport(repositoryPath('docs'), hardware, finished)}`);
