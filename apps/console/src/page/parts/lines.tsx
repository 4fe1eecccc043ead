// Previews, diffs and logs. Each is framed, so that none of its lines can pass for Bowline's own words. The marks with
// which a line begins decide only how it looks: every line is shown.
import type { ComponentChildren } from 'preact';
import { Disclosure } from './layout.tsx';

type Looks = [RegExp, string][];

const DIFF_LOOKS: Looks = [
  [/^! /, 'warning'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
  [/^@@|^plan: /, 'minor'],
  [/^This can be undone\.$/, 'major'],
];

const ERROR_PATTERN = /^(?:error|fatal) ×/;
const MOST_OPEN_ERRORS = 3;

/** A log's own lines are indented, under a line that gives their level and count. */
const PATTERN_LOOKS: Looks = [
  [ERROR_PATTERN, 'major error'],
  [/^\S/, 'minor'],
];

/** As "+ spec.replicas: 3". */
const CHANGED_FIELD = /^([+-] \w+\.\S+ )(.*)$/;

const linesOf = (text: string): string[] => text.replace(/\n+$/, '').split('\n');
const lookOf = (line: string, looks: Looks): string => looks.find(([pattern]) => pattern.test(line))?.[1] ?? '';

/** The value stands out, and a long path breaks at its dots. */
function diffContent(line: string): ComponentChildren {
  const [, field, value] = CHANGED_FIELD.exec(line) ?? [];
  if (field === undefined) return line;
  const parts = field.split(/(?=\.)/).map((part, index) => [part, <wbr key={index} />]);
  return [parts, <strong key="value">{value}</strong>];
}

function Lines({ lines, looks, target }: { lines: string[]; looks: Looks; target?: string | undefined }) {
  return (
    <div class="lines">
      {target !== undefined && <div class="line target">{target}</div>}
      {lines.map((line, index) => (
        <div key={index} class={`line ${lookOf(line, looks)}`}>
          {looks === DIFF_LOOKS ? diffContent(line) : line}
        </div>
      ))}
    </div>
  );
}

export function PlainText({ text }: { text: string }) {
  return <Lines lines={linesOf(text)} looks={[]} />;
}

/** The first errors, each with its pattern and an example. The whole text is one tap away. */
export function LogPatterns({ text }: { text: string }) {
  const patterns = text.split(/\n(?=\S)/).map(linesOf);
  const errors = patterns.filter(([head = '']) => ERROR_PATTERN.test(head));
  const excerpt = errors.slice(0, MOST_OPEN_ERRORS).flatMap(([head = '', pattern = '', ...rest]) => {
    return [head, pattern, ...rest.filter((line) => line.startsWith('  first: '))];
  });
  return (
    <>
      {excerpt.length > 0 && <Lines lines={excerpt} looks={PATTERN_LOOKS} />}
      <Disclosure title="All patterns, and what was read">
        <Lines lines={linesOf(text)} looks={PATTERN_LOOKS} />
      </Disclosure>
    </>
  );
}

export function Diff({ lines }: { lines: string[] }) {
  return <Lines lines={lines} looks={DIFF_LOOKS} />;
}

/** What a call would do, always whole. */
export function Preview({ text, startsWithTarget = false }: { text: string; startsWithTarget?: boolean }) {
  const lines = linesOf(text);
  const target = startsWithTarget ? lines.shift() : undefined;
  return <Lines lines={lines} looks={DIFF_LOOKS} target={target} />;
}
