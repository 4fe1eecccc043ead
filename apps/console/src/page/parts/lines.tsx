// Previews, diffs and logs. Each is framed, so that none of its lines can pass for Bowline's own words. The marks with
// which a line begins decide only how it looks: every line is shown.
import { withoutTitle } from '@bowline/kit';
import type { ComponentChildren } from 'preact';

type Looks = [RegExp, string][];

const DIFF_LOOKS: Looks = [
  [/^! /, 'warning'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
  [/^@@/, 'minor'],
  [/^This can be undone\.$/, 'major'],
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

export function Diff({ lines }: { lines: string[] }) {
  return <Lines lines={lines} looks={DIFF_LOOKS} />;
}

interface PreviewProps {
  text: string;
  startsWithTarget?: boolean;
  /** The action, if it stands above as a heading, and so need not be repeated. */
  heading?: string | undefined;
}

/** What a call would do, always whole. */
export function Preview({ text, startsWithTarget = false, heading }: PreviewProps) {
  const lines = withoutTitle(linesOf(text), heading, startsWithTarget);
  const target = startsWithTarget ? lines.shift() : undefined;
  return <Lines lines={lines} looks={DIFF_LOOKS} target={target} />;
}
