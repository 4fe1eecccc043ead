// usage: bench.js [SUITE...]   Exits with 1 when a target is missed or a suite cannot run.
import { cpus } from 'node:os';
import { suites } from './bench/suites.ts';
import { Figures } from './measure/figures.ts';
import { withTeardown } from './process/teardown.ts';
import { messageOf } from './unavailable.ts';

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". There are: ${Object.keys(suites).join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const [name, load] of Object.entries(suites)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  const figures = new Figures();
  try {
    const { suite } = await load();
    const finished = await withTeardown(async (defer) => {
      await suite(figures, defer);
      return {};
    });
    await finished.stop();
  } catch (error) {
    console.error(`The suite did not finish: ${messageOf(error)}`);
    process.exitCode = 1;
  }
  console.log(figures.table());
  if (!figures.allHold()) process.exitCode = 1;
}
