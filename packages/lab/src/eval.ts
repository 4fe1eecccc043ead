// Gives the lab's incidents to a model, and scores what it does. docs/evaluation.md has the method.
import { partOf } from './eval/cases.ts';
import { evaluate } from './eval/evaluate.ts';
import { type Options, parseOptions, USAGE } from './eval/options.ts';
import { withTeardown } from './process/teardown.ts';
import { messageOf } from './unavailable.ts';

function listCases({ cases }: Options): void {
  for (const { name, symptom } of cases) {
    console.log(`${partOf(name).padEnd(10)}${(symptom ? 'repair' : 'name').padEnd(8)}${name}`);
  }
}

async function runEvaluation(options: Options): Promise<void> {
  try {
    const services = await withTeardown(async (defer) => {
      await evaluate(options, defer);
      return {};
    });
    await services.stop();
  } catch (error) {
    console.error(`\n${messageOf(error)}\nFinished attempts are saved, and the same command makes the others.`);
    process.exitCode = 1;
  }
}

let options: Options;
try {
  options = parseOptions(process.argv.slice(2));
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exit(2);
}
if (options.wantsHelp) console.log(USAGE);
else if (options.onlyLists) listCases(options);
else await runEvaluation(options);
