// `bowline init` in a terminal.
import { askAll } from './ask-all.ts';
import { createConfig, readConfigText, replaceConfig, settingsIn, untouchedSections } from './config-file.ts';
import { configWith, firstConfig, type Section } from './config-text.ts';
import type { Step } from './step.ts';
import { summaryOf } from './summary.ts';

const EVERY_SECTION: Section[] = ['model', 'k8s', 'monitoring', 'ssh', 'workspace'];

/** The sections to ask about. None if the config that is there shall stay as it is. */
async function openSections({ dialogue, env }: Step, path: string, before: string | undefined): Promise<Section[]> {
  if (before === undefined) {
    dialogue.say(`This writes ${path}. Ctrl-C stops, and writes nothing.`);
    return EVERY_SECTION;
  }
  const untouched = untouchedSections(before, path, env);
  dialogue.say(`${path} already exists. What it sets stays, and so do its comments.`);
  if (untouched.length === 0) return [];
  return (await dialogue.confirm(`Look for what it lacks (${untouched.join(', ')})?`, false)) ? untouched : [];
}

/** Asks about all that is found, and only then writes. It gives what to tell the user. */
export async function setUp(step: Step, path: string, program: string): Promise<string> {
  const { dialogue, env } = step;
  const before = await readConfigText(path);
  const choices = await askAll(step, new Set(await openSections(step, path, before)));
  const text = before === undefined ? firstConfig(choices) : configWith(before, choices);
  if (text === before) return `${path} is left as it is.`;

  const { model } = settingsIn(text, path, env);
  dialogue.signal.throwIfAborted();
  if (before === undefined) await createConfig(path, text);
  else await replaceConfig(path, before, text);
  return summaryOf({ path, choices, hasModel: model !== undefined, program }, env);
}
