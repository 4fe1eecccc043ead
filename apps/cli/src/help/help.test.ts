import { expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { CHAT, PROMPT } from '../commands/index.ts';
import { User } from '../testing/user.ts';
import { DESCRIPTIONS, EVERY_FLAG, flagsOf, skim } from './descriptions.ts';
import { commandHelp, generalHelp } from './help-text.ts';

const all = [['', CHAT], ['-p', PROMPT], ...DESCRIPTIONS];

it.each(all)('"bowline %s" has each of its flags in a help, and reads them as the others do', (word, description) => {
  const helps = commandHelp(word, description) + generalHelp();
  for (const [name, { value, short }] of Object.entries(flagsOf(description))) {
    expect(helps).toContain(`--${name} `);
    expect([name, Boolean(EVERY_FLAG[name].value), EVERY_FLAG[name].short]).toEqual([name, Boolean(value), short]);
  }
  for (const example of description.examples ?? []) {
    const given = Object.keys(skim(example.split('bowline ')[1].split(' ')).values);
    expect(Object.keys(flagsOf(description))).toEqual(expect.arrayContaining(given));
  }
});

it.each([
  [['help'], 'bowline completion SHELL'],
  [['-h'], 'bowline completion SHELL'],
  [['-v'], manifest.version],
  [['help', 'log'], '--person NAME'],
  [['--config', 'absent.json', 'triage', '-n', 'shop', '--help'], 'Usage: bowline triage'],
  [['-p', '-h'], 'Usage: bowline -p PROMPT'],
])('%j prints %j', async (args, text) => {
  expect(await new User().run(args)).toEqual({ status: 0, out: expect.stringContaining(text), err: '' });
});

it.each([
  [['--contxt', 'lab'], `Unknown option '--contxt'. Did you mean "--context"?`],
  [['--http', '9000'], `Unknown option '--http'.`],
  [['--since', '2h', 'triage'], `Unknown option '--since'.`],
  [['log', '--context', 'lab'], 'See bowline log --help.'],
  [['help', 'tirage'], 'Did you mean "triage"?'],
  [['completion', 'tcsh'], 'bash, zsh, fish'],
  [['call', 'k8s_get', 'kind=pods'], 'Start Bowline with --k8s'],
  [['--k8s', 'call', 'k8s_plan'], 'need --allow-writes'],
  [['--context'], 'argument missing'],
])('%j is answered with %j', async (args, text) => {
  expect(await new User().run(args)).toEqual({ status: 2, out: '', err: expect.stringContaining(text) });
});
