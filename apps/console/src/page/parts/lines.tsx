// Previews, diffs and logs. Each is framed, so that none of its lines can pass for Bowline's own words.
type Looks = [RegExp, string][];

const DIFF_LOOKS: Looks = [
  [/^! /, 'warning'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
  [/^@@|^plan: /, 'minor'],
];

const linesOf = (text: string): string[] => text.replace(/\n+$/, '').split('\n');
const lookOf = (line: string): string => DIFF_LOOKS.find(([pattern]) => pattern.test(line))?.[1] ?? '';

function Lines({ lines, look }: { lines: string[]; look?: (line: string, index: number) => string }) {
  return (
    <div class="lines">
      {lines.map((line, index) => (
        <div key={index} class={`line ${look?.(line, index) ?? ''}`}>
          {line}
        </div>
      ))}
    </div>
  );
}

export function PlainText({ text }: { text: string }) {
  return <Lines lines={linesOf(text)} />;
}

export function Diff({ lines }: { lines: string[] }) {
  return <Lines lines={lines} look={lookOf} />;
}

/** What a call would do, always whole. */
export function Preview({ text, startsWithTarget = false }: { text: string; startsWithTarget?: boolean }) {
  const look = (line: string, index: number): string => (startsWithTarget && index === 0 ? 'target' : lookOf(line));
  return <Lines lines={linesOf(text)} look={look} />;
}
