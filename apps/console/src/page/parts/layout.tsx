import type { ComponentChildren } from 'preact';
import { useTitle } from '../data/address.ts';
import { Icon } from './icon.tsx';

interface Titled {
  title: string;
  /** Stands at the end of the title's line. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

/** The top of a view. It also names the browser's tab. */
export function ViewHead({ title, aside, children }: Titled) {
  useTitle(title);
  return (
    <header class="stack-tight">
      <div class="row spread">
        <h1>{title}</h1>
        {aside}
      </div>
      {children}
    </header>
  );
}

export function Section({ title, aside, children }: Titled) {
  return (
    <section class="section stack" aria-label={title}>
      <header class="row spread">
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Detail that is one tap away. It stays open or closed through live updates. */
export function Disclosure({ title, children }: Omit<Titled, 'aside'>) {
  return (
    <details class="disclosure">
      <summary>
        <Icon name="next" />
        {title}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

/** Names with their values. One with no value is left out. */
export function Pairs({ pairs }: { pairs: [string, ComponentChildren][] }) {
  const given = pairs.filter(([, value]) => Boolean(value));
  return (
    <dl class="pairs">
      {given.map(([name, value]) => [<dt key={`${name} is`}>{name}</dt>, <dd key={name}>{value}</dd>])}
    </dl>
  );
}

/** A line of short facts, with dots between them. One that is empty is left out. */
export function Facts({ facts }: { facts: ComponentChildren[] }) {
  return (
    <p class="facts">
      {facts.filter(Boolean).map((fact, index) => (
        <span key={index}>{fact}</span>
      ))}
    </p>
  );
}
