// What stands in a view's place while it is empty, loading or broken.
import type { ComponentChildren } from 'preact';
import { connection } from '../data/live.ts';
import { useStore } from '../data/store.ts';
import type { Resource } from '../data/use-resource.ts';
import { Icon, type IconName } from './icon.tsx';
import { ViewHead } from './layout.tsx';
import { Notice, type Tone } from './notice.tsx';

interface EmptyProps {
  icon: IconName;
  tone?: Tone;
  title: string;
  children?: ComponentChildren;
}

export function Empty({ icon, tone = 'plain', title, children }: EmptyProps) {
  return (
    <div class={`empty tone-${tone}`}>
      <Icon name={icon} />
      <strong>{title}</strong>
      <div class="stack small muted">{children}</div>
    </div>
  );
}

export function Loading({ text }: { text: string }) {
  return (
    <div class="loading card stack" role="status">
      <p class="small muted">{text}</p>
      <span />
      <span />
      <span />
    </div>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  /** Such as "the incidents". */
  what: string;
  /** If the resource is the whole view, the view's title until it has come. */
  title?: string;
  children: (data: Data) => ComponentChildren;
}

function Missing<Data>({ resource: { error, reload }, what }: Omit<LoadedProps<Data>, 'children'>) {
  if (!error) return <Loading text={`Loading ${what}…`} />;
  const isGone = error.status === 404;
  return (
    <div role="alert">
      <Empty icon={isGone ? 'search' : 'alert'} tone={isGone ? 'plain' : 'bad'} title={`Could not load ${what}`}>
        <p>{error.message}</p>
        <button class="button" onClick={reload}>
          Try again
        </button>
      </Empty>
    </div>
  );
}

/** Shows a resource once it has come. If a later fetch fails, what came before stays, with a note. */
export function Loaded<Data>({ resource, what, title, children }: LoadedProps<Data>) {
  const { data, error } = resource;
  const isLost = useStore(connection).state === 'lost';
  if (data === undefined) {
    return (
      <div class="stack-wide">
        {title && <ViewHead title={title} />}
        <Missing resource={resource} what={what} />
      </div>
    );
  }
  return (
    <div class="stack">
      {error && !isLost && (
        <Notice tone="warn">
          <strong>This may be out of date.</strong> {error.message}
        </Notice>
      )}
      <div class="stack">{children(data)}</div>
    </div>
  );
}
