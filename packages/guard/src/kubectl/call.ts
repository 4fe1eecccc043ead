import { isFlag, type Word } from '../shell/command.ts';
import { beforeDashes, type Option, readOption } from '../shell/options.ts';
import * as verbs from './verbs.ts';

export interface Flag extends Option {
  /** It follows a flag that is not known, and may be that one's value. It can then only make a verdict stricter. */
  unsure: boolean;
}

export interface KubectlCall {
  /** `get`, `rollout:status`; empty with no verb. */
  verb: string;
  /** The verb as a person would say it, with the flag that makes it irreversible. */
  label: string;
  action: 'read' | 'write' | 'irreversible' | 'unknown';
  /** It is one of kubectl's own verbs. */
  builtIn: boolean;
  /** The last use of each flag, which is the one that kubectl obeys. */
  flags: ReadonlyMap<string, Flag>;
  /** It has a word that may turn into flags. */
  open: boolean;
}

const isKnown = (name: string): boolean =>
  verbs.VALUED_FLAGS.has(name) || verbs.SWITCHES.has(name) || verbs.GLOBAL_SWITCHES.has(name);

const isOn = (flag: Flag | undefined): boolean =>
  flag !== undefined && (flag.unsure || !/^(false|f|0)$/i.test(flag.value?.value ?? ''));

function isDryRun(flags: KubectlCall['flags'], afterBareFlag: Word | undefined): boolean {
  const flag = flags.get('--dry-run');
  // `--raw` sends its request as it is, dry run or not.
  if (!flag || flag.unsure || flags.has('--raw')) return false;
  return flag.value
    ? /^(client|server|true)$/.test(flag.value.value)
    : !/^(none|false)$/.test(afterBareFlag?.value ?? '');
}

/** Reads kubectl's arguments as its own flag parser would. */
export function readCall(all: readonly Word[]): KubectlCall {
  const args = beforeDashes(all);
  const flags = new Map<string, Flag>();
  const operands: Word[] = [];
  let unsure = false;
  let verbUnsure = false;
  let open = false;
  for (let at = 0, word = args[0]; word; word = args[++at]) {
    open ||= word.kind === 'dynamic' && !/^--[\w-]+=/.test(word.value);
    if (!isFlag(word)) {
      operands.push(word);
      unsure = false;
      continue;
    }
    const { options, tookNext } = readOption(word, args[at + 1], (name) => verbs.VALUED_FLAGS.has(name));
    let mayTakeValue = false;
    for (const option of options) {
      flags.set(option.name, { ...option, unsure: unsure || mayTakeValue });
      mayTakeValue ||= !isKnown(option.name) && !option.value;
      // Before the verb, kubectl gives the next word to any flag but its global switches.
      verbUnsure ||= operands.length === 0 && !option.value && !verbs.GLOBAL_SWITCHES.has(option.name);
    }
    unsure = mayTakeValue && !tookNext;
    if (tookNext) at++;
  }
  // `kubectl -- delete` is how `minikube kubectl` is called.
  if (operands.length === 0 && args.length < all.length)
    return readCall([...args, ...all.slice(args.length + 1).filter(({ value }) => value !== '--')]);

  const [first, second] = operands;
  const main = first?.value ?? '';
  const sub = verbs.HAS_SUBCOMMANDS.has(main) ? second : undefined;
  const verb = sub?.kind === 'literal' ? `${main}:${sub.value}` : main;
  const builtIn = verbs.READS.has(verb) || verbs.HAS_DRY_RUN.has(main) || verbs.OTHER_WRITES.has(main);
  const call = { verb, label: verb.replace(':', ' '), builtIn, flags, open };

  if (first && (first.kind !== 'literal' || verbUnsure)) return { ...call, action: 'unknown' };
  if (main === 'adm' && sub && sub.kind !== 'literal') return { ...call, action: 'unknown' };
  const help = flags.get('--help') ?? flags.get('-h');
  if (!first || verbs.READS.has(verb) || (builtIn && help && !help.unsure && !help.value))
    return { ...call, action: 'read' };
  const afterBareFlag = args[args.findLastIndex(({ value }) => value === '--dry-run') + 1];
  if (verbs.HAS_DRY_RUN.has(main) && isDryRun(flags, afterBareFlag)) return { ...call, action: 'read' };
  const flag = verbs.IRREVERSIBLE_WITH.get(main);
  if (flag && isOn(flags.get(flag))) return { ...call, label: `${main} ${flag}`, action: 'irreversible' };
  return { ...call, action: verbs.IRREVERSIBLE.has(verb) ? 'irreversible' : 'write' };
}
