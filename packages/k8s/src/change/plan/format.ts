import {
  byteLength,
  fairShares,
  fitLines,
  groupBy,
  listSome,
  oneLine,
  plural,
  type Redactor,
  shorten,
} from '@bowline/kit';
import type { Identity } from '../../cluster/identity.ts';
import { knowingSecretsAmong, showable } from '../../objects/masking/show.ts';
import { changeLines, prefixLines } from '../../objects/diff-lines.ts';
import { contentOf } from '../../objects/content.ts';
import { isLastApplied } from '../../objects/field-changes.ts';
import { formatYaml } from '../../objects/format-yaml.ts';
import type { Plan, PlannedStep } from './plan.ts';
import { objectsIn, titleOfSubject, verbOf } from '../steps/step.ts';
import { lossesOf, noteOnSecretUndo, reservationsOf, verdictOf } from './undo-verdict.ts';

/** For the first lines, the last ones, and the notes on what was left out. */
const FRAME_BYTES = 700;
const LEAST_BYTES_AN_OBJECT = 200;
const TITLES_A_LINE = 4;

export function contextLine({ context, server, as: user }: Identity): string {
  const line = `context: ${oneLine(context)}  server: ${server}`;
  return user === undefined ? line : `${line}  as: ${oneLine(user)}`;
}

function diffLines(step: PlannedStep, redactor: Redactor): string[] {
  const { before, after, changes } = step;
  if (before && after) {
    const shown = changes.filter((change) => !isLastApplied(change));
    const lines = changeLines(shown, before, after, redactor);
    return shown.length === 0 && changes.length > 0 ? ["  only kubectl's last-applied annotation"] : lines;
  }
  const object = before ?? after;
  return object ? prefixLines(before ? '- ' : '+ ', formatYaml(showable(contentOf(object), redactor))) : [];
}

/** Objects with the same warning share a line. */
function stepWarnings(steps: readonly PlannedStep[], warningsOfStep: (step: PlannedStep) => string[]): string[] {
  const all = steps.flatMap((step) => warningsOfStep(step).map((warning) => ({ warning, step })));
  const lines: string[] = [];
  for (const [warning, group] of groupBy(all, (each) => each.warning)) {
    const titles = group.map(({ step }) => titleOfSubject(step.requested.subject));
    for (let start = 0; start < titles.length; start += TITLES_A_LINE)
      lines.push(`${titles.slice(start, start + TITLES_A_LINE).join(', ')}: ${warning}`);
  }
  return lines;
}

/** The gravest first, since a result may have no room for all. */
function warningsOf(plan: Plan): string[] {
  const { steps, followUp } = plan;
  const warnings = [
    ...(followUp?.irreversible ? [`${followUp.irreversible} cannot be undone`] : []),
    ...plan.warnings,
    ...stepWarnings(steps, lossesOf),
    ...plan.breakage,
    ...stepWarnings(steps, reservationsOf),
    ...stepWarnings(steps, (step) => step.warnings),
    ...stepWarnings(steps, ({ undo }) => (undo.isSecret ? [noteOnSecretUndo(plan)] : [])),
    ...stepWarnings(steps, ({ unchecked }) => (unchecked ? [`not fully checked: ${unchecked}`] : [])),
  ];
  return warnings.map((warning) => `! ${oneLine(warning)}`);
}

function fit(lines: readonly string[], maxBytes: number, noun = 'line'): string[] {
  if (byteLength(lines.join('\n')) < maxBytes) return [...lines];
  const shown = fitLines(
    lines.map((line) => shorten(line, 400)),
    maxBytes - 40,
  );
  return shown.length < lines.length ? [...shown, `  [${plural(lines.length - shown.length, `more ${noun}`)}]`] : shown;
}

function fitBlocks(blocks: readonly string[][], maxBytes: number): string[] {
  const sizeOf = (lines: readonly string[]): number => byteLength(lines.join('\n')) + 2;
  if (blocks.reduce((sum, block) => sum + sizeOf(block), 0) <= maxBytes) return blocks.flat();
  const shown = blocks.slice(0, Math.floor(maxBytes / LEAST_BYTES_AN_OBJECT));
  const shares = fairShares(shown.map(sizeOf), maxBytes);
  const objects = shown.length < blocks.length ? `, as are ${plural(blocks.length - shown.length, 'more object')}` : '';
  return [
    ...shown.flatMap((block, index) => fit(block, shares[index] ?? 0)),
    `[Lines are left out${objects}. Plan fewer objects to see them. The question before the write shows all.]`,
  ];
}

/** The lines for each object, and for what follows. `action` is the title that stands above them in a question. */
function blocksOf({ steps, followUp }: Plan, redactor: Redactor, action = ''): string[][] {
  const left = steps
    .filter((step) => verbOf(step) === 'leave')
    .map(({ requested }) => titleOfSubject(requested.subject));
  const knowing = knowingSecretsAmong(objectsIn(steps), redactor);
  const writes = steps.filter((step) => verbOf(step) !== 'leave');
  const blocks = writes.map((step) => {
    const title = titleOfSubject(step.requested.subject);
    const isNamedAbove = steps.length === 1 && action.includes(title);
    const heading = isNamedAbove ? [] : [`${verbOf(step)} ${title}`];
    return ['', ...heading, ...diffLines(step, knowing)];
  });
  if (followUp) blocks.push(['', ...followUp.lines]);
  if (left.length > 0) blocks.push(['', `unchanged: ${listSome(left)}`]);
  return blocks;
}

/** The plan for a model. With `maxBytes`, the diffs are shortened first, to leave room for the warnings and the ID. */
export function formatPlan(plan: Plan, redactor: Redactor, maxBytes = Infinity): string {
  const redactLine = (line: string): string => redactor.redact(line);
  const heading = [contextLine(plan.identity), oneLine(plan.summary)].map(redactLine);
  const room = maxBytes - FRAME_BYTES - byteLength(heading.join('\n'));
  const warnings = fit(warningsOf(plan).map(redactLine), room / 2, 'warning');
  const diffs = fitBlocks(blocksOf(plan, redactor), room - byteLength(warnings.join('\n')));
  return [...heading, ...diffs, '', ...warnings, verdictOf(plan), `plan: ${plan.id}`].join('\n');
}

/** The whole plan for the person who is asked. Its title is the action, and its ID travels beside it as data. */
export function formatQuestion(plan: Plan, redactor: Redactor): string {
  const redactLine = (line: string): string => redactor.redact(line);
  const heading = [contextLine(plan.identity), plan.action];
  // Only the summary says which change an undo takes back.
  if (plan.undoes) heading.push(oneLine(plan.summary));
  const diffs = blocksOf(plan, redactor, plan.action).flat();
  const warnings = warningsOf(plan).map(redactLine);
  return [...heading.map(redactLine), ...diffs, '', ...warnings, verdictOf(plan)].join('\n');
}
