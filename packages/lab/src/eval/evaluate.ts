import { openCluster } from '../cluster/cluster.ts';
import type { Defer } from '../process/teardown.ts';
import type { AgentEvent } from './agent-package.ts';
import { attempt, type AttemptOptions } from './attempt.ts';
import { chooseModel, type ChosenModel } from './model.ts';
import type { Options } from './options.ts';
import { Results } from './results.ts';
import { describeScore, type Scored, summarise } from './summary.ts';

type Lab = Pick<AttemptOptions, 'cluster' | 'model'>;

async function startLab(model: ChosenModel, defer: Defer): Promise<Lab> {
  console.log('Starting the lab and the model. A first run downloads them…');
  const cluster = await openCluster();
  defer(cluster.stop);
  if (cluster.node.missing !== undefined) throw new Error(`No lab node can run here: ${cluster.node.missing}`);
  return { cluster, model: await model.start(defer) };
}

/** A dot for each reply. The calls are not shown, since the case may be held out. */
function showProgress(event: AgentEvent): void {
  if (event.type === 'usage') process.stdout.write('.');
}

/** Makes the attempts that the results lack, and prints a table of all that were asked for. */
export async function evaluate({ cases, toolsets, folder, isLocal }: Options, defer: Defer): Promise<void> {
  const model = await chooseModel({ isLocal });
  const results = await Results.open(folder, model.settings);
  console.log(`Model: ${model.settings.name ?? `the default of ${model.settings.provider}`}\nResults: ${folder}`);

  // One toolset at a time, so that its tools stay in the model's prompt cache.
  const planned = toolsets.flatMap((toolset) => cases.map((evaluated) => ({ toolset, evaluated })));
  const scored: Scored[] = [];
  let lab: Lab | undefined;
  for (const [index, { toolset, evaluated }] of planned.entries()) {
    const { name } = evaluated;
    const label = `${index + 1}/${planned.length} ${toolset} ${name} `;
    let score = await results.read(toolset, name);
    if (score && score.ending !== 'error') {
      console.log(`${label}(saved) ${describeScore(score)}`);
    } else {
      lab ??= await startLab(model, defer);
      process.stdout.write(label);
      const made = await attempt(evaluated, { ...lab, toolset, onEvent: showProgress });
      await results.save(toolset, name, made);
      score = made.score;
      console.log(` ${describeScore(score)}`);
    }
    scored.push({ toolset, name, score });
  }

  console.log(`\n${summarise(scored)}`);
  if (scored.some(({ score }) => score.ending === 'error')) {
    throw new Error('An attempt ended in an error, which the end of its transcript gives.');
  }
}
